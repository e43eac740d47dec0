// What a processor cannot read in an operand, though the operand's class and type allow it.
import type { Opcode, Subtarget, ValueType } from '../model';
import { isInlineConstant, isInlineInteger } from './inline-constants';

export const FLAT_SCRATCH_BASE_HI = 'src_flat_scratch_base_hi';

const WIDE_BIT_COMPARE = /^S_BITCMP[01]_B64$/;

/** Whether the operand at `index` is `src1` of a DPP opcode, on a processor that takes only a VGPR there. */
export function isVgprOnlyDppSource(opcode: Opcode, index: number, subtarget: Subtarget): boolean {
  return opcode.is.DPP && opcode.slots[index]?.name === 'src1' && !subtarget.has('dpp-src1-sgpr');
}

/** `resultBits` is the size of the whole register in `sdst`, even if only a part of it is written. */
export function refusesFlatScratchBaseHi(
  opcode: Opcode,
  resultBits: number | undefined,
  subtarget: Subtarget,
): boolean {
  if (!opcode.is.SALU || !subtarget.has('gfx1250-insts')) return false;
  return resultBits === 64 || WIDE_BIT_COMPARE.test(opcode.canonical);
}

/** gfx1250 supplies an inline bf16 float as the f32 of that value, so its bits arrive in the upper half. */
export function isInlineInUpperHalf(value: bigint, type: ValueType | undefined, subtarget: Subtarget): boolean {
  if ((type !== 'bf16' && type !== 'v2bf16') || !subtarget.has('gfx1250-insts')) return false;
  return isInlineConstant(value, type, subtarget) && !isInlineInteger(BigInt.asIntN(16, value));
}
