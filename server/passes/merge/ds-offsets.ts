import { ST64_STRIDE } from '../../analysis/memory/opcodes';

/** How a read2 or write2 reaches two places. All numbers count elements. */
export interface DsOffsets {
  readonly st64: boolean;
  /** What must be added to the address first. */
  readonly shift: number;
  readonly offset0: number;
  readonly offset1: number;
}

/** Each of the two offsets has eight bits. */
const MAX_OFFSET = 255;

/** Takes two different element offsets in ascending order. Nothing if they are too far apart. */
export function encodeDsOffsets(low: number, high: number): DsOffsets | undefined {
  const form = (stride: number, shift: number): DsOffsets => ({
    st64: stride === ST64_STRIDE,
    shift,
    offset0: (low - shift) / stride,
    offset1: (high - shift) / stride,
  });
  const strided = (high - low) % ST64_STRIDE === 0;
  const st64Range = MAX_OFFSET * ST64_STRIDE;
  if (strided && low % ST64_STRIDE === 0 && high <= st64Range) return form(ST64_STRIDE, 0);
  if (high <= MAX_OFFSET) return form(1, 0);
  if (strided && high - low <= st64Range)
    return form(ST64_STRIDE, roundest(high - st64Range, low) | (low % ST64_STRIDE));
  return high - low <= MAX_OFFSET ? form(1, roundest(high - MAX_OFFSET, low)) : undefined;
}

/** The number in the range with the most trailing zero bits, which other pairs are the likeliest to share. */
function roundest(from: number, to: number): number {
  let value = to;
  while (value > 0 && (value & (value - 1)) >= from) value &= value - 1;
  return value;
}
