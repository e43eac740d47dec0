// A move of a literal becomes an instruction that computes it from a constant that needs no room of its own.
import type { WorkingCopy } from '../../ir/edit/working-copy';
import type { Instruction } from '../../ir/instruction';
import { isAllocated, isInline32, literalAt, signed16 } from './facts';
import { blocked } from './reasons';
import { rewriteLiteral, shrinker, type Outcome } from './shrinker';

/** These two answer to llc's `canModifyToInlineImmOp32`, the second also to `isKImmOperand`. */
export const shrinkVectorMove = shrinker(({ canonical }) => canonical === 'V_MOV_B32_e32', vectorMove);
export const shrinkScalarMove = shrinker(({ canonical }) => canonical === 'S_MOV_B32', scalarMove);

function vectorMove(copy: WorkingCopy, move: Instruction): Outcome {
  const { subtarget } = copy;
  const literal = literalAt(subtarget, move, 'src0');
  if (literal === undefined) return undefined;
  const complement = BigInt.asIntN(32, ~literal.value);
  const inverts = isInline32(complement, subtarget);
  const value = inverts ? complement : reverseBits(literal.value);
  if (!isInline32(value, subtarget)) return blocked('no-shorter-move', literal);
  if (!isAllocated(copy.fn)) return blocked('before-allocation', move);
  return rewriteLiteral(copy, literal, inverts ? 'V_NOT_B32_e32' : 'V_BFREV_B32_e32', value);
}

function scalarMove(copy: WorkingCopy, move: Instruction): Outcome {
  const { subtarget } = copy;
  const literal = literalAt(subtarget, move, 'src0');
  const result = move.register(0);
  if (literal === undefined || result === undefined) return undefined;
  const short = signed16(literal.value);
  const value = short ?? reverseBits(literal.value);
  if (short === undefined && !isInline32(value, subtarget)) return blocked('no-shorter-move', literal);
  if (result.register.virtual) return blocked('virtual-result', result);
  return rewriteLiteral(copy, literal, short === undefined ? 'S_BREV_B32' : 'S_MOVK_I32', value);
}

function reverseBits(value: bigint): bigint {
  const bits = Number(BigInt.asIntN(32, value));
  let reversed = 0;
  for (let bit = 0; bit < 32; bit++) reversed = (reversed << 1) | ((bits >>> bit) & 1);
  return BigInt(reversed);
}
