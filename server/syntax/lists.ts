export const NONE: readonly never[] = [];

/** A list to keep. One that was pushed to has spare room, which adds up over 100,000 lines. */
export function compact<Item>(list: readonly Item[]): readonly Item[] {
  return list.length === 0 ? NONE : list.slice();
}
