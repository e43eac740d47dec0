import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

export interface TablesJob {
  /** The path of `mir-lsp.js`. */
  readonly program: string;
  readonly llvmConfig: string;
  readonly output: string;
  readonly signal: AbortSignal;
  progress(step: number, steps: number, doing: string): void;
}

export interface TablesResult {
  readonly succeeded: boolean;
  /** Warnings, or what went wrong. */
  readonly complaints: readonly string[];
}

const STEP = /^\[(\d+)\/(\d+)\] (.*)/;

/** Runs `mir-lsp tables` with the editor's own Node. */
export function runTables({ program, llvmConfig, output, signal, progress }: TablesJob): Promise<TablesResult> {
  const child = spawn(process.execPath, [program, 'tables', `--llvm-config=${llvmConfig}`, `--output=${output}`], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    stdio: ['ignore', 'ignore', 'pipe'],
    // In a group of its own, so that cancelling also ends the compiler's children.
    detached: process.platform === 'linux',
  });
  const cancel = (): void => void (process.platform === 'linux' && child.pid ? process.kill(-child.pid) : child.kill());
  signal.addEventListener('abort', cancel);
  child.on('exit', () => signal.removeEventListener('abort', cancel));

  const complaints: string[] = [];
  createInterface({ input: child.stderr }).on('line', (line) => {
    const [, step, steps, doing] = STEP.exec(line) ?? [];
    if (doing === undefined) complaints.push(line.replace(/^mir-lsp: /, ''));
    else progress(Number(step), Number(steps), doing);
  });
  return new Promise((resolve) => {
    child.on('error', (error) => complaints.push(error.message));
    child.on('close', (status) => resolve({ succeeded: status === 0, complaints }));
  });
}
