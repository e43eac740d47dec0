import { anyInBundle } from './effects';
import type { Block, MachineFunction } from './function';
import type { BlockOperand } from './operands';

/** Fills in the edges: those listed, or for a block without a list those that llc infers from its operands. A dump lists all. */
export function connectBlocks(fn: MachineFunction, blockOperands: readonly BlockOperand[]): void {
  let next = 0;
  for (const block of fn.blocks) {
    const inferred = block.successorLists.length === 0 && fn.form !== 'dump';
    for (; blockOperands[next]?.parent.block === block; next++) {
      const { parent, block: target } = blockOperands[next] as BlockOperand;
      if (inferred && !parent.isPhi && parent.bundle === undefined) connect(block, target);
    }
    if (inferred && !endsInBarrier(block)) connect(block, fn.blocks[block.index + 1]);
    for (const { statement } of block.successorLists) {
      for (const { id } of statement.items) connect(block, fn.blocksByNumber.get(id.value));
    }
  }
}

function endsInBarrier(block: Block): boolean {
  let last = block.last;
  while (last?.opcode.is.debug === true) last = last.previous;
  return last !== undefined && anyInBundle(last.bundle ?? last, (member) => member.opcode.is.barrier);
}

function connect(from: Block, to: Block | undefined): void {
  // A block's edges are all made in one go, so a repeated one is the last that `to` has got.
  if (to === undefined || to.predecessors.at(-1) === from) return;
  from.successors.push(to);
  to.predecessors.push(from);
}
