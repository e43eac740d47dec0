/** A half-open range of UTF-16 offsets. Each holder says what the offsets are relative to. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** A name as written. `text` is decoded and has no sigil; the span covers the whole token. */
export interface Name extends Span {
  readonly text: string;
}

export interface TextEdit extends Span {
  readonly text: string;
}

export function nameAt(start: number, text: string): Name {
  return { start, end: start + text.length, text };
}

export function shifted(span: Span, by: number): Span {
  return { start: span.start + by, end: span.end + by };
}

export function shiftedEdits(edits: readonly TextEdit[], by: number): TextEdit[] {
  return edits.map(({ start, end, text }) => ({ start: start + by, end: end + by, text }));
}

/** Whether a cursor at `offset` is in the span or at either end of it. */
export function touches(span: Span, offset: number): boolean {
  return span.start <= offset && offset <= span.end;
}

/** Whether two spans share a character or an end. */
export function meets(a: Span, b: Span): boolean {
  return a.start <= b.end && b.start <= a.end;
}

export function inOrder<Item extends Span>(items: readonly Item[]): Item[] {
  return items.toSorted((a, b) => a.start - b.start || a.end - b.end);
}

/** The matches of a global expression in a text that stands at `start`. */
export function matchesIn({ text, start }: Pick<Name, 'text' | 'start'>, expression: RegExp): Name[] {
  return Array.from(text.matchAll(expression), ({ 0: match, index }) => nameAt(start + index, match));
}

/** Applies edits that do not overlap. Insertions at one offset keep their order. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = '';
  let copied = 0;
  for (const edit of inOrder(edits)) {
    if (edit.start < copied) throw new Error(`edits overlap at offset ${edit.start}`);
    result += text.slice(copied, edit.start) + edit.text;
    copied = edit.end;
  }
  return result + text.slice(copied);
}

/** The index of the last of the ascending `starts` that is at most `offset`, or -1. */
export function indexAt(starts: ArrayLike<number>, offset: number): number {
  let low = 0;
  let high = starts.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((starts[middle] as number) <= offset) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}
