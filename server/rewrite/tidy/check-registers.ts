// Keeps CHECK lines right when llc will print a function's registers by other numbers or names. Offsets are absolute.
import type { Directive } from '../../syntax/filecheck/directives';
import { checksOf } from '../../syntax/filecheck/owners';
import { piecesOf, type Piece } from '../../syntax/filecheck/pattern';
import type { Name, TextEdit } from '../../syntax/span';
import type { FunctionDocument, SourceFile } from '../../syntax/tree';

/** The edits, or the first CHECK line that cannot follow. */
export type CheckUpdate = { readonly edits: TextEdit[] } | { readonly stuck: Directive };

export interface Reordering {
  /** The registers in the order in which llc makes them now, and will make them. Both have today's names. */
  readonly before: readonly string[];
  readonly after: readonly string[];
  readonly renamed?: { readonly from: string; readonly to: string };
}

interface Change {
  /** What llc will print for what it prints now; undefined for a register that goes. */
  printed(name: string): string | undefined;
  /** The name of a register that has a number now. */
  readonly newWord: string | undefined;
}

const REGISTER = /%(?!(?:bb|stack|fixed-stack|ir|ir-block|const|jump-table|subreg)\.)(\d+|[A-Za-z_$-][\w$-]*)/g;
const REGISTERS_ENTRY = /\bid: .*\bclass:|^registers:/;
const ANY_NUMBER = /^\[((?:[^\]^][^\]]*)?0-9[^\]]*)\][+*]/;
const ANY_TEXT = /^(?:\.|\[\^[^\]\w]*\])[+*]/;
const OTHER_OPERAND = /^(?:bb|stack|fixed-stack|ir|const|jump-table|subreg)\b/;

export function followRegisters(file: SourceFile, document: FunctionDocument, reordering: Reordering): CheckUpdate {
  const edits: TextEdit[] = [];
  const checks = checksOf(file, document);
  const change = checks.length === 0 ? undefined : changeOf(reordering);
  if (change === undefined) return { edits };
  for (const { directive, owner } of checks) {
    const own = editsOf(directive, change);
    if (own === undefined || (own.length > 0 && owner === undefined)) return { stuck: directive };
    edits.push(...own);
  }
  return { edits };
}

function changeOf({ before, after, renamed }: Reordering): Change | undefined {
  const spelling = (name: string, place: number): string => (/^\d/.test(name) ? String(place) : name);
  const next = new Map(after.map((name, place) => [name, spelling(name === renamed?.from ? renamed.to : name, place)]));
  const printed = new Map(before.map((name, place) => [spelling(name, place), next.get(name)]));
  if ([...printed].every(([now, then]) => now === then)) return undefined;
  return {
    // Passes number their new registers on from the last.
    printed: (name) =>
      Number(name) >= before.length
        ? String(Number(name) - before.length + after.length)
        : printed.has(name)
          ? printed.get(name)
          : name,
    newWord: renamed !== undefined && /^\d/.test(renamed.from) && !/^\d/.test(renamed.to) ? renamed.to : undefined,
  };
}

function editsOf(directive: Directive, change: Change): TextEdit[] | undefined {
  if (REGISTERS_ENTRY.test(directive.pattern)) return undefined;
  const edits: TextEdit[] = [];
  let before = '';
  for (const piece of piecesOf(directive)) {
    const own = piece.kind === 'text' ? inText(piece, change) : inHole(piece, before, change);
    if (own === undefined) return undefined;
    edits.push(...own);
    before = piece.kind === 'text' ? piece.text : '';
  }
  return edits;
}

function inText({ text, start }: Name, change: Change): TextEdit[] | undefined {
  const edits: TextEdit[] = [];
  for (const { 1: name = '', index } of text.matchAll(REGISTER)) {
    const printed = change.printed(name);
    if (printed === undefined) return undefined;
    const from = start + index + 1;
    if (printed !== name) edits.push({ start: from, end: from + name.length, text: printed });
  }
  return edits;
}

/** A regular expression or a variable can follow only if it takes any register. `before` is the text up to it. */
function inHole(piece: Piece, before: string, { newWord }: Change): TextEdit[] | undefined {
  if (!('regex' in piece)) return piece.kind === 'numeric' && /%\d*$/.test(before) ? undefined : [];
  const { text, start } = piece.regex;
  if (/%\d+$/.test(before) && /^[[(]*\d/.test(text)) return undefined;
  const places = [...(before.endsWith('%') ? [0] : []), ...Array.from(text.matchAll(/%/g), ({ index }) => index + 1)];
  const edits: TextEdit[] = [];
  for (const place of places) {
    const rest = text.slice(place);
    const members = ANY_NUMBER.exec(rest)?.[1];
    if (members === undefined && !ANY_TEXT.test(rest) && !OTHER_OPERAND.test(rest)) return undefined;
    if (members === undefined || newWord === undefined) continue;
    const from = start + place + 1;
    const wider = widened(members, newWord);
    if (wider !== members) edits.push({ start: from, end: from + members.length, text: wider });
  }
  return edits;
}

/** The members of a bracket expression, with those that the word needs. A dash must come last. */
function widened(members: string, word: string): string {
  const needs = (range: string): boolean => new RegExp(`[${range}]`).test(word) && !members.includes(range);
  const dash = members.endsWith('-') || word.includes('-') ? '-' : '';
  return members.replace(/-$/, '') + ['a-z', 'A-Z', '_', '$'].filter(needs).join('') + dash;
}
