import { isRegisterMask, maskClobbers } from '../../ir/effects';
import type { Operand } from '../../ir/operands';
import type { PhysicalRegister } from '../../target/model';
import type { Search } from './search';

/** Whether an operand anywhere in the function overlaps the register, or a mask clobbers it. */
export function isUsed(search: Search, register: PhysicalRegister): boolean {
  const { registers, masks } = search.fact(mentions);
  return (
    registers.some((other) => other.overlaps(register)) ||
    masks.some((mask) => maskClobbers(mask, register, search.fn.target))
  );
}

function mentions({ fn }: Search): { registers: PhysicalRegister[]; masks: Operand[] } {
  const registers = new Set<PhysicalRegister>();
  const masks = new Map<string, Operand>();
  for (const { opcode, operands } of fn.instructions) {
    if (opcode.is.debug) continue;
    for (const operand of operands) {
      if (operand.kind === 'register' && !operand.register.virtual) registers.add(operand.register);
      else if (operand.kind === 'symbolic' && isRegisterMask(operand)) masks.set(operand.text, operand);
    }
  }
  return { registers: [...registers], masks: [...masks.values()] };
}
