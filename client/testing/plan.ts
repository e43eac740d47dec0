// Decides whether a RUN line can be run as written, with no shell and no file but the test's own copies.
import { FILECHECK_VALUE_FLAG, type TestCommand, type TestRunLine } from '../../shared/lit';
import { SETTINGS_SECTION } from '../../shared/settings';
import type { Toolchain } from '../llc/find';
import { vetFlags } from '../llc/flags';
import { holds } from './features';

/** Its message says why, as a clause. */
export class CannotRun extends Error {}

/** A command whose words have all been vetted. Files are `%s`, or start with `%t`. */
export interface Step {
  readonly tool: 'llc' | 'FileCheck' | 'split-file' | 'cat' | 'count' | 'rm' | 'mkdir';
  readonly expects: TestCommand['expects'];
  readonly flags: readonly string[];
  readonly files: readonly string[];
  /** The file for llc's `-o`, or FileCheck's `-input-file`. */
  readonly named?: string;
  readonly stdin?: string;
  readonly stdout?: Sink;
  /** `stdout` is wherever that goes. */
  readonly stderr?: Sink | 'stdout' | 'pipe';
}

export interface Sink {
  readonly file: string;
  readonly appends: boolean;
}

export const NOWHERE = '/dev/null';

const TOOL = /^(?:(llc|FileCheck)(?:-\d+)?|(split-file|cat|count|rm|mkdir))$/;
const TEMPORARY = /^%t(?!.*[.][.])[\w./-]*$/;
const FILECHECK_SWITCH =
  /^(?:allow-(?:empty|unused-prefixes|deprecated-dag-overlap)|enable-var-scope|ignore-case|match-full-lines|strict-whitespace|vv?)$/;
/** These only change what FileCheck prints, so they are left out. */
const FILECHECK_DUMP = /^dump-input(?:=(?:always|fail|never)|-context=\d+|-filter=(?:all|annotation(?:-full)?|error))$/;
const OWN_FLAGS = {
  'split-file': /^--?(?:no-)?leading-lines$/,
  rm: /^-[rf]+$/,
  mkdir: /^-p$/,
  cat: /^$/,
  count: /^\d+$/,
};

/** The line's pipelines, each of which runs if those before it have succeeded. Throws `CannotRun`. */
export function planRun({ branches }: TestRunLine, tools: Toolchain): Step[][] {
  const branch = branches.find(({ assumptions }) =>
    assumptions.every((each) => holds(each.expression, tools) === each.holds),
  );
  if (branch === undefined) throw new CannotRun("only lit's configuration can decide its `%if`");
  if (branch.unexpanded.length > 0)
    throw new CannotRun(`\`${branch.unexpanded[0]}\` needs lit's configuration or a shell`);
  if (branch.pipelines.length === 0) throw new CannotRun('it has no command');
  return branch.pipelines.map(({ after = '&&', commands }) => {
    if (after !== '&&') throw new CannotRun(`\`${after}\` needs a shell`);
    return commands.map((command) => ({
      ...planCommand(command, tools),
      ...planRedirections(command),
      expects: command.expects,
    }));
  });
}

function planCommand(command: TestCommand, tools: Toolchain): Omit<Step, 'expects'> {
  const wrapper = command.wrappers.find((word) => word !== 'not' && word !== '--crash');
  const tool = TOOL.exec(command.program)?.slice(1).join('') as Step['tool'] | undefined;
  if (wrapper !== undefined || tool === undefined) {
    throw new CannotRun(`it needs \`${wrapper ?? command.program}\`, and only llc and FileCheck are run`);
  }
  const release = /^llc-(\d+)$/.exec(command.program)?.[1];
  if (release !== undefined && Number(release) !== parseInt(tools.version ?? '')) {
    throw new CannotRun(`it names \`${command.program}\`, and ${tools.program} is another release`);
  }
  if (tool === 'llc') return { tool, ...planLlc(command.arguments, tools.allowedFlags) };
  if (tool === 'FileCheck') return { tool, ...planFileCheck(command.arguments) };
  const flags = command.arguments.filter((word) => OWN_FLAGS[tool].test(word));
  const others = command.arguments.filter((word) => !flags.includes(word));
  const files = others.map(tool === 'rm' || tool === 'mkdir' ? written : read);
  if (tool === 'split-file' && (files.length !== 2 || files[0] !== '%s' || !TEMPORARY.test(files[1] ?? ''))) {
    throw new CannotRun('only `split-file %s %t` is understood');
  }
  return { tool, flags, files };
}

function planLlc(words: readonly string[], further: readonly string[]): Pick<Step, 'flags' | 'files' | 'named'> {
  const [flags, files, others]: [string[], string[], string[]] = [[], [], []];
  let named: string | undefined;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as string;
    const [, name, joined] = /^--?(o|x|filetype)(?:=(.*))?$/.exec(word) ?? [];
    const value = name === undefined ? '' : (joined ?? words[++index] ?? '');
    if (name === 'o') named = value === '-' ? value : written(value);
    else if (name !== undefined && /^(?:mir|ir|asm|null)$/.test(value)) flags.push(`-${name}=${value}`);
    else if (name !== undefined) throw new CannotRun(`\`-${name}=${value}\` is not passed to llc`);
    else if (word.startsWith('%')) files.push(read(word));
    else others.push(word);
  }
  const { allowed, refused } = vetFlags(others, further);
  if (refused.length > 0) {
    throw new CannotRun(
      `\`${refused.join(' ')}\` is not known to be safe; ${SETTINGS_SECTION}.llc.allowedFlags allows further flags`,
    );
  }
  return { flags: [...allowed, ...flags], files, named };
}

function planFileCheck(words: readonly string[]): Pick<Step, 'flags' | 'files' | 'named'> {
  // The annotated input that it would add holds the word `error:` too.
  const [flags, files]: [string[], string[]] = [['--dump-input=never'], []];
  let named: string | undefined;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as string;
    const [, name, joined] = /^--?(D|[^=]+)=?(.+)?$/s.exec(word) ?? [];
    if (name === undefined) files.push(read(word));
    else if (FILECHECK_SWITCH.test(name)) flags.push(word);
    else if (FILECHECK_VALUE_FLAG.test(name)) {
      const value = joined ?? (word.endsWith('=') ? '' : (words[++index] ?? ''));
      if (name !== 'input-file' && value.includes('%S')) throw new CannotRun("`%S` is not the copy's folder");
      if (name === 'input-file') named = read(value);
      else if (name === 'dump-input' && value === 'help') throw new CannotRun('`-dump-input=help` checks nothing');
      else if (!FILECHECK_DUMP.test(`${name}=${value}`)) flags.push(name === 'D' ? `-D${value}` : `--${name}=${value}`);
    } else throw new CannotRun(`FileCheck's \`${word}\` is not known`);
  }
  return { flags, files, named };
}

function planRedirections({ redirections }: TestCommand): Pick<Step, 'stdin' | 'stdout' | 'stderr'> {
  let streams: Pick<Step, 'stdin' | 'stdout' | 'stderr'> = {};
  for (const { operator, target } of redirections) {
    const sink = (): Sink => ({ file: written(target), appends: operator.endsWith('>>') });
    if (operator === '<') streams = { ...streams, stdin: read(target) };
    else if (operator === '2>&' && target === '1') streams = { ...streams, stderr: 'stdout' };
    else if (/^2>>?$/.test(operator)) streams = { ...streams, stderr: sink() };
    else if (/^&>>?$/.test(operator)) streams = { ...streams, stdout: sink(), stderr: 'stdout' };
    // After `2>&1`, the errors keep the pipe that the output now leaves.
    else if (/^1?>>?$/.test(operator) && streams.stderr === 'stdout')
      streams = { ...streams, stdout: sink(), stderr: 'pipe' };
    else if (/^1?>>?$/.test(operator)) streams = { ...streams, stdout: sink() };
    else throw new CannotRun(`\`${operator}${target}\` needs a shell`);
  }
  return streams;
}

function read(word: string): string {
  if (word === '%s' || word === NOWHERE || TEMPORARY.test(word)) return word;
  throw new CannotRun(`\`${word}\` is neither the test nor one of its temporary files`);
}

function written(word: string): string {
  if (word === NOWHERE || TEMPORARY.test(word)) return word;
  throw new CannotRun(`it changes \`${word}\`, which is not one of the test's temporary files`);
}
