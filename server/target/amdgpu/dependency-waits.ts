// The operand of `S_WAITCNT_DEPCTR`. A field of zero waits for all that it counts, one of all ones for nothing.
import type { Subtarget } from '../model';

/** In the order in which llc prints them. */
const FIELD_BITS = {
  hold_cnt: 0x80,
  sa_sdst: 0x1,
  va_vdst: 0xf000,
  va_sdst: 0xe00,
  va_ssrc: 0x100,
  va_vcc: 0x2,
  vm_vsrc: 0x1c,
} as const;

export type DependencyField = keyof typeof FIELD_BITS;

export function dependencyFields(subtarget: Subtarget): DependencyField[] {
  const hasHoldCount = subtarget.generation >= 11 || subtarget.has('gfx10_b-encoding');
  return (Object.keys(FIELD_BITS) as DependencyField[]).filter((field) => hasHoldCount || field !== 'hold_cnt');
}

export function fieldBits(fields: readonly DependencyField[]): number {
  return fields.reduce((bits, field) => bits | FIELD_BITS[field], 0);
}

export function fieldValue(operand: number, field: DependencyField): number {
  const bits = FIELD_BITS[field];
  return (operand & bits) / (bits & -bits);
}

/** The operand that waits for these fields and no others. */
export function encodeWait(subtarget: Subtarget, fields: readonly DependencyField[]): number {
  return fieldBits(dependencyFields(subtarget)) & ~fieldBits(fields);
}
