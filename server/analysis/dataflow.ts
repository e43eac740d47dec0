import type { Block, MachineFunction } from '../ir/function';
import { perCfg } from '../ir/per-function';
import { reversePostorder } from './control-flow';

export type Direction = 'forward' | 'backward';

/** What an analysis does at a block. It keeps the facts itself, in whatever form suits it. */
export interface FlowProblem<Fact> {
  /** What leaves a block: at its end going forward, at its start going backward. */
  transfer(block: Block): Fact;
  /** Joins that into what enters `next`, and says whether `next` has to be visited again. */
  join(next: Block, fact: Fact, from: Block): boolean;
}

/**
 * Iterates a problem to its fixed point. A sweep in the order of the flow visits most blocks once. The next sweep goes
 * against it, so that facts cross a chain of back edges together and not one by one.
 */
export class Dataflow {
  private readonly order: FlowOrder;
  /** By rank. */
  private readonly waiting: Uint8Array;
  private waitingCount = 0;
  /** The ranks between which the sweeps go. */
  private lowest = Infinity;
  private highest = -1;
  private cursor = 0;
  private stride = 1;

  constructor(
    fn: MachineFunction,
    private readonly direction: Direction,
  ) {
    this.order = (direction === 'forward' ? forwardOrder : backwardOrder)(fn);
    this.waiting = new Uint8Array(fn.blocks.length);
  }

  enqueue(block: Block): void {
    const rank = this.order.ranks[block.index] as number;
    if (this.waiting[rank] === 1) return;
    this.waiting[rank] = 1;
    this.waitingCount++;
    this.lowest = Math.min(this.lowest, rank);
    this.highest = Math.max(this.highest, rank);
  }

  /** Visits the waiting blocks, and all that they affect. */
  solve<Fact>(problem: FlowProblem<Fact>): void {
    while (this.step(problem));
  }

  /** Visits one block, for a caller that pauses in between. Says whether one was waiting. */
  step<Fact>(problem: FlowProblem<Fact>): boolean {
    const block = this.take();
    if (block === undefined) return false;
    const fact = problem.transfer(block);
    for (const next of this.direction === 'forward' ? block.successors : block.predecessors) {
      if (problem.join(next, fact, block)) this.enqueue(next);
    }
    return true;
  }

  private take(): Block | undefined {
    if (this.waitingCount === 0) {
      this.lowest = Infinity;
      this.highest = -1;
      this.cursor = 0;
      this.stride = 1;
      return undefined;
    }
    this.cursor = Math.max(this.cursor, this.lowest);
    for (; this.waiting[this.cursor] === 0; this.cursor += this.stride) {
      if (this.cursor === this.lowest) this.stride = 1;
      else if (this.cursor === this.highest) this.stride = -1;
    }
    this.waiting[this.cursor] = 0;
    this.waitingCount--;
    return this.order.blocks[this.cursor];
  }
}

interface FlowOrder {
  readonly blocks: readonly Block[];
  /** By block index. */
  readonly ranks: Uint32Array;
}

/** Unreachable blocks come last. */
const forwardOrder = perCfg((fn) => orderOf([...new Set(reversePostorder(fn).concat(fn.blocks))]));
const backwardOrder = perCfg((fn) => orderOf(forwardOrder(fn).blocks.toReversed()));

function orderOf(blocks: readonly Block[]): FlowOrder {
  const ranks = new Uint32Array(blocks.length);
  for (const [rank, block] of blocks.entries()) ranks[block.index] = rank;
  return { blocks, ranks };
}
