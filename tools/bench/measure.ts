import { spawnSync } from 'node:child_process';
import { PROGRAM } from '../stdio-client';
import { TARGET_FLAGS } from './inputs';

const RUNS = 3;
/** Loaded into the measured process, so that memory is read the same way on every system. */
const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

/** In milliseconds. The fastest of a few runs is the one least disturbed by other work. */
export async function fastest(work: () => unknown, runs = RUNS): Promise<number> {
  let best = Infinity;
  for (let run = 0; run < runs; run++) best = Math.min(best, await timed(work));
  return best;
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function percentile95(times: readonly number[]): number {
  return times.toSorted((a, b) => a - b)[Math.floor(0.95 * (times.length - 1))] as number;
}

export function verifyWithLlc(llc: string, path: string): void {
  run(llc, [...TARGET_FLAGS, '-run-pass=none', '-verify-machineinstrs', '-o', '-', path]);
}

export function check(...paths: string[]): void {
  run(process.execPath, [PROGRAM, 'check', '--format', 'json', ...paths]);
}

export function optimise(pass: string, path: string): void {
  run(process.execPath, [PROGRAM, 'opt', '--pass', pass, path]);
}

export function startBareNode(): void {
  run(process.execPath, ['-e', '0']);
}

export function peakMegabytesOfCheck(path: string): number {
  return Number(run(process.execPath, ['--import', REPORT_PEAK, PROGRAM, 'check', '--format', 'json', path])) / 1024;
}

/** Gives standard error. A run that fails would be timed for the wrong work. */
function run(program: string, args: readonly string[]): string {
  const { status, error, stderr } = spawnSync(program, args, {
    env: { PATH: process.env.PATH },
    stdio: ['ignore', 'ignore', 'pipe'],
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${error?.message ?? stderr}`);
  return stderr;
}
