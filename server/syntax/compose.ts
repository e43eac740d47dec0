import { applyEdits, indexAt, inOrder, shifted, type Span, type TextEdit } from './span';

/** The edits of a text that amount to `first` and then `second`, whose offsets are those of the text `between` them. */
export function composeEdits(first: readonly TextEdit[], between: string, second: readonly TextEdit[]): TextEdit[] {
  const changes = inOrder([...placesOf(inOrder(first)), ...second]);

  const composed: TextEdit[] = [];
  let growth = 0;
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

/** The edits that lead back to `text`, for edits of it that are in order. */
export function undoing(text: string, edits: readonly TextEdit[]): TextEdit[] {
  const placed = placesOf(edits);
  return edits.map(({ start, end }, index) => ({ ...(placed[index] as Span), text: text.slice(start, end) }));
}

/** Where each offset of a text is after edits that are in order. One in replaced text goes to the replacement's start. */
export function offsetMap(edits: readonly TextEdit[]): (offset: number) => number {
  const starts = edits.map(({ start }) => start);
  const placed = placesOf(edits);
  return (offset) => {
    const index = indexAt(starts, offset);
    const [edit, after] = [edits[index], placed[index]];
    if (edit === undefined || after === undefined) return offset;
    return offset < edit.end ? after.start : after.end + offset - edit.end;
  };
}

/** Where the text of each edit stands once all are applied, and by how much it is longer than the old. */
function placesOf(edits: readonly TextEdit[]): (Span & { readonly grows: number })[] {
  let growth = 0;
  return edits.map(({ start, end, text }) => {
    const from = start + growth;
    const grows = text.length - (end - start);
    growth += grows;
    return { start: from, end: from + text.length, grows };
  });
}
