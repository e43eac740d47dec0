// Patterns that move data between lanes.
import { dppControl, hasDppControl } from '../dpp';
import { bitField, bitFields, type Site } from './decoder';

/** DPP8 keeps `fi` in the code of its source operand. */
const DPP8_FETCH_INACTIVE: Readonly<Record<number, number>> = { 0xe9: 0, 0xea: 1 };
const LANE_BITS = 5;
const ALL_LANE_BITS = 0x1f;

export function decodeDppControl(value: number, { subtarget }: Site): string | undefined {
  const control = dppControl(value, subtarget);
  if (control === undefined) return undefined;
  const { name, first, argument, processors } = control;
  if (name === 'quad_perm') return `quad_perm:[${bitFields(value, 4, 2).join(',')}]`;
  const text = argument === undefined ? name : `${name}:${argument + value - first}`;
  return hasDppControl(control, subtarget) ? text : `${text}, only ${processors}`;
}

export function decodeDpp8(value: number): string {
  return `dpp8:[${bitFields(value, 8, 3).join(',')}]`;
}

export function decodeLaneGroups(value: number, { name }: Site): string {
  const group = name === 'row_mask' ? 'row' : 'bank';
  const written = [0, 1, 2, 3].filter((index) => bitField(value, index, 1) === 1);
  const which =
    written.length === 4
      ? `all ${group}s`
      : written.length === 0
        ? `no ${group}`
        : `${group}${written.length > 1 ? 's' : ''} ${written.join(', ')}`;
  return `${name}:0x${bitField(value, 0, 4).toString(16)}, writes ${which}`;
}

export function decodeFetchInactive(value: number): string {
  return `fi:${DPP8_FETCH_INACTIVE[value] ?? value & 1}`;
}

export function decodeSwizzle(value: number, { subtarget }: Site): string | undefined {
  const mode = bitField(value, 8, 8);
  if (mode < 0x80) return `swizzle(${maskedSwizzle(value)})`;
  if (mode === 0x80) return `swizzle(QUAD_PERM,${bitFields(value, 4, 2).join(',')})`;
  if (mode < 0xc0 || subtarget.generation < 9) return undefined;
  if (mode >= 0xe0) return `swizzle(FFT,${bitField(value, 0, LANE_BITS)})`;
  return `swizzle(ROTATE,${bitField(value, 10, 1)},${bitField(value, 5, LANE_BITS)})`;
}

/** Each lane reads the one numbered `((lane & and) | or) ^ xor`. */
function maskedSwizzle(value: number): string {
  const [and = 0, or = 0, xor = 0] = bitFields(value, 3, LANE_BITS);
  const groupSize = ALL_LANE_BITS - and + 1;
  if (and === ALL_LANE_BITS && or === 0 && isPowerOfTwo(xor)) return `SWAP,${xor}`;
  if (and === ALL_LANE_BITS && or === 0 && xor > 0 && isPowerOfTwo(xor + 1)) return `REVERSE,${xor + 1}`;
  if (groupSize > 1 && isPowerOfTwo(groupSize) && or < groupSize && xor === 0) return `BROADCAST,${groupSize},${or}`;
  const fromZero = bitFields(or ^ xor, LANE_BITS, 1);
  const fromOne = bitFields((and | or) ^ xor, LANE_BITS, 1);
  const letters = fromZero.map((bit, index) => (bit === fromOne[index] ? String(bit) : bit === 0 ? 'p' : 'i'));
  return `BITMASK_PERM,"${letters.reverse().join('')}"`;
}

function isPowerOfTwo(value: number): boolean {
  return Number.isInteger(Math.log2(value));
}
