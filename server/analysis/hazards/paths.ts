// The way of a search through the blocks.
import type { Block } from '../../ir/function';

/** A path, as it enters a block from below. The one without `from` starts at the later instruction. */
export interface Entry {
  readonly block: Block;
  readonly distance: number;
  readonly state: number;
  readonly from: Entry | undefined;
}

/** How llc goes on from the top of a block, depth first and in file order; or else breadth first. */
export type Walk = 'firstVisit' | 'depthFirst' | 'breadthFirst';

/** The blocks still to enter. */
export class Paths {
  /** By `keyOf`, the shortest way into each block so far. */
  readonly entered = new Map<number, Entry>();
  private readonly waiting: Entry[] = [];
  private taken = 0;

  /** It ends once it has made `room` entries. */
  constructor(
    private readonly walk: Walk,
    private room: number,
  ) {}

  enterPredecessors(from: Entry, distance: number, state: number): void {
    const { predecessors } = from.block;
    for (const block of this.walk === 'breadthFirst' ? predecessors : predecessors.toReversed())
      this.waiting.push({ block, distance, state: this.walk === 'firstVisit' ? 0 : state, from });
  }

  next(): Entry | undefined {
    while (this.room > 0) {
      const entry = this.walk === 'breadthFirst' ? this.waiting[this.taken++] : this.waiting.pop();
      if (entry === undefined) break;
      const key = keyOf(entry);
      const before = this.entered.get(key);
      if (before !== undefined && (this.walk === 'firstVisit' || before.distance <= entry.distance)) continue;
      this.entered.set(key, entry);
      this.room--;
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
