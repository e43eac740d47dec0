// Carries out vetted steps in a temporary folder that holds a copy of the test.
import { existsSync } from 'node:fs';
import { appendFile, mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { linesOf, type TestPart } from '../../shared/lit';
import type { Range } from '../../shared/requests';
import { runProgram, shellWord, type Result } from '../llc/process';
import { CannotRun, NOWHERE, type Sink, type Step } from './plan';

export interface TestFile {
  /** Without its folder. Checks of llc's messages may expect it. */
  readonly name: string;
  readonly text: string;
  readonly parts: readonly TestPart[];
}

export interface Programs {
  readonly llc: string;
  readonly FileCheck: string | undefined;
  readonly timeoutSeconds: number;
  readonly signal?: AbortSignal;
  log(text: string): void;
}

/** A copy of the test or of a part. `shift` turns its line numbers into the test's. */
export interface Copy {
  readonly path: string;
  readonly shift: number;
  readonly part?: Range;
}

export interface StepResult extends Result {
  readonly step: Step;
  /** What it read through its pipe or from `-input-file`. */
  readonly input: string;
  /** The copy that llc read, or that holds FileCheck's directives. */
  readonly copy: Copy | undefined;
}

const PART_NAME = /^(?!.*[.][.])\w[\w./+-]*$/;

export class Sandbox {
  private readonly copies = new Map<string, Copy>();

  private constructor(
    private readonly folder: string,
    private readonly test: TestFile,
    private readonly programs: Programs,
  ) {}

  static async create(folder: string, test: TestFile, programs: Programs): Promise<Sandbox> {
    const sandbox = new Sandbox(folder, test, programs);
    await mkdir(dirname(sandbox.pathOf('%t')));
    await sandbox.addCopy({ path: sandbox.pathOf('%s'), shift: 0 }, test.text);
    return sandbox;
  }

  /** The steps run one after the other, each on all that the one before has printed. */
  async runPipeline(steps: readonly Step[]): Promise<StepResult[]> {
    const results: StepResult[] = [];
    let piped = '';
    for (const step of steps) {
      const source = (step.tool === 'FileCheck' ? step.named : undefined) ?? step.stdin;
      const input = source === undefined ? piped : await this.read(source);
      const result = await this.run(step, input);
      const copy = this.copies.get(this.pathOf(step.files[0] ?? step.stdin ?? NOWHERE));
      results.push({ ...result, step, input, copy });
      if (result.ending === 'stopped') break;
      if (step.stdout !== undefined) await this.write(step.stdout, result.stdout);
      if (typeof step.stderr === 'object') await this.write(step.stderr, result.stderr);
      piped = step.stderr === 'pipe' ? result.stderr : step.stdout === undefined ? result.stdout : '';
    }
    return results;
  }

  private async run(step: Step, input: string): Promise<Result> {
    const { tool, flags, files } = step;
    const paths = files.map((file) => this.pathOf(file));
    if (tool === 'llc' || tool === 'FileCheck') return this.runTool(tool, step, input);
    if (tool === 'cat')
      return succeeded(files.length === 0 ? input : (await Promise.all(files.map((file) => this.read(file)))).join(''));
    if (tool === 'count') {
      const lines = input.split('\n').length - 1;
      return lines === Number(flags[0]) ? succeeded() : failed(`found ${lines} lines`);
    }
    if (tool === 'split-file') return this.split(paths[1] as string, /^--?leading-lines$/.test(flags.at(-1) ?? ''));
    const has = (letter: string): boolean => flags.some((flag) => flag.includes(letter));
    for (const path of paths.filter((each) => each !== devNull)) {
      if (tool === 'rm') await rm(path, { recursive: has('r'), force: has('f') });
      else await mkdir(path, { recursive: has('p') });
    }
    return succeeded();
  }

  private async runTool(tool: 'llc' | 'FileCheck', step: Step, input: string): Promise<Result> {
    const { programs, folder } = this;
    const program = programs[tool];
    if (program === undefined) {
      throw new CannotRun('no FileCheck is beside llc or on the PATH; build it, or install the package llvm-N-tools');
    }
    const output =
      tool === 'llc' && step.named !== undefined ? ['-o', step.named === '-' ? '-' : this.pathOf(step.named)] : [];
    const flags = step.flags.map((flag) =>
      flag.replace(/%[%st]/g, (sign) => (sign === '%%' ? '%' : this.pathOf(sign))),
    );
    const words = [...flags, ...output, ...step.files.map((file) => this.existing(file))];
    programs.log(`$ ${[program, ...words].map(shellWord).join(' ')}\n`);
    const result = await runProgram({
      ...programs,
      program,
      arguments: words,
      folder,
      input,
      mergesErrors: step.stderr === 'stdout',
    });
    if (step.stderr === undefined) programs.log(result.stderr);
    return result;
  }

  private async split(folder: string, keepsLines: boolean): Promise<Result> {
    const { parts, text } = this.test;
    const lines = text.split(/\r?\n/);
    if (parts.length === 0) return failed('found no part');
    for (const [index, { name, range }] of parts.entries()) {
      if (parts.findIndex((part) => part.name === name) < index) return failed(`found the part \`${name}\` twice`);
      if (!lines.some((line) => line.endsWith(`--- ${name}`)))
        return failed(`found blanks around the name \`${name}\``);
      if (!PART_NAME.test(name)) throw new CannotRun(`the part \`${name}\` has no plain name`);
      const { start } = range;
      const own = linesOf(text, range);
      const padding = keepsLines ? start.line : 0;
      await this.addCopy(
        { path: join(folder, name), shift: start.line - padding, part: range },
        '\n'.repeat(padding) + own,
      );
    }
    return succeeded();
  }

  private async addCopy(copy: Copy, text: string): Promise<void> {
    await mkdir(dirname(copy.path), { recursive: true });
    await writeFile(copy.path, text);
    this.copies.set(copy.path, copy);
  }

  private async read(file: string): Promise<string> {
    return file === NOWHERE ? '' : readFile(this.existing(file), 'utf8');
  }

  private async write({ file, appends }: Sink, text: string): Promise<void> {
    if (file !== NOWHERE) await (appends ? appendFile : writeFile)(this.pathOf(file), text);
  }

  /** Under `not`, a missing file would pass for the failure that the test expects. */
  private existing(file: string): string {
    const path = this.pathOf(file);
    if (file === NOWHERE || existsSync(path)) return path;
    throw new CannotRun(`no line before it has written \`${file}\``);
  }

  /** The names are those that lit gives. */
  private pathOf(file: string): string {
    if (file === NOWHERE) return devNull;
    return file === '%s'
      ? join(this.folder, this.test.name)
      : join(this.folder, 'Output', `${this.test.name}.tmp${file.slice(2)}`);
  }
}

function failed(failure: string): Result {
  return { ...succeeded(), ending: 'failure', failure };
}

function succeeded(stdout = ''): Result {
  return { stdout, stderr: '', ending: 'success', failure: undefined };
}
