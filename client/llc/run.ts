import { execFile, type ExecFileException } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface LlcJob {
  readonly program: string;
  /** Flags that `vetFlags` has allowed. */
  readonly flags: readonly string[];
  readonly input: string;
  readonly timeoutSeconds: number;
  readonly signal?: AbortSignal;
}

interface LlcResult {
  readonly stdout: string;
  readonly stderr: string;
  /** Completes the sentence "llc …". Absent if llc succeeded. */
  readonly failure: string | undefined;
}

const STANDARD_STREAMS = ['-x', 'mir', '-o', '-', '-'];
const MAX_OUTPUT_MEGABYTES = 256;

/** Runs llc on a text, with no shell, in an empty folder that is removed afterwards. */
export async function runLlc(job: LlcJob): Promise<LlcResult> {
  const folder = await mkdtemp(join(tmpdir(), 'mir-lsp-'));
  try {
    return await runIn(folder, job);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** The job's command, quoted so that it can be pasted into a shell. */
export function commandLine(job: Pick<LlcJob, 'program' | 'flags'>, inputPath: string): string {
  return `${[job.program, ...job.flags, ...STANDARD_STREAMS].map(quoted).join(' ')} < ${quoted(inputPath)}`;
}

function runIn(cwd: string, job: LlcJob): Promise<LlcResult> {
  const options = {
    cwd,
    // llc aborts on a verifier error, and naming the frames of that stack trace can take longer than the run.
    env: { ...process.env, LLVM_DISABLE_SYMBOLIZATION: '1' },
    timeout: Math.ceil(job.timeoutSeconds * 1000),
    killSignal: 'SIGKILL',
    maxBuffer: MAX_OUTPUT_MEGABYTES * 2 ** 20,
    signal: job.signal,
  } as const;
  return new Promise((resolve) => {
    const child = execFile(job.program, [...job.flags, ...STANDARD_STREAMS], options, (error, stdout, stderr) => {
      // Node ends a cancelled child with SIGTERM, whatever `killSignal` says.
      child.kill('SIGKILL');
      resolve({ stdout, stderr, failure: error === null ? undefined : describeFailure(error, job) });
    });
    // An llc that rejects its flags exits without reading; its status tells more than the broken pipe.
    child.stdin?.on('error', () => undefined).end(job.input);
  });
}

function describeFailure(error: ExecFileException, job: LlcJob): string {
  if (error.name === 'AbortError') return 'was cancelled';
  if (error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER') return `printed more than ${MAX_OUTPUT_MEGABYTES} MB`;
  if (error.killed === true) return `was stopped at the time limit of ${job.timeoutSeconds} s`;
  if (typeof error.code === 'string') return `could not be started (${error.code})`;
  return error.signal ? `ended with ${error.signal}` : `exited with status ${error.code}`;
}

function quoted(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
