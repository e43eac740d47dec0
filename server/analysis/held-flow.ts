import type { Block, MachineFunction } from '../ir/function';
import type { BackwardFlow } from './backward-flow';
import { Dataflow, type FlowProblem } from './dataflow';

/**
 * Finds which of the values that a solved `BackwardFlow` needs are there at all, having been written on some path.
 * It goes only where they are needed, so it costs no more than that flow.
 */
export class HeldFlow implements FlowProblem<number> {
  private readonly atStart = new Map<Block, number>();
  private readonly given = new Map<Block, number>();
  private readonly dataflow: Dataflow;

  constructor(
    fn: MachineFunction,
    private readonly needs: BackwardFlow,
  ) {
    this.dataflow = new Dataflow(fn, 'forward');
  }

  /** The block writes these values, and they last to its end. */
  give(block: Block, bits: number): void {
    this.given.set(block, (this.given.get(block) ?? 0) | bits);
    this.dataflow.enqueue(block);
  }

  solve(): void {
    this.dataflow.solve(this);
  }

  transfer(block: Block): number {
    return this.heldAtEnd(block);
  }

  join(block: Block, bits: number): boolean {
    const held = this.heldAtStart(block);
    this.atStart.set(block, held | bits);
    return (bits & ~held) !== 0;
  }

  heldAtStart(block: Block): number {
    return this.atStart.get(block) ?? 0;
  }

  heldAtEnd(block: Block): number {
    const given = (this.given.get(block) ?? 0) & this.needs.neededAtEnd(block);
    return given | (this.heldAtStart(block) & this.needs.unmetAtEnd(block));
  }

  reset(): void {
    this.atStart.clear();
    this.given.clear();
  }
}
