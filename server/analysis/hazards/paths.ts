// The way of a search through the blocks.
import type { Block } from '../../ir/function';

/** A path, as it enters a block from below. The one without `from` starts at the later instruction. */
export interface Entry {
  readonly block: Block;
  readonly distance: number;
  readonly state: number;
  readonly from: Entry | undefined;
}

/** The blocks still to enter: depth first, and predecessors in file order. */
export class Paths {
  /** By `keyOf`, the shortest way into each block so far. */
  readonly entered = new Map<number, Entry>();
  private readonly waiting: Entry[] = [];

  constructor(private readonly entersOnce: boolean) {}

  enterPredecessors(from: Entry, distance: number, state: number): void {
    const { predecessors } = from.block;
    for (let index = predecessors.length - 1; index >= 0; index--)
      this.waiting.push({ block: predecessors[index] as Block, distance, state: this.entersOnce ? 0 : state, from });
  }

  next(): Entry | undefined {
    for (let entry = this.waiting.pop(); entry !== undefined; entry = this.waiting.pop()) {
      const before = this.entered.get(keyOf(entry));
      if (before !== undefined && (this.entersOnce || before.distance <= entry.distance)) continue;
      this.entered.set(keyOf(entry), entry);
      return entry;
    }
    return undefined;
  }
}

export function keyOf({ block, state }: Entry): number {
  return state * block.fn.blocks.length + block.index;
}

/** In the order of execution. */
export function blocksOf(top: Entry): Block[] {
  const blocks: Block[] = [];
  for (let entry: Entry | undefined = top; entry !== undefined; entry = entry.from) blocks.push(entry.block);
  return blocks;
}
