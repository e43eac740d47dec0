// Runs the programs that making a table needs, and says what is missing in the user's words.
import { execFile, type ExecFileException } from 'node:child_process';
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { OLDEST_RELEASE } from '../target/model';

/** Something about the user's machine or build, as opposed to a fault of ours. Each line is a sentence. */
export class ToolchainError extends Error {}

export interface Outcome {
  readonly stdout: string;
  readonly stderr: string;
  readonly error: ExecFileException | null;
}

const MAX_OUTPUT = 2 ** 29;
const QUOTED_LINES = 12;
const NEEDED_HEADER = 'llvm/CodeGen/TargetInstrInfo.h';

/** One LLVM build and the C++ compiler. */
export class Toolchain {
  readonly compiler = process.env.CXX || 'g++';

  constructor(
    private readonly llvmConfig: string,
    private readonly signal?: AbortSignal,
  ) {}

  /** Throws with everything that is missing, so that one round of installing is enough. */
  async require(backends: readonly string[]): Promise<void> {
    if (process.platform !== 'linux') throw new ToolchainError('tables are made on Linux only, and work anywhere');
    const missing = await this.missingFromBuild(backends);
    if ((await this.attempt(this.compiler, ['--version'])).error !== null)
      missing.push(`the C++ compiler '${this.compiler}' cannot be run; install g++, or name another in CXX`);
    if (missing.length > 0) throw new ToolchainError(missing.join('\n'));
  }

  async ask(...flags: string[]): Promise<string> {
    return (await this.run(this.llvmConfig, flags)).trim();
  }

  async askWords(...flags: string[]): Promise<string[]> {
    return (await this.ask(...flags)).split(/\s+/).filter(Boolean);
  }

  /** Gives the program's output. `failure` says what it means if the program fails. */
  async run(program: string, parameters: readonly string[], failure = `${program} failed`): Promise<string> {
    const { stdout, stderr, error } = await this.attempt(program, parameters);
    if (error === null) return stdout;
    const lacking = Array.from(
      stderr.matchAll(/(?:cannot find|unable to find library) -l:?([\w.+-]*\w)/g),
      (m) => m[1],
    );
    if (lacking.length > 0)
      throw new ToolchainError(`this LLVM links with ${lacking.join(', ')}; install the development package of each`);
    const lines = stderr.split('\n').filter(Boolean);
    const errors = lines.filter((line) => /error|undefined/.test(line));
    const quoted = (errors.length > 0 ? errors : lines).slice(0, QUOTED_LINES);
    throw new ToolchainError([`${failure} (${error.signal ?? `status ${error.code}`})`, ...quoted].join('\n  '));
  }

  attempt(program: string, parameters: readonly string[], input = ''): Promise<Outcome> {
    // Messages are matched in English.
    const options = { maxBuffer: MAX_OUTPUT, signal: this.signal, env: { ...process.env, LC_ALL: 'C' } };
    return new Promise((resolve, reject) => {
      const child = execFile(program, parameters, options, (error, stdout, stderr) =>
        this.signal?.aborted ? reject(this.signal.reason) : resolve({ stdout, stderr, error }),
      );
      // A program that ends without reading has its status to tell why.
      child.stdin?.on('error', () => undefined).end(input);
    });
  }

  private async missingFromBuild(backends: readonly string[]): Promise<string[]> {
    const { llvmConfig } = this;
    const { stdout, error } = await this.attempt(llvmConfig, ['--version']);
    if (typeof error?.code === 'string')
      return [`'${llvmConfig}' cannot be run (${error.code}); in a build folder, \`ninja llvm-config\` makes it`];
    const release = Number(/^(\d+)\.\d+\S*\s*$/.exec(stdout)?.[1]);
    if (Number.isNaN(release)) return [`'${llvmConfig}' is not llvm-config: its --version gives no plain version`];
    if (release < OLDEST_RELEASE) return [`LLVM ${release} is too old; the oldest is ${OLDEST_RELEASE}`];

    const missing: string[] = [];
    const debian = `on Debian, install llvm-${release}-dev`;
    const folders = (await this.askWords('--cxxflags')).flatMap((flag) => /^-I(.+)/.exec(flag)?.[1] ?? []);
    if (!folders.some((folder) => existsSync(join(folder, NEEDED_HEADER))))
      missing.push(`LLVM's headers are not in ${folders.join(' or ')}; ${debian}`);
    const built = await this.askWords('--targets-built');
    const unbuilt = backends.filter((backend) => !built.includes(backend));
    if (unbuilt.length > 0)
      return [...missing, `this LLVM has no ${unbuilt.join(' or ')} back end; add it to LLVM_TARGETS_TO_BUILD`];
    const libraries = await this.attempt(llvmConfig, libraryQuery(backends));
    if (libraries.error !== null) {
      const [first] = /\S+\.a\b/.exec(libraries.stderr) ?? [];
      const example = first === undefined ? '' : `, such as ${basename(first)}`;
      missing.push(`LLVM's static libraries are missing${example}; build llc without BUILD_SHARED_LIBS or, ${debian}`);
    }
    return missing;
  }
}

/** The shared library hides the private functions of the AMDGPU back end. */
export function libraryQuery(backends: readonly string[]): string[] {
  return ['--link-static', '--libs', ...backends.map((name) => name.toLowerCase())];
}
