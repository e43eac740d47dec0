import type { Block, MachineFunction } from '../ir/function';
import { reversePostorder } from './control-flow';

/** How many values one round of a `BackwardFlow` follows: the bits of a word. */
export const FLOW_WIDTH = 32;

/**
 * Finds the blocks at whose ends a value is needed, for a word's worth of values at a time. A round visits only the
 * blocks that its values are live in, and the memory is a few words a block however many values there are.
 */
export class BackwardFlow {
  private readonly atStart: Int32Array;
  private readonly atEnd: Int32Array;
  private readonly supplied: Int32Array;
  private readonly touched: Block[] = [];
  private readonly isTouched: Uint8Array;
  /** Blocks wait in reverse postorder and the last goes first, so that most are visited once. */
  private readonly order: Block[];
  private readonly ranks: Uint32Array;
  private readonly waiting: Int32Array;
  private lastWaitingWord = -1;

  constructor(fn: MachineFunction) {
    const count = fn.blocks.length;
    this.atStart = new Int32Array(count);
    this.atEnd = new Int32Array(count);
    this.supplied = new Int32Array(count);
    this.isTouched = new Uint8Array(count);
    this.order = [...new Set(reversePostorder(fn).concat(fn.blocks))];
    this.ranks = new Uint32Array(count);
    for (const [rank, block] of this.order.entries()) this.ranks[block.index] = rank;
    this.waiting = new Int32Array(Math.ceil(count / FLOW_WIDTH));
  }

  /** The block gives these values, so that a need at its end goes no further. State these before any need. */
  supply(block: Block, bits: number): void {
    this.touch(block);
    (this.supplied[block.index] as number) |= bits;
  }

  needAtStart(block: Block, bits: number): void {
    if ((bits & ~(this.atStart[block.index] as number)) === 0) return;
    this.touch(block);
    (this.atStart[block.index] as number) |= bits;
    const rank = this.ranks[block.index] as number;
    (this.waiting[rank >>> 5] as number) |= 1 << rank;
    this.lastWaitingWord = Math.max(this.lastWaitingWord, rank >>> 5);
  }

  needAtEnd(block: Block, bits: number): void {
    this.touch(block);
    (this.atEnd[block.index] as number) |= bits;
    this.needAtStart(block, bits & ~(this.supplied[block.index] as number));
  }

  /** Carries the needs back. Gives every block that the round has a fact about, valid until `reset`. */
  solve(): readonly Block[] {
    while (this.lastWaitingWord >= 0) {
      const word = this.waiting[this.lastWaitingWord] as number;
      if (word === 0) {
        this.lastWaitingWord--;
        continue;
      }
      const bit = 31 - Math.clz32(word);
      this.waiting[this.lastWaitingWord] = word & ~(1 << bit);
      const block = this.order[this.lastWaitingWord * FLOW_WIDTH + bit] as Block;
      for (const predecessor of block.predecessors) this.needAtEnd(predecessor, this.atStart[block.index] as number);
    }
    return this.touched;
  }

  neededAtEnd(block: Block): number {
    return this.atEnd[block.index] as number;
  }

  /** The values that are needed at the block's end and that it does not give. */
  unmetAtEnd(block: Block): number {
    return this.neededAtEnd(block) & ~(this.supplied[block.index] as number);
  }

  reset(): void {
    for (const { index } of this.touched) {
      this.atStart[index] = this.atEnd[index] = this.supplied[index] = this.isTouched[index] = 0;
    }
    this.touched.length = 0;
  }

  private touch(block: Block): void {
    if (this.isTouched[block.index] === 1) return;
    this.isTouched[block.index] = 1;
    this.touched.push(block);
  }
}
