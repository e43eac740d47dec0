// The llc commands among a file's RUN lines, with their flags as llc reads them. Offsets are absolute.
import { restOf, type ShellCommand, type Word } from '../../syntax/lit/shell';
import { readLitTest, type RunLine } from '../../syntax/lit/test';
import { memoize } from '../../syntax/memoize';
import type { Name } from '../../syntax/span';
import type { SourceFile } from '../../syntax/tree';

interface RunFlag {
  /** Without its dashes. */
  readonly name: string;
  /** Without quotes; empty, after the sign, in `-mcpu=`. */
  readonly value: Name | undefined;
  /** The flag's word, and the next one if that is its value. */
  readonly words: readonly Word[];
}

export interface LlcCommand extends ShellCommand {
  readonly run: RunLine;
  readonly flags: readonly RunFlag[];
  /** The files that it reads, by name or through a pipe, such as `%s`. Empty if it reads another llc's output. */
  readonly inputs: readonly string[];
}

export interface RunLines {
  readonly commands: readonly LlcCommand[];
  /** The words that `sed` replaces before llc sees the text. */
  readonly placeholders: readonly string[];
}

const LLC = /^(?:.*[/\\])?(?:llc(?:-\d+)?(?:\.exe)?|%llc\w*|%[{]llc[}])$/;
const FLAG = /^--?([^=]+)(=?)/;
/** The flags whose value, as the next word, could be taken for a flag or for the input. */
const TAKES_VALUE =
  /^(?:o|x|mtriple|march|mcpu|mattr|run-pass|passes|(?:start|stop)-(?:before|after)|.*-(?:output|file))$/;
const SOURCE = /^%s$|\.(?:mir|ll)$/;
const STANDARD_INPUT = '-';
const SUBSTITUTION = /s([/|#,:])(\w+)\1/g;

export const readRunLines = memoize((file: SourceFile): RunLines => {
  const commands: LlcCommand[] = [];
  const placeholders = new Set<string>();
  for (const run of readLitTest(file).runs) {
    for (const pipeline of run.pipelines) {
      let upstream: string[] = [];
      for (const [position, command] of pipeline.commands.entries()) {
        const redirected = command.redirections.flatMap(({ operator, target }) =>
          operator === '<' ? target.text : [],
        );
        if (LLC.test(command.program.text)) {
          const { flags, input } = readArguments(command.arguments, position > 0 || redirected.length > 0);
          const fed = redirected.length > 0 ? redirected : upstream;
          commands.push({ ...command, run, flags, inputs: input === STANDARD_INPUT ? fed : [input] });
          upstream = [];
          continue;
        }
        const words = command.arguments.map(({ text }) => text);
        const operands = words.filter((word) => !word.startsWith('-'));
        upstream = upstream.concat(operands, redirected);
        if (command.program.text !== 'sed' || !upstream.some((input) => SOURCE.test(input))) continue;
        for (const word of words) for (const [, , from = ''] of word.matchAll(SUBSTITUTION)) placeholders.add(from);
      }
    }
  }
  return { commands, placeholders: [...placeholders] };
});

/** The value of the flag's last occurrence, which is the one that llc takes. */
export function flagValue(command: LlcCommand, name: string): Name | undefined {
  return command.flags.findLast((flag) => flag.name === name)?.value;
}

/** llc has a thousand flags that take a value, but only one input. So any other bare word is a flag's value. */
function readArguments(words: readonly Word[], isFed: boolean): { flags: RunFlag[]; input: string } {
  const flags: RunFlag[] = [];
  /** The bare words, each with the index of the flag whose value it may be. */
  const bare: { word: Word; owner: number | undefined }[] = [];
  let owner: number | undefined;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as Word;
    const [written, name, sign] = FLAG.exec(word.text) ?? [];
    if (written === undefined || name === undefined) {
      bare.push({ word, owner });
      owner = undefined;
      continue;
    }
    const next = sign === '' && TAKES_VALUE.test(name) ? words[++index] : undefined;
    const value = sign === '' ? next : restOf(word, written.length);
    owner = value === undefined ? flags.length : undefined;
    flags.push({ name, value, words: next === undefined ? [word] : [word, next] });
  }

  const input =
    bare.find(({ word }) => SOURCE.test(word.text)) ??
    bare.find(({ word, owner }) => word.text === STANDARD_INPUT || (owner === undefined && !isUnexpanded(word))) ??
    (isFed ? undefined : bare.at(-1));
  for (const { word, owner = -1 } of bare) {
    const flag = flags[owner];
    if (flag !== undefined && word !== input?.word)
      flags[owner] = { ...flag, value: word, words: [...flag.words, word] };
  }
  return { flags, input: input?.word.text ?? STANDARD_INPUT };
}

/** Whether a word is a substitution or a variable that the file does not define, and so may stand for any flags. */
export function isUnexpanded({ text }: Word): boolean {
  return /^(?:%[{][^}]*[}]|%(?![sSt])\w+|[$].*)$/.test(text);
}
