// The 4-byte form of a VOP3 instruction.
import type { WorkingCopy } from '../../ir/edit/working-copy';
import type { Instruction } from '../../ir/instruction';
import type { Operand } from '../../ir/operands';
import { RegisterFlag } from '../../syntax/body/nodes';
import type { Opcode, OperandSlot, Subtarget } from '../../target/model';

const MASK_USE_FLAGS = RegisterFlag.Killed | RegisterFlag.Undef;

/** The VOP1, VOP2 or VOPC twin of a VOP3 opcode, if the subtarget can encode it. */
export function e32Opcode(opcode: Opcode, subtarget: Subtarget): Opcode | undefined {
  // gfx90a kept only the long form of this one.
  if (opcode.canonical === 'V_MUL_LEGACY_F32_e64' && subtarget.has('gfx90a-insts')) return undefined;
  const short = opcode.related('e32');
  return short !== undefined && subtarget.hasEncoding(short) ? short : undefined;
}

/**
 * Makes `instruction` anew with the opcode `short`, in no block yet. Modifiers and extra implicit operands are left
 * out, and lane masks become the implicit `$vcc`: the caller answers for all three.
 */
export function buildE32(copy: WorkingCopy, instruction: Instruction, short: Opcode): Instruction {
  const { opcode, operands } = instruction;
  const mask = short.slotIndex('src2') < 0 ? instruction.register('src2') : undefined;
  const explicit: Operand[] = operands.slice(0, short.defCount);
  for (const operand of operands.slice(opcode.defCount, instruction.explicitCount)) {
    if (operand !== mask && holdsValue(operand.slot)) explicit.push(operand);
  }
  const made = copy.create(short, explicit, { flags: instruction.flags, notes: instruction.notes });
  for (const operand of made.operands.slice(made.explicitCount)) {
    if (mask !== undefined && operand.kind === 'register' && !operand.isDef && operand.register.name === 'vcc') {
      operand.flags |= mask.flags & MASK_USE_FLAGS;
    }
  }
  return made;
}

function holdsValue(slot: OperandSlot | undefined): boolean {
  const kind = slot?.kind;
  return kind === 'register' || kind === 'source' || kind === 'inline' || kind === 'accumulator';
}
