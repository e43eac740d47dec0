// Runs a program with no shell, under a limit of time and of output.
import { spawn, type ChildProcess } from 'node:child_process';
import { fstatSync } from 'node:fs';
import { mkdtemp, open, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Job {
  readonly program: string;
  readonly arguments: readonly string[];
  readonly folder: string;
  readonly input?: string;
  /** As `2>&1`: both streams come as `stdout`, in the order in which they were written. */
  readonly mergesErrors?: boolean;
  readonly timeoutSeconds: number;
  readonly signal?: AbortSignal;
}

export interface Result {
  readonly stdout: string;
  readonly stderr: string;
  /** `stopped` is a program that did not get to its own end. */
  readonly ending: 'success' | 'failure' | 'crash' | 'stopped';
  /** Completes the sentence "llc …". Absent after success. */
  readonly failure: string | undefined;
}

export const CANCELLED = 'was cancelled';

const MAX_OUTPUT_MEGABYTES = 256;
const TOO_MUCH = `printed more than ${MAX_OUTPUT_MEGABYTES} MB`;
const POLL_MS = 100;
const ON_WINDOWS = process.platform === 'win32';
/** Windows has no signals: `abort` gives this status, and an exception one above 2³¹. */
const WINDOWS_ABORT = 3;

/** Gives `work` an empty folder, and removes it afterwards. */
export async function inTemporaryFolder<Value>(work: (folder: string) => Promise<Value>): Promise<Value> {
  const folder = await mkdtemp(join(tmpdir(), 'mir-lsp-'));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

export function runProgram(job: Job): Promise<Result> {
  if (job.mergesErrors !== true) return supervise(job, 'pipe');
  // Node cannot give a child one pipe twice, and two pipes lose the order.
  return inTemporaryFolder(async (folder) => {
    const path = join(folder, 'output');
    const file = await open(path, 'w');
    const result = await supervise(job, file.fd).finally(() => file.close());
    return result.failure === TOO_MUCH ? result : { ...result, stdout: await readFile(path, 'utf8') };
  });
}

/** A word as a POSIX shell would take it. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function supervise(job: Job, output: 'pipe' | number): Promise<Result> {
  const child = spawn(job.program, job.arguments, {
    cwd: job.folder,
    // llc aborts on a verifier error, and naming the frames of that stack trace can take longer than the run.
    // A user's options for FileCheck would change the messages that are read here.
    env: { ...process.env, LLVM_DISABLE_SYMBOLIZATION: '1', FILECHECK_OPTS: undefined },
    stdio: ['pipe', output, output],
    // In a group of its own, so that stopping it also stops what it has started.
    detached: !ON_WINDOWS,
    windowsHide: true,
  });
  let stopped: string | undefined;
  const stop = (reason: string): void => {
    if (stopped === undefined) killWithChildren(child);
    stopped ??= reason;
  };
  const limit = (bytes: number): void => void (bytes > MAX_OUTPUT_MEGABYTES * 2 ** 20 && stop(TOO_MUCH));
  const cancel = (): void => stop(CANCELLED);
  const timers = [
    setTimeout(stop, job.timeoutSeconds * 1000, `was stopped at the time limit of ${job.timeoutSeconds} s`),
  ];
  if (output !== 'pipe') timers.push(setInterval(() => limit(fstatSync(output).size), POLL_MS));
  job.signal?.addEventListener('abort', cancel);
  if (job.signal?.aborted === true) cancel();

  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (text: string) => limit((printed[name] += text).length));
  }
  // A program that rejects its flags exits without reading; its status tells more than the broken pipe.
  child.stdin?.on('error', () => undefined).end(job.input);
  child.on('error', (error: NodeJS.ErrnoException) => (stopped ??= `could not be started (${error.code})`));
  return new Promise((resolve) => {
    child.on('close', (status, signal) => {
      timers.forEach(clearTimeout);
      job.signal?.removeEventListener('abort', cancel);
      resolve({
        ...printed,
        ...(stopped === undefined ? endingOf(status, signal) : { ending: 'stopped', failure: stopped }),
      });
    });
  });
}

function endingOf(status: number | null, signal: string | null): Pick<Result, 'ending' | 'failure'> {
  if (status === null) return { ending: 'crash', failure: `ended with ${signal}` };
  if (status === 0) return { ending: 'success', failure: undefined };
  const crashed = ON_WINDOWS && (status === WINDOWS_ABORT || status >= 2 ** 31);
  return { ending: crashed ? 'crash' : 'failure', failure: `exited with status ${status}` };
}

function killWithChildren(child: ChildProcess): void {
  if (child.pid === undefined) return;
  if (ON_WINDOWS) {
    const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    spawn(taskkill, ['/T', '/F', '/PID', String(child.pid)], { windowsHide: true }).on('error', () => child.kill());
    return;
  }
  try {
    process.kill(-child.pid, 'SIGKILL');
  } catch {
    // It has ended by itself meanwhile.
  }
}
