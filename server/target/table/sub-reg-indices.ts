import type { SubRegIndex } from '../model';
import type { Container } from './container';
import type { SubRegIndexRow } from './format';
import { NameCache } from './name-cache';

export class SubRegIndexTable {
  readonly byName = new NameCache((name) => this.all().find((index) => index.name === name));
  private indices: readonly SubRegIndex[] | undefined;
  private byPlace: Map<number, SubRegIndex | undefined> | undefined;

  constructor(private readonly container: Container) {}

  all(): readonly SubRegIndex[] {
    return (this.indices ??= (this.container.json('subRegIndices') as SubRegIndexRow[]).map(
      (row, position) => new TableSubRegIndex(position + 1, row),
    ));
  }

  /** Undefined also where several indices name the place, as AArch64's `ssub` and `sub_32` do. */
  at(offset: number, bits: number): SubRegIndex | undefined {
    if (this.byPlace === undefined) {
      this.byPlace = new Map();
      for (const index of this.all()) {
        const place = placeKey(index.offset, index.bits);
        if (index.offset >= 0) this.byPlace.set(place, this.byPlace.has(place) ? undefined : index);
      }
    }
    return this.byPlace.get(placeKey(offset, bits));
  }
}

/** -1 for a stand-in, which no table lists. */
export function indexId(index: SubRegIndex): number {
  return index instanceof TableSubRegIndex ? index.id : -1;
}

class TableSubRegIndex implements SubRegIndex {
  readonly known = true;
  readonly name: string;
  readonly offset: number;
  readonly bits: number;
  readonly laneMask: bigint;

  constructor(
    readonly id: number,
    [name, offset, bits, laneMask]: SubRegIndexRow,
  ) {
    this.name = name;
    this.offset = offset;
    this.bits = Math.max(bits, 0);
    this.laneMask = BigInt(laneMask);
  }
}

function placeKey(offset: number, bits: number): number {
  return offset * 0x10000 + bits;
}
