import type { Subtarget, ValueType } from '../model';

export type FloatFormat = 'f16' | 'bf16' | 'f32' | 'f64';

const MIN_INLINE_INTEGER = -16n;
const MAX_INLINE_INTEGER = 64n;
/** No inline float has smaller bits, and most constants do. */
const LEAST_FLOAT = 0x3000n;

/** The bits of 0.5, 1, 2 and 4, which are inline with either sign, and of 1/2π, which is inline from gfx8. */
const FLOATS: Readonly<Record<FloatFormat, { sign: bigint; powers: readonly bigint[]; inverseTwoPi: bigint }>> = {
  f16: { sign: 0x8000n, powers: [0x3800n, 0x3c00n, 0x4000n, 0x4400n], inverseTwoPi: 0x3118n },
  bf16: { sign: 0x8000n, powers: [0x3f00n, 0x3f80n, 0x4000n, 0x4080n], inverseTwoPi: 0x3e22n },
  f32: { sign: 1n << 31n, powers: [0x3f000000n, 0x3f800000n, 0x40000000n, 0x40800000n], inverseTwoPi: 0x3e22f983n },
  f64: {
    sign: 1n << 63n,
    powers: [0x3fe0000000000000n, 0x3ff0000000000000n, 0x4000000000000000n, 0x4010000000000000n],
    inverseTwoPi: 0x3fc45f306dc9c882n,
  },
};

export function isInlineInteger(value: bigint): boolean {
  return value >= MIN_INLINE_INTEGER && value <= MAX_INLINE_INTEGER;
}

/** Whether an operand of this type encodes `value` without a literal. */
export function isInlineConstant(value: bigint, type: ValueType, subtarget: Subtarget): boolean {
  switch (type) {
    case 'i32':
    case 'f32':
    case 'v2i32':
    case 'v2f32':
    case 'v2i16':
    case 'barrierId':
      return isInline(value, 32, 'f32', subtarget);
    case 'i64':
    case 'f64':
      return isInline(value, 64, 'f64', subtarget);
    case 'av64':
      // The move is split into one for each half.
      return isInline(value, 32, 'f32', subtarget) && isInline(value >> 32n, 32, 'f32', subtarget);
    case 'i16':
      return isInlineInteger(value);
    case 'f16':
    case 'bf16':
      return (
        value >= -0x8000n && value <= 0xffffn && subtarget.has('16-bit-insts') && isInline(value, 16, type, subtarget)
      );
    case 'v2f16':
    case 'v2f16Splat':
      return isInline(value, 32, 'f16', subtarget);
    case 'v2bf16':
      return isInline(value, 32, 'bf16', subtarget);
    case 'v2f16NoInline':
      return false;
  }
}

function isInline(value: bigint, width: number, format: FloatFormat, subtarget: Subtarget): boolean {
  if (value >= 0n && value < LEAST_FLOAT) return value <= MAX_INLINE_INTEGER;
  if (isInlineInteger(value) || isInlineInteger(BigInt.asIntN(width, value))) return true;
  const bits = BigInt.asUintN(width, value);
  const { sign, powers, inverseTwoPi } = FLOATS[format];
  return powers.includes(bits & ~sign) || (bits === inverseTwoPi && subtarget.has('inv-2pi-inline-imm'));
}
