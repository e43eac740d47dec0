// Numbers for the parts of registers, such that two operands overlap exactly if they share one.
import type { Instruction } from '../ir/instruction';
import type { Operand, RegisterOperand } from '../ir/operands';
import { DWORD_BITS } from '../target/amdgpu/registers';

const MAX_TUPLE_DWORDS = 32;

/** A physical register's units, or a negative number for each dword of a virtual one. The null register holds nothing. */
export function partsOf({ register, subReg, bits }: RegisterOperand): readonly number[] {
  if (!register.virtual) return register.name.startsWith('sgpr_null') ? [] : register.units;
  const offset = Math.max(subReg?.offset ?? 0, 0);
  const end = Math.min(Math.ceil((offset + (bits || DWORD_BITS)) / DWORD_BITS), MAX_TUPLE_DWORDS);
  const parts = [];
  for (let dword = Math.floor(offset / DWORD_BITS); dword < end; dword++) {
    parts.push(-1 - (register.id * MAX_TUPLE_DWORDS + dword));
  }
  return parts;
}

/** A debug instruction has no effect, and a BUNDLE none of its own. */
export function effectiveOperands(instruction: Instruction): readonly Operand[] {
  return instruction.opcode.is.debug || repeatsMembers(instruction) ? [] : instruction.operands;
}

/** The operands of a BUNDLE are those of its members, and take effect where the members stand. */
export function repeatsMembers({ isBundleHeader, opcode }: Instruction): boolean {
  return isBundleHeader && opcode.name === 'BUNDLE';
}
