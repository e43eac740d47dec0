// Comments that start as a directive does, but that FileCheck passes over. Most of them are prose.
import {
  FLOAT_TYPES,
  INLINE_ASM_WORDS,
  INSTRUCTION_FLAGS,
  NOTE_KEYWORDS,
  REGISTER_FLAGS,
} from '../../syntax/body/keywords';
import { perDocument, stretchesIn, type Checks } from '../../syntax/filecheck/checks';
import type { Name } from '../../syntax/span';
import { lineEnd, wordSet } from '../../syntax/text';
import type { Document } from '../../syntax/tree';

/** The first word of a comment that has a line to itself. Spans are relative to the document. */
export interface Lookalike extends Name {
  /** What stands where the colon should: the colon, blanks and the colon, a semicolon, or nothing. */
  readonly separator: string;
  readonly rest: string;
  /** Whether a directive stands on the line above or below. */
  readonly amongChecks: boolean;
}

const HEAD = /(?<=^[ \t]*)[#;]+[ \t]*([\w-]*[A-Za-z][\w-]*(?:[{]\w*[}])?)([ \t]*:|;|(?=[ \t]))[ \t]*(.*)/my;
const MIR_START =
  /^(?:\[\[|[{][{]|[%$]\w|(?:name|liveins|successors|body):|bb\.\d|(?:COPY|PHI|BUNDLE|KILL|INLINEASM)\b|[A-Z]+_[A-Z\d]|[a-z]+_[a-z\d]\w*(?: |$))/;
const NOT_WORDS = /[{][{].*?[}][}]|\[\[.*?\]\]|"[^"]*"|\/[*].*?[*]\/|(?:::|;).*|^name:.*/g;
const PLAIN_WORD = /(?<=^| )[A-Za-z][a-z'-]*(?=[,.?!]?(?: |$))/g;
const ASSEMBLY_WORDS = wordSet('off offen idxen glc slc dlc vcc exec scc null clamp');
const PRINTED_WORDS = new Set([
  ...[...REGISTER_FLAGS.keys(), ...INSTRUCTION_FLAGS, ...NOTE_KEYWORDS, ...FLOAT_TYPES, ...INLINE_ASM_WORDS],
  ...[...ASSEMBLY_WORDS, 'x'],
]);

export const lookalikesIn = perDocument(findLookalikes);

/** Whether a text reads as what llc prints, with no word of English in it. */
export function isOutput(text: string): boolean {
  const words = text.replace(NOT_WORDS, ' ').match(PLAIN_WORD) ?? [];
  const afterFlags = text.replace(/^(?:(?:renamable|dead|undef|early-clobber|frame-setup|frame-destroy) )+/, '');
  return MIR_START.test(afterFlags) && words.every((word) => PRINTED_WORDS.has(word));
}

function findLookalikes(document: Document, checks: Checks): Lookalike[] {
  const { text } = document;
  const stretches = stretchesIn(document, checks);
  const lookalikes: Lookalike[] = [];
  // Searching for one character is many times faster than any expression, and most of a long function has neither.
  for (const sign of ';#') {
    let next = 0;
    for (let at = text.indexOf(sign); at >= 0; at = text.indexOf(sign, at)) {
      while ((stretches[next]?.start ?? Infinity) < at) next++;
      const [above, below] = [stretches[next - 1], stretches[next]];
      const end = lineEnd(text, at);
      const around = above !== undefined && at < above.end ? above : (below?.start ?? end) < end ? below : undefined;
      HEAD.lastIndex = at;
      const [whole, word = '', separator = '', rest = ''] = (around === undefined && HEAD.exec(text)) || [];
      if (whole !== undefined) {
        const start = at + whole.indexOf(word);
        const amongChecks = isOneLineApart(text, above?.end, at) || isOneLineApart(text, end, below?.start);
        lookalikes.push({ start, end: start + word.length, text: word, separator, rest: rest.trimEnd(), amongChecks });
      }
      at = around?.end ?? end;
    }
  }
  return lookalikes;
}

function isOneLineApart(text: string, from: number | undefined, to: number | undefined): boolean {
  return from !== undefined && to !== undefined && /^[ \t]*\r?\n[ \t#;]*$/.test(text.slice(from, to));
}
