// A FileCheck pattern, read as MIR with holes in it.
import { patternStart, type WrittenPattern } from '../../syntax/filecheck/directives';
import { piecesOf } from '../../syntax/filecheck/pattern';
import { applyEdits, shifted, type Name, type Span } from '../../syntax/span';
import { looseNamesIn, type LooseName } from './loose-names';

/** Spans are relative to `text`, which starts at `offset` in the file. */
export interface Pattern {
  readonly text: string;
  readonly offset: number;
  /** Its variables and regular expressions. */
  readonly holes: readonly Name[];
  /** It as MIR of the same length. */
  readonly code: string;
  readonly names: readonly LooseName[];
}

const ONLY_SPACE = /^\{\{(?:\^|\$|\^? [*+]?)\}\}$/;
/** Whether a hole can match more than one operand. */
const WIDE = /(?<!\\)[.,]|\[\^| /;
/** What follows the operands: memory operands, or the end of a remark. */
const AFTER_OPERANDS = / ::| \(in function|$/;
const LONGEST_WORD = 40;

export function patternOf(written: WrittenPattern, base: number): Pattern {
  const text = written.pattern;
  const column = patternStart(written);
  const pieces = piecesOf(written).flatMap(({ kind, start, end }) =>
    kind === 'text'
      ? []
      : { kind, ...shifted({ start, end }, -column), text: text.slice(start - column, end - column) },
  );
  const variables = pieces.flatMap((piece) =>
    piece.kind === 'regex' ? [] : { ...piece, text: '%'.repeat(piece.text.length) },
  );
  const names = looseNamesIn(applyEdits(text, variables));
  return { text, offset: base + column, holes: pieces, code: withoutHoles(text, pieces), names };
}

/** The code from `start` to the end of the operands. */
export function operandsFrom({ code }: Pattern, start: number): string {
  const rest = code.slice(start);
  return rest.slice(0, rest.search(AFTER_OPERANDS));
}

/** Whether each hole in the span stands for at most one operand. */
export function hasOnlyNarrowHoles({ holes }: Pattern, { start, end }: Span): boolean {
  return !holes.some(
    (hole) => start <= hole.start && hole.start < end && !ONLY_SPACE.test(hole.text) && WIDE.test(hole.text),
  );
}

/** The pattern as MIR of the same length, in which each hole is a register, or digits where it continues a word. */
function withoutHoles(pattern: string, holes: readonly Name[]): string {
  const filled = holes.map(({ start, end, text }) => {
    const continuesWord = /(?:[%$][\w.]*|[}\]])$/.test(pattern.slice(Math.max(0, start - LONGEST_WORD), start));
    const filling = ONLY_SPACE.test(text)
      ? ' '.repeat(text.length)
      : (continuesWord ? '0' : '%').padEnd(text.length, '0');
    return { start, end, text: filling };
  });
  return applyEdits(pattern, filled);
}
