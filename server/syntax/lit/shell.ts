// Splits a RUN line into pipelines, commands and words, as lit's shell does.
import type { Name } from '../span';
import { joined, nameOf, sliced, spanOf, type Traced } from './traced';

/**
 * `text` has no quotes or escapes, while the span includes them. It keeps lit's `%s`, `%S` and `%t` for the test's
 * file, folder and temporary file, and `%%` for a percent sign. A word from a definition has its span there.
 */
export interface Word extends Name, Traced {
  /** False if it is put together from several places. The span is then only the first of them. */
  readonly inOnePiece: boolean;
}

export interface Redirection {
  /** With any descriptor: `<`, `>`, `2>>`, `&>`, or `2>&` as in `2>&1`. */
  readonly operator: string;
  readonly target: Word;
}

export interface ShellCommand {
  /** The words of `not`, `not --crash` and `env` before the program. */
  readonly wrappers: readonly Word[];
  readonly expects: 'success' | 'failure' | 'crash';
  readonly program: Word;
  readonly arguments: readonly Word[];
  readonly redirections: readonly Redirection[];
}

export interface Pipeline {
  /** What stands between it and the pipeline before: `&&`, `||`, `;` or `&`. */
  readonly after: string | undefined;
  /** Never empty. */
  readonly commands: readonly ShellCommand[];
}

export interface ShellLine {
  readonly pipelines: readonly Pipeline[];
  /** What only a real shell understands, such as `$(…)`, and what none does, such as an open quote. */
  readonly unread: readonly Name[];
}

const TOKEN = /([|][|&]?|&&|&(?!>)|;)|(&>>?|\d*(?:>[>&]?|<[<&]?))|(?:"(?:\\.|[^"])*"?|'[^']*'?|\\.?|[^\s|&;<>"'\\])+/g;
const PIECE = /"((?:\\.|[^"])*)("?)|'([^']*)('?)|\\(.?)|[^"'\\]+/g;
const ESCAPE_IN_QUOTES = /\\["\\]/g;
const EXPANSION = /`|[$][\w{(]/;
const GROUPING = /^[(){}]$/;
const VARIABLE = /^\w+=/;

export function readShellLine(script: Traced): ShellLine {
  const pipelines: Pipeline[] = [];
  const unread: Name[] = [];
  let after: string | undefined;
  let commands: ShellCommand[] = [];
  let words: Word[] = [];
  let redirections: Redirection[] = [];
  let redirecting: Name | undefined;

  const endCommand = (separator: Name | undefined): void => {
    const command = commandOf(words, redirections);
    if (command !== undefined) commands.push(command);
    else if (separator !== undefined) unread.push(separator);
    if (redirecting !== undefined) unread.push(redirecting);
    [words, redirections, redirecting] = [[], [], undefined];
    if (separator?.text === '|' || separator?.text === '|&') return;
    if (commands.length > 0) pipelines.push({ after, commands });
    [commands, after] = [[], separator?.text];
  };

  let last: Name | undefined;
  for (const { 0: text, 1: separator, 2: operator, index } of script.text.matchAll(TOKEN)) {
    const written = sliced(script, index, index + text.length);
    last = nameOf(written);
    if (text === '|&' || GROUPING.test(text)) unread.push(last);
    if (separator !== undefined) endCommand(last);
    else if (operator !== undefined) redirecting = last;
    else if (redirecting !== undefined) {
      redirections.push({ operator: redirecting.text, target: readWord(written, unread) });
      redirecting = undefined;
    } else if (!GROUPING.test(text)) words.push(readWord(written, unread));
  }
  endCommand(undefined);
  if (last !== undefined && /^(?:[|]+|&&)$/.test(last.text)) unread.push(last);
  return { pipelines, unread };
}

/** The word from its character `from` on, such as a flag's value. If that is empty, it stands at the word's end. */
export function restOf(word: Word, from: number): Name {
  return from < word.text.length ? nameOf(sliced(word, from)) : { start: word.end, end: word.end, text: '' };
}

function readWord(written: Traced, unread: Name[]): Word {
  const pieces: Traced[] = [];
  let understood = true;
  for (const match of written.text.matchAll(PIECE)) {
    const { 0: text, 1: double, 2: doubleEnd, 3: single, 4: singleEnd, 5: escaped, index } = match;
    const inner = double ?? single ?? escaped;
    const start = inner === undefined ? index : index + 1;
    const piece = sliced(written, start, start + (inner ?? text).length);
    pieces.push(double === undefined ? piece : withoutEscapes(piece));
    const expands = single === undefined && EXPANSION.test(text.replace(/\\./g, ''));
    if (expands || doubleEnd === '' || singleEnd === '') understood = false;
  }
  if (!understood) unread.push(nameOf(written));
  const span = spanOf(written);
  return { ...joined(pieces), ...span, inOnePiece: span.end - span.start === written.text.length };
}

function withoutEscapes(quoted: Traced): Traced {
  const pieces: Traced[] = [];
  let copied = 0;
  for (const { index } of quoted.text.matchAll(ESCAPE_IN_QUOTES)) {
    pieces.push(sliced(quoted, copied, index));
    copied = index + 1;
  }
  return joined([...pieces, sliced(quoted, copied)]);
}

function commandOf(words: readonly Word[], redirections: readonly Redirection[]): ShellCommand | undefined {
  let expects: ShellCommand['expects'] = 'success';
  let wrapper: string | undefined;
  for (let index = 0; index < words.length; index++) {
    const program = words[index] as Word;
    const { text } = program;
    if (text === 'not') expects = expects === 'success' ? 'failure' : 'success';
    if (text === 'not' || text === 'env') wrapper = text;
    else if (wrapper === 'not' && text === '--crash') expects = 'crash';
    else if (wrapper === 'env' && text === '-u') index++;
    else if (!VARIABLE.test(text) && !(wrapper === 'env' && text === '-i')) {
      return { wrappers: words.slice(0, index), expects, program, arguments: words.slice(index + 1), redirections };
    }
  }
  return undefined;
}
