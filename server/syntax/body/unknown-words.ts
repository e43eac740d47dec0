// Reads a statement of a later LLVM by passing over the words that no known release has.
import { matchesIn, type Name } from '../span';
import { CFI_DIRECTIVES } from './cfi';
import * as keywords from './keywords';
import { Lexer } from './lexer';
import type { Statement } from './nodes';
import { parseStatement } from './statement';

interface Rereading {
  /** Its spans are those of the statement as it is written. */
  readonly statement: Statement;
  readonly words: readonly Name[];
}

const MAX_WORDS = 4;
const MAX_LENGTH = 4096;
/** Keywords are in lower case, and stand apart from sigils. */
const WORD = /(?<=^|[\s(,=])!?[a-z][a-z\d._-]*(?=[\s(),:]|$)/g;
/** What follows a flag: another, an opcode or a register. */
const AFTER_FLAG = /^[ \t]+[A-Za-z%$"]/;
const ARGUMENT = /^(?:\([^()\r\n]*\)|[ \t]+!?[\w.-]+)?/;
const DIRECTIVE_ARGUMENTS = /^[^;\r\n]*/;
const TYPE = /^(?:[spif]|bf)\d+$/;
export const KEYWORDS: ReadonlySet<string> = new Set([
  ...Object.values(keywords).flatMap((words) => [...('has' in words ? words.keys() : words)]),
  ...CFI_DIRECTIVES.keys(),
  ...'load store from into on align basealign addrspace syncscope target-flags tied-def x vscale'.split(' '),
  'successors',
  'liveins',
]);

/** Undefined unless unknown flags, attributes or directives are all that is wrong with the statement. */
export function withoutUnknownWords(written: string, statement: Statement, bare: boolean): Rereading | undefined {
  const words = unknownWordsIn(written, statement);
  const search = (text: string, fault: number, passed: readonly Name[]): Rereading | undefined => {
    // The parser stumbles on such a word, or takes it for a name and stumbles on what follows.
    const suspects = words.filter((word) => word.start <= fault && word.start > (passed.at(-1)?.start ?? -1)).slice(-2);
    for (const word of passed.length < MAX_WORDS ? suspects : []) {
      for (const blanked of blankings(text, word)) {
        const reread = parseStatement(new Lexer(blanked), 0, bare);
        const { problem } = reread;
        if (reread.kind !== statement.kind || reread.length !== statement.length) continue;
        if (problem === undefined) return { statement: reread, words: [...passed, word] };
        const found = problem.start >= fault ? search(blanked, problem.start, [...passed, word]) : undefined;
        if (found !== undefined) return found;
      }
    }
    return undefined;
  };
  return search(written, statement.problem?.start ?? -1, []);
}

/** Those that look like keywords and are none. */
export function unknownWordsIn(written: string, statement: Statement): Name[] {
  if (written.length > MAX_LENGTH) return [];
  const words = matchesIn({ text: written.slice(0, statement.end), start: 0 }, WORD);
  return words.filter(({ text }) => !KEYWORDS.has(text) && !TYPE.test(text));
}

/** The text without the word as a directive, as a flag, or as an item of a list. Every other character stays in place. */
function blankings(text: string, { start, end }: Name): string[] {
  const before = text.slice(0, start);
  const after = text.slice(end);
  const blank = (from: number, taken?: RegExp): string => {
    const to = end + (taken?.exec(after)?.[0].length ?? 0);
    return text.slice(0, from) + ' '.repeat(to - from) + text.slice(to);
  };
  if (before.trimEnd().endsWith('CFI_INSTRUCTION')) return [blank(start, DIRECTIVE_ARGUMENTS)];
  const separator = before.trimEnd().length - 1;
  return [
    ...(AFTER_FLAG.test(after) ? [blank(start)] : []),
    ...(text[separator] === ',' ? [blank(separator, ARGUMENT)] : []),
    ...(text[separator] === '(' && /^\s*bb\./.test(text) ? [blank(start, ARGUMENT)] : []),
  ];
}
