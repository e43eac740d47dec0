import type { Opcode, Subtarget } from '../../model';

/** Where an immediate stands. */
export interface Site {
  readonly opcode: Opcode;
  readonly slotIndex: number;
  /** The operand's name; empty if it has none. */
  readonly name: string;
  readonly subtarget: Subtarget;
}

/** `value` fits 32 bits, signed or unsigned. */
export type Decoder = (value: number, site: Site) => string | undefined;

export function bitField(value: number, shift: number, width: number): number {
  return (value >>> shift) & ((1 << width) - 1);
}

/** `count` fields of one width, from bit 0 up. */
export function bitFields(value: number, count: number, width: number): number[] {
  return Array.from({ length: count }, (_, index) => bitField(value, index * width, width));
}

/** The names of the bits that are set, and then any bits without a name. */
export function flagNames(value: number, flags: Readonly<Record<string, number>>): string[] {
  const set = Object.entries(flags).filter(([, bit]) => (value & bit) !== 0);
  const rest = set.reduce((bits, [, bit]) => bits & ~bit, value) >>> 0;
  return set.map(([name]) => name).concat(rest === 0 ? [] : [`unknown bits 0x${rest.toString(16)}`]);
}
