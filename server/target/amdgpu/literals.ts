// What older releases refuse among an instruction's constants. A rewrite must keep within the file's own release.
import type { Subtarget, Target, ValueType } from '../model';
import { isInlineConstant, isInlineInteger } from './inline-constants';

const NEGATIVE_PACKED_CONSTANTS_SINCE = 9;
const ZERO_STACK_OFFSET_ONLY_SINCE = 12;
const SHARED_LITERALS_SINCE = 15;
const WIDE_PACKED_CONSTANTS_SINCE = 18;
const FREE_FRAME_INDICES_SINCE = 20;

/** Whether the value is inline both on the hardware and in the release's eyes. */
export function isAcceptedInline(value: bigint, type: ValueType, subtarget: Subtarget): boolean {
  const { release } = subtarget.target;
  if (release >= WIDE_PACKED_CONSTANTS_SINCE || (type !== 'v2i16' && type !== 'v2f16')) {
    return isInlineConstant(value, type, subtarget);
  }
  if (value < 0n) return release >= NEGATIVE_PACKED_CONSTANTS_SINCE && isInlineInteger(value);
  return value <= 0xffffn && isInlineConstant(value, type, subtarget);
}

/** Whether two operands may hold the same literal. */
export function sharesLiterals(target: Target): boolean {
  return target.release >= SHARED_LITERALS_SINCE;
}

/** Whether the verifier takes a frame index where it would refuse a literal. */
export function hasFreeFrameIndices(target: Target): boolean {
  return target.release >= FREE_FRAME_INDICES_SINCE;
}

/** Whether a buffer access to a frame index names the stack pointer in `soffset`. */
export function offsetsFramesByStackPointer(target: Target): boolean {
  return target.release < ZERO_STACK_OFFSET_ONLY_SINCE;
}
