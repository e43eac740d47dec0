// Reads the llc commands of a file's RUN lines, as lit and a shell would split them. Offsets are absolute.
import type { Name } from '../../syntax/span';
import type { SourceFile } from '../../syntax/tree';

interface RunFlag {
  /** Without its dashes. */
  readonly name: string;
  /** Without quotes; empty, after the sign, in `-mcpu=`. */
  readonly value: Name | undefined;
}

export interface LlcCommand {
  /** The word `llc`. */
  readonly program: Name;
  /** The words after it, unquoted, without redirections. */
  readonly arguments: readonly Name[];
  readonly flags: readonly RunFlag[];
  /** Whether it runs under `not`. */
  readonly expectsFailure: boolean;
  /** The files that it reads, by name or through a pipe, such as `%s`. Empty if it reads another llc's output. */
  readonly inputs: readonly string[];
}

export interface RunLines {
  readonly commands: readonly LlcCommand[];
  /** The words that `sed` replaces before llc sees the text. */
  readonly placeholders: readonly string[];
}

interface ShellCommand {
  readonly words: Name[];
  /** What `<` names. */
  readonly redirected: string[];
  readonly piped: boolean;
}

const WORD = /\|[|&]?|&&|;|%[{}](?!\S)|\d?>>?&\d|[\d&]?>>?|<|(?:"[^"]*"?|'[^']*'?|[^\s|&;<>"'])+/g;
const SEPARATOR = /^(?:\|[|&]?|&&|;|%[{}])$/;
const REDIRECTION = /^(?:[\d&]?>>?|<)$/;
const LLC = /^(?:.*[/\\])?(?:llc(?:-\d+)?(?:\.exe)?|%llc\w*)$/;
const WRAPPER = /^(?:not|env|--crash|\(|\w+=.*)$/;
/** The flags whose value may be the next word. */
const TAKES_VALUE = /^(?:o|x|mtriple|march|mcpu|mattr|run-pass|passes|(?:start|stop)-(?:before|after)|target-abi)$/;
const SUBSTITUTION = /s([/|#,:])(\w+)\1/g;

export function readRunLines(file: SourceFile): RunLines {
  const commands: LlcCommand[] = [];
  const placeholders = new Set<string>();
  for (const line of logicalLines(file)) {
    let upstream: string[] = [];
    for (const { words, redirected, piped } of shellCommands(line)) {
      if (!piped) upstream = [];
      const position = words.findIndex((word) => !WRAPPER.test(word.text));
      const program = words[position];
      if (program === undefined) continue;
      const rest = words.slice(position + 1);
      const { flags, files } = readArguments(rest);
      const named = files.concat(redirected);
      if (LLC.test(program.text)) {
        const expectsFailure = words.slice(0, position).some((word) => word.text === 'not');
        commands.push({ program, arguments: rest, flags, expectsFailure, inputs: named.length > 0 ? named : upstream });
        upstream = [];
        continue;
      }
      upstream = upstream.concat(named);
      if (program.text !== 'sed' || !upstream.some((input) => input === '%s' || input.endsWith('.mir'))) continue;
      for (const word of rest) for (const [, , from] of word.text.matchAll(SUBSTITUTION)) placeholders.add(from ?? '');
    }
  }
  return { commands, placeholders: [...placeholders] };
}

/** The value of the flag's last occurrence, which is the one that llc takes. */
export function flagValue(command: LlcCommand, name: string): Name | undefined {
  return command.flags.findLast((flag) => flag.name === name)?.value;
}

/** The words of each RUN line and of those that continue it, still quoted. */
function logicalLines(file: SourceFile): Name[][] {
  const lines: Name[][] = [];
  let continued = false;
  file.documents.forEach((document, index) => {
    for (const comment of document.commands) {
      const keyword = /\bRUN:/.exec(comment.text);
      if (keyword === null) continue;
      const column = keyword.index + keyword[0].length;
      const base = (file.starts[index] as number) + comment.start + column;
      const script = comment.text.slice(column).trimEnd();
      if (!continued) lines.push([]);
      continued = script.endsWith('\\');
      for (const { 0: text, index: at } of (continued ? script.slice(0, -1) : script).matchAll(WORD)) {
        lines.at(-1)?.push({ start: base + at, end: base + at + text.length, text });
      }
    }
  });
  return lines;
}

function shellCommands(line: readonly Name[]): ShellCommand[] {
  let command: ShellCommand = { words: [], redirected: [], piped: false };
  const commands = [command];
  for (let index = 0; index < line.length; index++) {
    const word = line[index] as Name;
    if (SEPARATOR.test(word.text)) {
      command = { words: [], redirected: [], piped: word.text === '|' || word.text === '|&' };
      commands.push(command);
    } else if (REDIRECTION.test(word.text)) {
      const path = line[++index];
      if (word.text === '<' && path !== undefined) command.redirected.push(unquote(path.text));
    } else if (!/^\d?>/.test(word.text)) {
      command.words.push({ ...word, text: unquote(word.text) });
    }
  }
  return commands;
}

function readArguments(words: readonly Name[]): { flags: RunFlag[]; files: string[] } {
  const flags: RunFlag[] = [];
  const files: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as Name;
    const [written, name, sign] = /^--?([^=]+)(=?)/.exec(word.text) ?? [];
    if (written === undefined || name === undefined) {
      if (word.text !== '-') files.push(word.text);
    } else if (sign === '=') {
      const value = { start: word.start + written.length, end: word.end, text: word.text.slice(written.length) };
      flags.push({ name, value });
    } else {
      flags.push({ name, value: TAKES_VALUE.test(name) ? words[++index] : undefined });
    }
  }
  return { flags, files };
}

function unquote(word: string): string {
  return word.replace(/"([^"]*)"?|'([^']*)'?/g, '$1$2');
}
