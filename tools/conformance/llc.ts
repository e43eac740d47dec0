import { spawnSync } from 'node:child_process';
import type { TargetOptions } from '../../shared/settings';

const TIMEOUT_MS = 60_000;
const OUTPUT_LIMIT_BYTES = 1 << 30;
/** Some malformed input makes llc allocate without end. */
const WITH_MEMORY_LIMIT = 'ulimit -v 4000000 2>/dev/null; exec "$@"';

export type Answer =
  { readonly printed: string; readonly log: string } | { readonly printed?: undefined; readonly complaint: string };

export class Llc {
  readonly release: string;

  constructor(private readonly program: string) {
    const { stdout } = spawnSync(program, ['--version'], { encoding: 'utf8' });
    const release = /LLVM version (\d+)/.exec(stdout ?? '')?.[1];
    if (release === undefined) throw new Error(`cannot run ${program} --version; name an llc with --llc`);
    this.release = release;
  }

  /** Runs one pass. The pass `none` reads, verifies and prints; what another makes of its input is not verified. */
  run(pass: string, text: string, target: TargetOptions): Answer {
    const verify = pass === 'none' ? ['-verify-machineinstrs'] : [];
    return this.compile(text, target, ['-x', 'mir', `-run-pass=${pass}`, ...verify]);
  }

  /** Without flags, turns IR into assembly. */
  compile(text: string, { mtriple, mcpu, mattr }: TargetOptions, flags: readonly string[]): Answer {
    const target = Object.entries({ mtriple, mcpu, mattr }).flatMap(([flag, value]) =>
      value ? `-${flag}=${value}` : [],
    );
    const args = [...target, ...flags, '-o', '-'];
    const { status, stdout, stderr } = spawnSync('sh', ['-c', WITH_MEMORY_LIMIT, 'sh', this.program, ...args], {
      input: text,
      encoding: 'utf8',
      timeout: TIMEOUT_MS,
      maxBuffer: OUTPUT_LIMIT_BYTES,
      // Symbolizing the stack of every abort would take most of the run.
      env: { ...process.env, LLVM_DISABLE_SYMBOLIZATION: '1' },
    });
    if (status === 0) return { printed: stdout, log: stderr };
    return { complaint: /Bad machine code: .*|error: .*/i.exec(stderr)?.[0] ?? 'it crashed or timed out' };
  }
}
