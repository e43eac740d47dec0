// The lines in which a dump differs from the one before.
import { plainText } from '../../syntax/log/dump-text';
import { dumpBefore, type Dump } from '../../syntax/log/model';
import type { TextEdit } from '../../syntax/span';
import type { Log } from './log';
import { byKey, longestRising } from './sequences';

interface Line {
  readonly index: number;
  readonly text: string;
}

/** Each level narrows the stretches between equal lines. What is left after so many is shown as replaced. */
const DEEPEST = 16;

/** The function as it was before a dump, free of slot indexes and addresses. Empty if the log does not tell. */
export function textBefore(log: Log, dump: Dump): string {
  const before = dumpBefore(dump);
  if (before !== undefined) return log.plain(before);
  return dump.isDiff ? plainText(log.raw(dump), dump, 'old') : '';
}

/** Replacements of whole lines that turn one text into the other, in order. Both end with a line feed. */
export function lineEdits(before: string, after: string): TextEdit[] {
  const [old, now] = [linesOf(before), linesOf(after)];
  const edits: TextEdit[] = [];
  let [offset, oldNext, newNext] = [0, 0, 0];
  for (const [oldIndex, newIndex] of [...equalLines(old, now, 0), [old.length, now.length] as const]) {
    const [removed, text] = [textOf(old.slice(oldNext, oldIndex)), textOf(now.slice(newNext, newIndex))];
    if (removed !== text) edits.push({ start: offset, end: offset + removed.length, text });
    offset += removed.length + (old[oldIndex]?.text.length ?? 0);
    [oldNext, newNext] = [oldIndex + 1, newIndex + 1];
  }
  return edits;
}

/** The patience method: lines that both sides have equally often anchor the comparison of what lies between. */
function* equalLines(old: readonly Line[], now: readonly Line[], depth: number): Generator<readonly [number, number]> {
  if (depth === DEEPEST) return;
  const groups = byKey(old, now, ({ text }) => text);
  const unique = groups.filter(([a, b]) => a.length === 1 && b.length === 1);
  const pairs = (unique.length > 0 ? unique : groups)
    .flatMap(([a, b]) => a.slice(0, b.length).map((line, at) => [line.index, (b[at] as Line).index] as const))
    .sort((a, b) => a[0] - b[0]);
  if (pairs.length === 0) return;
  const [oldBase, newBase] = [(old[0] as Line).index, (now[0] as Line).index];
  let [oldNext, newNext] = [0, 0];
  for (const pair of longestRising(pairs, ([, index]) => index)) {
    yield* equalLines(old.slice(oldNext, pair[0] - oldBase), now.slice(newNext, pair[1] - newBase), depth + 1);
    yield pair;
    [oldNext, newNext] = [pair[0] - oldBase + 1, pair[1] - newBase + 1];
  }
  yield* equalLines(old.slice(oldNext), now.slice(newNext), depth + 1);
}

function linesOf(text: string): Line[] {
  return (text.match(/[^\n]*\n/g) ?? []).map((line, index) => ({ index, text: line }));
}

function textOf(lines: readonly Line[]): string {
  return lines.map(({ text }) => text).join('');
}
