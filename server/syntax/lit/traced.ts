import type { Name, Span } from '../span';

/** Text that lit has put together, from several lines or by substitution. */
export interface Traced {
  readonly text: string;
  /** Where each of its characters stands in the file. */
  readonly offsets: readonly number[];
}

export function traced(text: string, start: number): Traced {
  const offsets: number[] = [];
  for (let index = 0; index < text.length; index++) offsets.push(start + index);
  return { text, offsets };
}

export function sliced({ text, offsets }: Traced, from: number, to?: number): Traced {
  return { text: text.slice(from, to), offsets: offsets.slice(from, to) };
}

export function joined(pieces: readonly Traced[]): Traced {
  const offsets: number[] = [];
  for (const piece of pieces) for (const offset of piece.offsets) offsets.push(offset);
  return { text: pieces.map(({ text }) => text).join(''), offsets };
}

export function trimmed(whole: Traced): Traced {
  const { text } = whole;
  return sliced(whole, text.length - text.trimStart().length, text.trimEnd().length);
}

/** Of text that is not empty: as much of its beginning as stands in one piece in the file. */
export function spanOf({ offsets }: Traced): Span {
  const start = offsets[0] as number;
  let length = 1;
  while (offsets[length] === start + length) length++;
  return { start, end: start + length };
}

export function nameOf(piece: Traced): Name {
  return { ...spanOf(piece), text: piece.text };
}
