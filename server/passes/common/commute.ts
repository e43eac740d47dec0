// Exchanges an instruction's first two sources.
import type { WorkingCopy } from '../../ir/edit/working-copy';
import type { Instruction } from '../../ir/instruction';
import { copyOperand, isConstant, type Operand } from '../../ir/operands';
import { RegisterFlag } from '../../syntax/body/nodes';
import { isInlineConstant } from '../../target/amdgpu/inline-constants';
import { SourceModifier } from '../../target/amdgpu/modifiers';
import type { Subtarget } from '../../target/model';
import { fitsRegisterClass } from './legality';

export type CommuteFault =
  | 'not-commutable'
  /** The opcode with the sources reversed has no encoding on the subtarget. */
  | 'no-reversed-opcode'
  /** A vector instruction's literal, frame index or symbol has to stay in src0. */
  | 'literal-in-src0'
  /** One of the sources is not of a kind or class that the other's slot takes. */
  | 'source-misfits';

/** Outside packed math, this bit of `src0_modifiers` selects the half of the result. */
const RESULT_HALF = BigInt(SourceModifier.DestinationOpSel);

/** Why src0 and src1 cannot trade places, if they cannot. */
export function findCommuteBlocker(subtarget: Subtarget, instruction: Instruction): CommuteFault | undefined {
  const { opcode } = instruction;
  const first = instruction.operand('src0');
  const second = instruction.operand('src1');
  // DPP shuffles the lanes of src0 alone.
  if (!opcode.is.commutable || opcode.is.DPP || !first?.slot || !second?.slot) return 'not-commutable';
  const reversed = opcode.related('commuted');
  if (reversed !== undefined && !subtarget.hasEncoding(reversed)) return 'no-reversed-opcode';
  if (first.kind === 'register') {
    const fits = second.kind === 'register' ? fitsRegisterClass(subtarget, first.slot, second) : isConstant(second);
    return fits && fitsRegisterClass(subtarget, second.slot, first) ? undefined : 'source-misfits';
  }
  const { kind, valueType } = second.slot;
  const inline =
    first.kind === 'immediate' && valueType !== undefined && isInlineConstant(first.value, valueType, subtarget);
  if (opcode.is.VALU && !inline) return 'literal-in-src0';
  const movable =
    second.kind === 'register' ? isConstant(first) : first.kind === 'immediate' && second.kind === 'immediate';
  return movable && (inline || kind === 'source') ? undefined : 'source-misfits';
}

/**
 * Exchanges src0 and src1 with their modifiers, and reverses the opcode where it has a twin. Says whether it could.
 * Two register operands keep their identity and position and trade contents, each joining the end of its new list.
 */
export function commuteSources(copy: WorkingCopy, instruction: Instruction): boolean {
  if (findCommuteBlocker(copy.subtarget, instruction) !== undefined) return false;
  const first = instruction.operand('src0') as Operand;
  const second = instruction.operand('src1') as Operand;
  if (first.kind === 'register' && second.kind === 'register') {
    const { register, subReg, flags } = second;
    copy.updateOperand(second, { register: first.register, subReg: first.subReg ?? null, flags: first.flags });
    copy.updateOperand(first, { register, subReg: subReg ?? null, flags });
  } else {
    copy.setOperands(
      instruction,
      instruction.operands.with(first.index, moved(second)).with(second.index, moved(first)),
    );
  }
  const { opcode } = instruction;
  exchangeFields(copy, instruction, 'modifiers', opcode.is.opSel && !opcode.is.VOP3P ? RESULT_HALF : 0n);
  exchangeFields(copy, instruction, 'sel', 0n);
  const reversed = opcode.related('commuted');
  if (reversed !== undefined) copy.update(instruction, { opcode: reversed });
  return true;
}

function exchangeFields(copy: WorkingCopy, instruction: Instruction, suffix: string, staying: bigint): void {
  const first = instruction.operand(`src0_${suffix}`);
  const second = instruction.operand(`src1_${suffix}`);
  if (first?.kind !== 'immediate' || second?.kind !== 'immediate') return;
  const difference = (first.value ^ second.value) & ~staying;
  if (difference === 0n) return;
  copy.replaceOperand(first, first.value ^ difference);
  copy.replaceOperand(second, second.value ^ difference);
}

function moved(operand: Operand): Operand {
  if (operand.kind !== 'register') return copyOperand(operand);
  return operand.with({ flags: operand.flags & ~RegisterFlag.Renamable });
}
