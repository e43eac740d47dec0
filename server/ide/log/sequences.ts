/** The longest run of items, in their order, whose values rise. */
export function longestRising<Item>(items: readonly Item[], valueOf: (item: Item) => number): Item[] {
  const values = items.map(valueOf);
  /** For each length, the item that ends the run of that length with the least value. */
  const ends: number[] = [];
  const before = values.map((value, index) => {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((values[ends[middle] as number] as number) < value) low = middle + 1;
      else high = middle;
    }
    ends[low] = index;
    return ends[low - 1];
  });
  const run: Item[] = [];
  for (let index = ends.at(-1); index !== undefined; index = before[index]) run.push(items[index] as Item);
  return run.reverse();
}

/** The items of two lists by their keys, in order. An item without a key is left out. */
export function byKey<Item>(
  old: readonly Item[],
  now: readonly Item[],
  keyOf: (item: Item, isOld: boolean) => string | undefined,
): [old: Item[], now: Item[]][] {
  const groups = new Map<string, [Item[], Item[]]>();
  for (const item of now.length > 0 ? old : []) {
    const key = keyOf(item, true);
    if (key === undefined) continue;
    const group = groups.get(key);
    if (group === undefined) groups.set(key, [[item], []]);
    else group[0].push(item);
  }
  for (const item of groups.size > 0 ? now : []) {
    const key = keyOf(item, false);
    if (key !== undefined) groups.get(key)?.[1].push(item);
  }
  return [...groups.values()].filter((group) => group[1].length > 0);
}
