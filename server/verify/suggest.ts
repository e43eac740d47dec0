import type { Span } from '../syntax/span';
import type { Fix } from './rule';

const MAX_SUGGESTIONS = 3;
const MAX_DISTANCE = 4;

/** "Did you mean" fixes for the misspelt `name` at `span`, whose text starts with `sigil`. */
export function spellingFixes(span: Span, name: string, candidates: Iterable<string>, sigil = ''): Fix[] {
  return closestNames(name, candidates).map((candidate) => ({
    title: `Change to \`${sigil}${candidate}\``,
    safety: 'unsafe',
    edits: [{ start: span.start, end: span.end, text: sigil + candidate }],
  }));
}

/** The few candidates that are closest to `name`, if any is close. Case costs nothing. */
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
  return closest.sort().slice(0, MAX_SUGGESTIONS);
}

/** Insertions, deletions, changes and swaps of neighbours; anything over `limit` once that is certain. */
function editDistance(a: string, b: string, limit: number): number {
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
