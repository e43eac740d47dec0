// The parts of a directive's pattern. Spans are relative to whatever the directive's are.
import { matchesIn, nameAt, type Name, type Span } from '../span';
import { patternStart, type WrittenPattern } from './directives';

/** The pieces of a pattern add up to it. Each span includes the brackets. */
export type Piece =
  | (Name & { readonly kind: 'text' })
  | (Span & { readonly kind: 'regex'; readonly regex: Name })
  | (Span & { readonly kind: 'definition'; readonly name: Name; readonly regex: Name })
  | (Span & { readonly kind: 'use'; readonly name: Name })
  /** `[[#…]]` or `[[@LINE…]]`. */
  | (Span & { readonly kind: 'numeric'; readonly defines: Name | undefined; readonly uses: readonly Name[] })
  | (Span & { readonly kind: 'malformed'; readonly problem: string });

/** A variable's name where a pattern defines or uses it. */
export interface Mention extends Name {
  readonly defines: boolean;
  /** With its brackets. */
  readonly piece: Piece;
}

export const VARIABLE_NAME = /^[$]?[A-Za-z_]\w*$/;

/** Of three brackets, the first is text. */
const OPENING = /[{][{]|\[\[(?!\[)/g;
const LINE_NUMBER = /^@LINE(?:[-+]\d+)?$/;
const NUMERIC_HEAD = /^(#\s*(?:%[^,]*,\s*)?)(?:([$]?[A-Za-z_]\w*)\s*:)?/;
const TERM = '(?:\\w*[(])*-?[@$]?\\w+[)]*';
const EXPRESSION = new RegExp(`^(?:(?:==)?${TERM}(?:[-+,]${TERM})*)?$`);
/** A name before a parenthesis is a function's. */
const OPERAND = /(?<![\w@$])[$]?[A-Za-z_]\w*(?!\w|\s*[(])/g;

export function piecesOf(directive: WrittenPattern): Piece[] {
  const { pattern } = directive;
  const base = patternStart(directive);
  const pieces: Piece[] = [];
  for (let at = 0; at < pattern.length;) {
    OPENING.lastIndex = at;
    const opening = directive.literal ? pattern.length : (OPENING.exec(pattern)?.index ?? pattern.length);
    let piece: Piece;
    if (opening > at) piece = { kind: 'text', start: base + at, end: base + opening, text: pattern.slice(at, opening) };
    else piece = pattern[at] === '{' ? readRegex(pattern, at, base) : readSubstitution(pattern, at, base);
    pieces.push(piece);
    at = piece.end - base;
  }
  return pieces;
}

/** In the order in which they take effect. */
export function mentionsIn(pieces: readonly Piece[]): Mention[] {
  const mentions: Mention[] = [];
  const add = ({ start, end, text }: Name, defines: boolean, piece: Piece): void => {
    mentions.push({ start, end, text, defines, piece });
  };
  for (const piece of pieces) {
    if (piece.kind === 'definition' || piece.kind === 'use') add(piece.name, piece.kind === 'definition', piece);
    if (piece.kind !== 'numeric') continue;
    for (const name of piece.uses) add(name, false, piece);
    if (piece.defines !== undefined) add(piece.defines, true, piece);
  }
  return mentions;
}

function readRegex(pattern: string, at: number, base: number): Piece {
  const close = pattern.indexOf('}}', at);
  const start = base + at;
  if (close < 0) return { kind: 'malformed', start, end: base + pattern.length, problem: '`{{` has no `}}`' };
  return { kind: 'regex', start, end: base + close + 2, regex: nameAt(start + 2, pattern.slice(at + 2, close)) };
}

function readSubstitution(pattern: string, at: number, base: number): Piece {
  const start = base + at;
  const close = closingBracket(pattern, at + 2);
  if (close < 0 || pattern[close + 1] !== ']') {
    return { kind: 'malformed', start, end: base + pattern.length, problem: '`[[` has no matching `]]`' };
  }
  const end = base + close + 2;
  const inner = pattern.slice(at + 2, close);
  if (LINE_NUMBER.test(inner)) return { kind: 'numeric', start, end, defines: undefined, uses: [] };
  if (inner.startsWith('#')) {
    const [head = '', format = '', defined] = NUMERIC_HEAD.exec(inner) ?? [];
    const expression = nameAt(start + 2 + head.length, inner.slice(head.length));
    if (!EXPRESSION.test(expression.text.replace(/\s/g, ''))) {
      return {
        kind: 'malformed',
        start,
        end,
        problem: '`[[#` takes a sum of numbers and variables, not a regular expression',
      };
    }
    const uses = matchesIn(expression, OPERAND);
    const defines = defined === undefined ? undefined : nameAt(start + 2 + format.length, defined);
    return { kind: 'numeric', start, end, defines, uses };
  }
  const colon = inner.indexOf(':');
  const name = nameAt(start + 2, colon < 0 ? inner : inner.slice(0, colon));
  if (!VARIABLE_NAME.test(name.text)) {
    const problem = "a variable's name has only letters, digits and `_`, and starts with no digit";
    return { kind: 'malformed', start, end, problem };
  }
  if (colon < 0) return { kind: 'use', start, end, name };
  return { kind: 'definition', start, end, name, regex: nameAt(name.end + 1, inner.slice(colon + 1)) };
}

/** The first `]` that closes no `[` after `from`, or -1. */
function closingBracket(pattern: string, from: number): number {
  let depth = 0;
  for (let at = from; at < pattern.length; at++) {
    const character = pattern[at];
    if (character === '\\') at++;
    else if (character === '[') depth++;
    else if (character === ']' && depth-- === 0) return at;
  }
  return -1;
}
