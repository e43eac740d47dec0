import type { Block, MachineFunction } from '../ir/function';
import { Dataflow, type FlowProblem } from './dataflow';

/** How many values one round of a `BackwardFlow` follows: the bits of a word. */
export const FLOW_WIDTH = 32;

/**
 * Finds the blocks at whose ends a value is needed, for a word's worth of values at a time. A round visits only the
 * blocks that its values are live in, and the memory is a few words a block however many values there are.
 */
export class BackwardFlow implements FlowProblem<number> {
  private readonly atStart: Int32Array;
  private readonly atEnd: Int32Array;
  private readonly supplied: Int32Array;
  private readonly touched: Block[] = [];
  private readonly isTouched: Uint8Array;
  private readonly dataflow: Dataflow;

  constructor(fn: MachineFunction) {
    const count = fn.blocks.length;
    this.atStart = new Int32Array(count);
    this.atEnd = new Int32Array(count);
    this.supplied = new Int32Array(count);
    this.isTouched = new Uint8Array(count);
    this.dataflow = new Dataflow(fn, 'backward');
  }

  /** The block gives these values, so that a need at its end goes no further. State these before any need. */
  supply(block: Block, bits: number): void {
    this.touch(block);
    (this.supplied[block.index] as number) |= bits;
  }

  needAtStart(block: Block, bits: number): void {
    if (this.addAtStart(block, bits)) this.dataflow.enqueue(block);
  }

  needAtEnd(block: Block, bits: number): void {
    if (this.join(block, bits)) this.dataflow.enqueue(block);
  }

  /** Carries the needs back. Gives every block that the round has a fact about, valid until `reset`. */
  solve(): readonly Block[] {
    this.dataflow.solve(this);
    return this.touched;
  }

  transfer(block: Block): number {
    return this.atStart[block.index] as number;
  }

  join(block: Block, bits: number): boolean {
    this.touch(block);
    (this.atEnd[block.index] as number) |= bits;
    return this.addAtStart(block, bits & ~(this.supplied[block.index] as number));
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

  /** Says whether any of the bits is new. */
  private addAtStart(block: Block, bits: number): boolean {
    if ((bits & ~(this.atStart[block.index] as number)) === 0) return false;
    this.touch(block);
    (this.atStart[block.index] as number) |= bits;
    return true;
  }

  private touch(block: Block): void {
    if (this.isTouched[block.index] === 1) return;
    this.isTouched[block.index] = 1;
    this.touched.push(block);
  }
}
