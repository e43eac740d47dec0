import type { Span } from '../syntax/span';
import type { Fix } from './rule';

/** Each costs a check of the function. */
const MAX_SUGGESTIONS = 8;
const MAX_DISTANCE = 4;
const MAX_TYPO_DISTANCE = 2;

/** The grounds for taking one name for another, the strongest first. */
export const NameRank = { Renamed: 0, Suffixed: 1, Spelling: 2 } as const;

/** The unsafe fix that writes `text` at `span`. */
export function replaceText(span: Span, text: string, title = `Change to \`${text}\``): Fix {
  return { title, safety: 'unsafe', edits: [{ start: span.start, end: span.end, text }] };
}

/** Fixes that write one of `names`, after `sigil`, at `span`. */
export function nameFixes(span: Span, names: readonly string[], rank: number, sigil = ''): Fix[] {
  return names.slice(0, MAX_SUGGESTIONS).map((name) => ({
    ...replaceText(span, sigil + name),
    rank,
    restores: names.length <= MAX_SUGGESTIONS,
  }));
}

/** "Did you mean" fixes for the misspelt `name` at `span`, whose text starts with `sigil`. */
export function spellingFixes(span: Span, name: string, candidates: Iterable<string>, sigil = ''): Fix[] {
  return typoFixes(span, name, closestNames(name, candidates), sigil);
}

/** The same, for names that are known to be the closest. */
export function typoFixes(span: Span, name: string, closest: readonly string[], sigil = ''): Fix[] {
  return nameFixes(span, closest, NameRank.Spelling, sigil).map((fix, index) => ({
    ...fix,
    restores: fix.restores === true && isTypoOf(name, closest[index] as string),
  }));
}

/** A name with other digits is as likely another thing, such as `$vgpr25` for `$vgpr256`. Digits may be left out. */
function isTypoOf(typed: string, name: string): boolean {
  const limit = Math.min(MAX_TYPO_DISTANCE, Math.floor(name.length / 3));
  const [typedDigits, digits] = [typed.replace(/\D/g, ''), name.replace(/\D/g, '')];
  const leftOut = digits.length - typedDigits.length;
  return (
    editDistance(typed.toLowerCase(), name.toLowerCase(), limit) <= limit &&
    editDistance(typedDigits, digits, digits.length) === leftOut
  );
}

/** The candidates that are closest to `name`, if any is close. Case costs nothing. */
export function closestNames(name: string, candidates: Iterable<string>): string[] {
  const wanted = name.toLowerCase();
  let limit = Math.min(MAX_DISTANCE, Math.ceil(name.length / 3));
  let closest: string[] = [];
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - name.length) > limit) continue;
    const distance = editDistance(wanted, candidate.toLowerCase(), limit);
    if (distance > limit) continue;
    if (distance < limit) closest = [];
    limit = distance;
    closest.push(candidate);
  }
  return closest.sort();
}

/** Insertions, deletions, changes and swaps of neighbours; anything over `limit` once that is certain. */
export function editDistance(a: string, b: string, limit: number): number {
  let twoBack: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let row = 1; row <= a.length; row++) {
    const current = [row];
    let least = row;
    for (let column = 1; column <= b.length; column++) {
      const changed = (previous[column - 1] as number) + (a[row - 1] === b[column - 1] ? 0 : 1);
      const swapped = row > 1 && a[row - 1] === b[column - 2] && a[row - 2] === b[column - 1];
      const inserted = Math.min(previous[column] as number, current[column - 1] as number) + 1;
      const distance = Math.min(changed, inserted, swapped ? (twoBack[column - 2] as number) + 1 : Infinity);
      current.push(distance);
      least = Math.min(least, distance);
    }
    if (least > limit) return least;
    [twoBack, previous] = [previous, current];
  }
  return previous[b.length] as number;
}

/** The end of a message about an unknown name in a flag or a setting. */
export function didYouMean(name: string, candidates: Iterable<string>): string {
  const [closest] = closestNames(name, candidates);
  return closest === undefined ? '' : `; did you mean '${closest}'?`;
}
