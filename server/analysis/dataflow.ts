import type { Block, MachineFunction } from '../ir/function';
import { perCfg } from '../ir/per-function';
import { reversePostorder } from './control-flow';

export type Direction = 'forward' | 'backward';

const WORD_BITS = 32;

/** What an analysis does at a block. It keeps the facts itself, in whatever form suits it. */
export interface FlowProblem<Fact> {
  /** What leaves a block: at its end going forward, at its start going backward. */
  transfer(block: Block): Fact;
  /** Joins that into what enters `next`, and says whether `next` has to be visited again. */
  join(next: Block, fact: Fact, from: Block): boolean;
}

/** Iterates a problem to its fixed point. Blocks wait in the order of the flow, so that most are visited once. */
export class Dataflow {
  private readonly order: FlowOrder;
  private readonly waiting: Int32Array;
  /** No word before this one has a waiting block. */
  private firstWord: number;

  constructor(
    fn: MachineFunction,
    private readonly direction: Direction,
  ) {
    this.order = (direction === 'forward' ? forwardOrder : backwardOrder)(fn);
    this.waiting = new Int32Array(Math.ceil(fn.blocks.length / WORD_BITS));
    this.firstWord = this.waiting.length;
  }

  enqueue(block: Block): void {
    const rank = this.order.ranks[block.index] as number;
    (this.waiting[rank >>> 5] as number) |= 1 << rank;
    this.firstWord = Math.min(this.firstWord, rank >>> 5);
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
    const { waiting } = this;
    while (waiting[this.firstWord] === 0) this.firstWord++;
    const word = waiting[this.firstWord];
    if (word === undefined) return undefined;
    const lowest = word & -word;
    waiting[this.firstWord] = word ^ lowest;
    return this.order.blocks[this.firstWord * WORD_BITS + 31 - Math.clz32(lowest)];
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
