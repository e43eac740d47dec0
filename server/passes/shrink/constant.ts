// An instruction that has just become short has room for a literal, so it takes in the constant that it reads.
import type { WorkingCopy } from '../../ir/edit/working-copy';
import type { Instruction } from '../../ir/instruction';
import { immediate, isConstant, isDef, type Operand, type RegisterOperand } from '../../ir/operands';
import { commuteSources } from '../common/commute';
import { isLabelled } from '../common/labels';
import { findOperandBlocker } from '../common/legality';

/** Folds at most one constant, into src0. Returns the move that set it, if that is left unused and erased. */
export function foldConstant(copy: WorkingCopy, instruction: Instruction): Instruction | undefined {
  let move = foldIntoSrc0(copy, instruction);
  if (move === undefined && constantOf(instruction.register('src1')) !== undefined) {
    const checkpoint = copy.checkpoint();
    if (commuteSources(copy, instruction)) move = foldIntoSrc0(copy, instruction);
    if (move === undefined) copy.rollback(checkpoint);
  }
  if (move === undefined || copy.fn.isSnippet || !isDispensable(move)) return undefined;
  copy.erase(move);
  return move;
}

function foldIntoSrc0(copy: WorkingCopy, instruction: Instruction): Instruction | undefined {
  const use = instruction.register('src0');
  const value = constantOf(use);
  if (!use || !value || findOperandBlocker(copy.subtarget, instruction, use.index, value)) return undefined;
  copy.replaceOperand(use, value);
  return use.virtualRegister?.definition;
}

/** The constant in the part of a register that `use` reads, if one move is all that defines the register. */
function constantOf(use: RegisterOperand | undefined): Operand | undefined {
  const move = use?.virtualRegister?.definition;
  if (use === undefined || !move?.opcode.is.moveImmediate || move.opcode.is.SDWA || move.opcode.is.DPP)
    return undefined;
  const result = move.register(0);
  const value = move.operand(1);
  if (result?.register !== use.register || value === undefined || value.slot?.kind === 'modifiers') return undefined;
  if (use.subReg === result.subReg) return isConstant(value) ? value : undefined;
  if (value.kind !== 'immediate') return undefined;
  if (use.subReg === undefined || result.subReg !== undefined || use.subReg.offset < 0) return undefined;

  // llc takes the whole value whichever part is read, which is right only if it ends in that part.
  const { offset, bits } = use.subReg;
  const part = BigInt.asIntN(bits, value.value >> BigInt(offset));
  return BigInt.asIntN(bits, value.value) === part ? value : immediate(part);
}

function isDispensable(move: Instruction): boolean {
  if (move.isBundled || isLabelled(move)) return false;
  return move.operands.every((operand) => !isDef(operand) || operand.virtualRegister?.uses.count === 0);
}
