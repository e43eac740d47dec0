// The FileCheck commands among a file's RUN lines. Offsets are absolute.
import { FILECHECK_VALUE_FLAG } from '../../../shared/lit';
import { restOf, type ShellCommand, type Word } from '../lit/shell';
import { readLitTest, type RunLine } from '../lit/test';
import { nameOf, sliced } from '../lit/traced';
import { memoize } from '../memoize';
import type { Name } from '../span';
import type { SourceFile } from '../tree';

export interface FileCheckCommand extends ShellCommand {
  readonly run: RunLine;
  /** The file that holds its directives: `%s` for the test itself. */
  readonly checkFile: string | undefined;
  /** Never empty: the default, `CHECK`, has the span of the program's name. */
  readonly prefixes: readonly Name[];
  readonly commentPrefixes: readonly string[];
  /** The variables that `-D` defines. */
  readonly defines: readonly Define[];
  /** The patterns of `--implicit-check-not`. */
  readonly implicitNots: readonly Name[];
  /** The names of all its flags, without dashes, but for those set to false. */
  readonly flags: ReadonlySet<string>;
}

export interface Define extends Name {
  readonly value: string;
}

/** Before this release, one prefix with directives was enough. */
export const UNUSED_PREFIXES_REFUSED_SINCE = 13;
const DEFAULT_PREFIX = 'CHECK';
export const DEFAULT_COMMENT_PREFIXES: readonly string[] = ['COM', 'RUN'];
const FILECHECK = /^(?:.*[/\\])?(?:%?FileCheck(?:-\d+)?(?:\.exe)?|%[{]FileCheck[}])$/;

const FLAG = /^--?(D|[^=]+)(=?)/;
const DEFINE = /^((?:#(?:[^,=]*,)?\s*)?)([$]?\w+)\s*=(.*)/;

export const readFileCheckCommands = memoize((file: SourceFile): readonly FileCheckCommand[] =>
  readLitTest(file).runs.flatMap((run) =>
    run.pipelines.flatMap(({ commands }) =>
      commands.flatMap((command) => (FILECHECK.test(command.program.text) ? readFileCheck(command, run) : [])),
    ),
  ),
);

function readFileCheck(command: ShellCommand, run: RunLine): FileCheckCommand {
  const prefixes: Name[] = [];
  const commentPrefixes: string[] = [];
  const defines: Define[] = [];
  const implicitNots: Name[] = [];
  const flags = new Set<string>();
  let checkFile: string | undefined;
  for (let index = 0; index < command.arguments.length; index++) {
    let word = command.arguments[index] as Word;
    const [written, name, sign] = FLAG.exec(word.text) ?? [];
    if (written === undefined || name === undefined) {
      checkFile ??= word.text;
      continue;
    }
    let from = written.length;
    if (sign === '' && from === word.text.length && FILECHECK_VALUE_FLAG.test(name)) {
      const next = command.arguments[++index];
      if (next !== undefined) [word, from] = [next, 0];
    }
    const value = word.text.slice(from);
    if (!/^(?:false|0)$/i.test(value)) flags.add(name);
    if (name.startsWith('check-prefix')) prefixes.push(...listIn(word, from));
    else if (name === 'comment-prefixes') commentPrefixes.push(...value.split(','));
    else if (name === 'implicit-check-not') implicitNots.push(restOf(word, from));
    else if (name === 'D') {
      const [, format = '', variable, text = ''] = DEFINE.exec(value) ?? [];
      const start = from + format.length;
      if (variable !== undefined)
        defines.push({ ...nameOf(sliced(word, start, start + variable.length)), value: text });
    }
  }
  const { start, end } = command.program;
  return {
    ...command,
    run,
    checkFile,
    prefixes: prefixes.length > 0 ? prefixes : [{ start, end, text: DEFAULT_PREFIX }],
    commentPrefixes: commentPrefixes.length > 0 ? commentPrefixes : DEFAULT_COMMENT_PREFIXES,
    defines,
    implicitNots,
    flags,
  };
}

function listIn(word: Word, from: number): Name[] {
  let start = from;
  return word.text
    .slice(from)
    .split(',')
    .map(({ length }) => {
      const item = length > 0 ? nameOf(sliced(word, start, start + length)) : { ...restOf(word, start), text: '' };
      start += length + 1;
      return item;
    });
}
