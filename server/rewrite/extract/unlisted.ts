import type { Block } from '../../ir/function';
import type { PhysicalRegister } from '../../target/model';

/** What a block reads with no def or live-in before. llc allows that only of reserved and callee-saved registers. */
export function unlistedReads(block: Block): PhysicalRegister[] {
  const provided = new Set(block.liveIns.flatMap(({ register }) => [...register.units]));
  const found = new Set<PhysicalRegister>();
  for (const instruction of block.instructions().filter(({ opcode }) => !opcode.is.debug)) {
    const operands = instruction.operands.filter((operand) => operand.kind === 'register');
    for (const { physicalRegister: register, reads } of operands)
      if (reads && register?.units.some((unit) => provided.has(unit)) === false) found.add(register);
    for (const { physicalRegister, isDef } of operands)
      if (isDef) for (const unit of physicalRegister?.units ?? []) provided.add(unit);
  }
  return [...found];
}
