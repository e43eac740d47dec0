// What the AMDGPU rules ask about operands, as each release's verifier sees them.
import type { Instruction } from '../../ir/instruction';
import type { Operand, RegisterOperand } from '../../ir/operands';
import { isInlineConstant } from '../../target/amdgpu/inline-constants';
import type { Subtarget, ValueType } from '../../target/model';
import { perOpcode } from '../../target/per-opcode';
import type { Fix } from '../rule';
import { replaceText } from '../suggest';

/** Earlier releases changed their minds several times on which 16-bit and packed values are inline. */
const SETTLED_NARROW_CONSTANTS_SINCE = 19;
const SOURCE_NAMES = ['src0', 'src1', 'src2', 'src0X', 'vsrc1X', 'src0Y', 'vsrc1Y'];

/** The positions of an ALU opcode's sources. */
export const sourceIndices = perOpcode((opcode): readonly number[] =>
  SOURCE_NAMES.map((name) => opcode.slotIndex(name)).filter((index) => index >= 0),
);

/** Whether a source surely needs a literal: a symbol, or an immediate that is not inline. */
export function surelyNeedsLiteral(operand: Operand, subtarget: Subtarget): boolean {
  if (operand.kind === 'register') return false;
  if (operand.kind !== 'immediate') return operand.kind !== 'symbolic' || !operand.isFrameIndex;
  const { slot, value } = operand;
  if (slot?.kind === 'literal') return true;
  if (slot?.valueType === undefined || isInlineConstant(value, slot.valueType, subtarget)) return false;
  return subtarget.target.release >= SETTLED_NARROW_CONSTANTS_SINCE || !wasEverInline(value, slot.valueType, subtarget);
}

/** Whether `part` names a piece of `whole`: a sub-register of a physical one, or an index on a virtual one. */
export function isPartOf(part: RegisterOperand, whole: RegisterOperand): boolean {
  if (part.register.virtual) return part.register === whole.register && part.subReg !== undefined;
  return !whole.register.virtual && whole.register !== part.register && whole.register.contains(part.register);
}

/** The use that states `(tied-def N)` for the def at `defIndex`. */
export function useTiedTo(instruction: Instruction, defIndex: number): RegisterOperand | undefined {
  for (const operand of instruction.operands) {
    if (operand.kind === 'register' && operand.tiedDef === defIndex) return operand;
  }
  return undefined;
}

/** The fix that writes another value for an operand. */
export function changeTo(operand: Operand, text: string | number | bigint): () => Fix[] {
  return () => [replaceText(operand.span, String(text))];
}

function wasEverInline(value: bigint, type: ValueType, subtarget: Subtarget): boolean {
  if (type === 'i16' || type === 'bf16') return isInlineConstant(value, 'f16', subtarget);
  if (type !== 'v2i16' && type !== 'v2f16' && type !== 'v2bf16') return false;
  const low = BigInt.asUintN(16, value);
  return isInlineConstant(low === 0n ? BigInt.asUintN(16, value >> 16n) : low, 'f16', subtarget);
}
