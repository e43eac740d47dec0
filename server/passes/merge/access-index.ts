// Narrows down which accesses in a stretch of a section need an alias test, so that thousands of accesses to one base
// are not each tested against all the others.
import { NO_BASE, type Access } from '../../analysis/memory/alias';
import { indexAt } from '../../syntax/span';

/** Accesses are filed by base and by the windows of this many bytes that they reach. */
const WINDOW_BYTES = 16;
const MAX_FILED_BYTES = 64;

export class AccessIndex {
  /** For each entry of `positions`: its base if it is filed, and the index of the next entry that differs in this. */
  private readonly bases: number[] = [];
  private readonly runEnds: number[];
  private readonly windows = new Map<number, Map<number, number[]>>();
  /** Where a merge has put an access that cannot be filed. */
  private readonly strays: number[] = [];

  constructor(
    private readonly positions: readonly number[],
    accessAt: (position: number) => Access | null,
  ) {
    for (const position of positions) {
      const access = accessAt(position);
      this.bases.push(access !== null && this.file(access, position) ? access.base : NO_BASE);
    }
    this.runEnds = positions.map((_, index) => index + 1);
    for (let index = positions.length - 2; index >= 0; index--) {
      if (this.bases[index] === this.bases[index + 1]) this.runEnds[index] = this.runEnds[index + 1] as number;
    }
  }

  /** Notes that another access now stands at one of the positions. */
  replace(access: Access, position: number): void {
    if (!this.file(access, position)) insertSorted(this.strays, position);
  }

  /** The first answer of `test` for a position strictly between two, leaving out those whose offsets rule out `access`. */
  find<Result>(
    access: Access,
    from: number,
    to: number,
    test: (position: number) => Result | undefined,
  ): Result | undefined {
    const { positions, bases, runEnds } = this;
    const filed = canFile(access);
    let index = indexAt(positions, from) + 1;
    while ((positions[index] ?? to) < to) {
      const skips = filed && bases[index] === access.base;
      const result = skips ? undefined : test(positions[index] as number);
      if (result !== undefined) return result;
      index = skips ? (runEnds[index] as number) : index + 1;
    }
    for (const list of filed ? [this.strays, ...this.windowsOf(access)] : []) {
      for (index = indexAt(list, from) + 1; (list[index] ?? to) < to; index++) {
        const result = test(list[index] as number);
        if (result !== undefined) return result;
      }
    }
    return undefined;
  }

  private file(access: Access, position: number): boolean {
    if (!canFile(access)) return false;
    for (const list of this.windowsOf(access)) insertSorted(list, position);
    return true;
  }

  private windowsOf({ base, offset, reach }: Access): number[][] {
    const windows = this.windows.get(base) ?? new Map<number, number[]>();
    this.windows.set(base, windows);
    const lists = [];
    for (let window = Math.floor(offset / WINDOW_BYTES); window * WINDOW_BYTES < offset + reach; window++) {
      const list = windows.get(window) ?? [];
      windows.set(window, list);
      lists.push(list);
    }
    return lists;
  }
}

/** Two such accesses with one base alias only if their ranges meet. */
function canFile({ plain, base, reach }: Access): boolean {
  return plain && base !== NO_BASE && reach <= MAX_FILED_BYTES;
}

function insertSorted(positions: number[], position: number): void {
  if (position >= (positions.at(-1) ?? 0)) positions.push(position);
  else positions.splice(indexAt(positions, position) + 1, 0, position);
}
