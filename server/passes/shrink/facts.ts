// What several steps of the pass ask.
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { isDef, type ImmediateOperand, type Operand, type RegisterOperand } from '../../ir/operands';
import { isInlineConstant } from '../../target/amdgpu/inline-constants';
import { DWORD_BITS, DWORD_BYTES } from '../../target/amdgpu/registers';
import type { Subtarget } from '../../target/model';
import { isLiteral, isSourceSlot } from '../common/legality';

/** A 4-byte true16 instruction spends the top bit of a VGPR's number on choosing the half. */
export const TRUE16_VGPR_LIMIT = 128;

export function isAllocated(fn: MachineFunction): boolean {
  return fn.registers.length === 0 && fn.info.properties.noVRegs !== false;
}

export function isVgpr(operand: Operand | undefined): operand is RegisterOperand {
  return operand?.kind === 'register' && operand.file === 'vgpr';
}

/** A tuple has no halves to choose from, so it may start anywhere. */
export function isHighVgpr(operand: Operand): boolean {
  const register = isVgpr(operand) ? operand.physicalRegister : undefined;
  return register !== undefined && register.bits <= DWORD_BITS && register.hardwareIndex >= TRUE16_VGPR_LIMIT;
}

export function isInline32(value: bigint, subtarget: Subtarget): boolean {
  return isInlineConstant(value, 'i32', subtarget);
}

/** A 32-bit literal as a signed 16-bit field holds it, if one can. */
export function signed16(value: bigint): bigint | undefined {
  const signed = BigInt.asIntN(32, value);
  return signed === BigInt.asIntN(16, signed) ? signed : undefined;
}

/** The first of the named fields that is set. */
export function findModifier(instruction: Instruction, names: readonly string[]): Operand | undefined {
  for (const name of names) {
    const operand = instruction.operand(name);
    if (operand !== undefined && (operand.kind !== 'immediate' || operand.value !== 0n)) return operand;
  }
  return undefined;
}

/** The operand, if it is a number that its slot cannot encode inline. */
export function literalAt(subtarget: Subtarget, instruction: Instruction, name: string): ImmediateOperand | undefined {
  const operand = instruction.operand(name);
  return operand?.kind === 'immediate' && isLiteral(subtarget, operand, operand.slot) ? operand : undefined;
}

/**
 * The implicit operands beyond those that the opcode declares. As in llc they go by position, but a def is not lost
 * for being written early.
 */
export function extraOperands({ opcode, operands }: Instruction): Operand[] {
  const start = opcode.slots.length;
  const end = start + opcode.implicitDefs.length + opcode.implicitUses.length;
  return operands.filter((operand, index) => {
    if (index < start || index >= end) return index >= end;
    return (
      isDef(operand) && operand.register.name !== 'vcc' && !opcode.implicitDefs.some((own) => own === operand.register)
    );
  });
}

/** The size of an ALU or image instruction with its literal. The tables leave many of these sizes open. */
export function encodedBytes(subtarget: Subtarget, instruction: Instruction): number {
  const { opcode, operands } = instruction;
  if (opcode.image !== undefined) {
    // Each address after the first takes one byte, in whole dwords.
    const further = Math.max(0, opcode.slotIndex('srsrc') - opcode.slotIndex('vaddr0') - 1);
    const scattered = opcode.slotIndex('vaddr0') >= 0;
    return DWORD_BYTES * (2 + (scattered ? Math.ceil(further / DWORD_BYTES) : 0));
  }
  const bytes = DWORD_BYTES * (opcode.is.VOP3 ? 2 : 1);
  const literal = operands.find((operand) => isSourceSlot(operand.slot) && isLiteral(subtarget, operand, operand.slot));
  if (literal === undefined) return bytes;
  return bytes + DWORD_BYTES * (needsWideLiteral(subtarget, literal) ? 2 : 1);
}

function needsWideLiteral(subtarget: Subtarget, literal: Operand): boolean {
  if (literal.kind !== 'immediate' || !subtarget.has('64-bit-literals')) return false;
  const { value, slot } = literal;
  if (slot?.valueType === 'f64') return slot.kind === 'literal' || BigInt.asUintN(32, value) !== 0n;
  return slot?.valueType === 'i64' && value !== BigInt.asUintN(31, value);
}
