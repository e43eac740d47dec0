import type { Block, MachineFunction } from '../ir/function';
import { reversePostorder, reversePostorderFrom } from './control-flow';
import type { Direction } from './dataflow';

const NONE = -1;

/**
 * Which blocks lie on every path to which, or going backward, on every path from which to an exit. The work is done on
 * ranks: positions in reverse postorder.
 */
export class Dominators {
  private readonly ranks: Int32Array;
  /** A block's subtree of the dominator tree is the `sizes[rank]` numbers from `numbers[rank]` on. */
  private readonly numbers: Int32Array;
  private readonly sizes: Int32Array;

  constructor(fn: MachineFunction, direction: Direction = 'forward') {
    // Going backward, rank 0 is a made block that follows all exits.
    const order = direction === 'forward' ? reversePostorder(fn) : [undefined, ...backwardOrder(fn)];
    this.ranks = new Int32Array(fn.blocks.length).fill(NONE);
    for (const [rank, block] of order.entries()) if (block !== undefined) this.ranks[block.index] = rank;
    const ranksBefore = (block: Block | undefined): number[] => {
      const before = (direction === 'forward' ? block?.predecessors : block?.successors) ?? [];
      return before.length === 0 ? [0] : before.map((each) => this.rankOf(each));
    };
    const parents = immediateDominators(order.map(ranksBefore));

    this.sizes = new Int32Array(order.length).fill(1);
    for (let rank = order.length - 1; rank > 0; rank--)
      (this.sizes[parents[rank] as number] as number) += this.sizes[rank] as number;
    this.numbers = new Int32Array(order.length);
    const nextFree = new Int32Array(order.length).fill(1);
    for (let rank = 1; rank < order.length; rank++) {
      const parent = parents[rank] as number;
      const number = nextFree[parent] as number;
      this.numbers[rank] = number;
      nextFree[rank] = number + 1;
      nextFree[parent] = number + (this.sizes[rank] as number);
    }
  }

  /** False where either block is unreachable. */
  dominates(a: Block, b: Block): boolean {
    const upper = this.rankOf(a);
    const lower = this.rankOf(b);
    if (upper === NONE || lower === NONE) return false;
    const distance = (this.numbers[lower] as number) - (this.numbers[upper] as number);
    return distance >= 0 && distance < (this.sizes[upper] as number);
  }

  private rankOf({ index }: Block): number {
    return this.ranks[index] as number;
  }
}

/** The blocks that reach an exit, in reverse postorder of the reversed edges. */
function backwardOrder(fn: MachineFunction): Block[] {
  const exits = fn.blocks.filter(({ successors }) => successors.length === 0);
  return reversePostorderFrom(fn, exits, 'predecessors');
}

/** The iteration of Cooper, Harvey and Kennedy. */
function immediateDominators(predecessors: number[][]): Int32Array {
  const parents = new Int32Array(predecessors.length).fill(NONE).fill(0, 0, 1);
  // Deepest first, so that the walks up the tree from a block's many predecessors do not each start at the bottom.
  for (const ranks of predecessors) ranks.sort((a, b) => b - a);
  for (let changed = true; changed;) {
    changed = false;
    for (let rank = 1; rank < predecessors.length; rank++) {
      let common = NONE;
      for (let other of predecessors[rank] as number[]) {
        if (other === NONE || parents[other] === NONE) continue;
        if (common === NONE) common = other;
        while (common !== other) {
          if (common > other) common = parents[common] as number;
          else other = parents[other] as number;
        }
      }
      changed ||= parents[rank] !== common;
      parents[rank] = common;
    }
  }
  return parents;
}
