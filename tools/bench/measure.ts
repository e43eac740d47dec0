import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { NODE, PROGRAM } from '../stdio-client';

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

export function percentile(times: readonly number[], share: number): number {
  return times.toSorted((a, b) => a - b)[Math.floor(share * (times.length - 1))] as number;
}

/** Gives the work to time, for the target of the file's first line. */
export function verifierOf(llc: string, path: string): () => void {
  const target = /^.*/.exec(readFileSync(path, 'utf8'))?.[0].match(/-m(?:triple|cpu)=\S+/g) ?? [];
  return () => run(llc, [...target, '-run-pass=none', '-verify-machineinstrs', '-o', '-', path]);
}

export function check(...paths: string[]): void {
  run(NODE, [PROGRAM, 'check', '--format', 'json', ...paths]);
}

export function optimise(pass: string, path: string): void {
  run(NODE, [PROGRAM, 'opt', '--pass', pass, path]);
}

export function startBareNode(): void {
  run(NODE, ['-e', '0']);
}

export function peakMegabytesOfCheck(path: string): number {
  return Number(run(NODE, ['--import', REPORT_PEAK, PROGRAM, 'check', '--format', 'json', path])) / 1024;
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
