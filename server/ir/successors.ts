import { anyInBundle } from './effects';
import { membersOf, type Block, type MachineFunction } from './function';
import { isPhi, type Instruction } from './instruction';

/** Fills in the edges: those listed, or for a block without a list those that llc infers. */
export function connectBlocks(fn: MachineFunction): void {
  const branches = membersOf(fn.families.filter(({ template }) => template.namesBlocks && !isPhi(template.opcode)));
  let next = 0;
  for (const block of fn.blocks) {
    const inferred = block.successorLists.length === 0;
    for (; branches[next]?.block === block; next++) {
      const branch = branches[next] as Instruction;
      if (!inferred || branch.bundle !== undefined) continue;
      for (const operand of branch.operands) if (operand.kind === 'block') connect(block, operand.block);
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
