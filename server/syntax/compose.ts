import { applyEdits, shifted, type TextEdit } from './span';

/** The edits of a text that amount to `first` and then `second`, whose offsets are those of the text `between` them. */
export function composeEdits(first: readonly TextEdit[], between: string, second: readonly TextEdit[]): TextEdit[] {
  let growth = 0;
  const written = inOrder(first).map(({ start, end, text }) => {
    const from = start + growth;
    const grows = text.length - (end - start);
    growth += grows;
    return { start: from, end: from + text.length, grows };
  });
  const changes = inOrder([...written, ...second]);

  const composed: TextEdit[] = [];
  growth = 0;
  for (let index = 0; index < changes.length;) {
    const { start } = changes[index] as TextEdit;
    const originalStart = start - growth;
    const later: TextEdit[] = [];
    let end = start;
    for (let change = changes[index]; change !== undefined && change.start <= end; change = changes[++index]) {
      end = Math.max(end, change.end);
      if ('grows' in change) growth += change.grows;
      else later.push({ ...shifted(change, -start), text: change.text });
    }
    composed.push({ start: originalStart, end: end - growth, text: applyEdits(between.slice(start, end), later) });
  }
  return composed;
}

function inOrder<Change extends { start: number; end: number }>(changes: readonly Change[]): Change[] {
  return changes.toSorted((a, b) => a.start - b.start || a.end - b.end);
}
