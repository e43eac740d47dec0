// The operand of `S_WAITCNT_DEPCTR`. A field of zero waits for all that it counts, one of all ones for nothing.
import type { Instruction } from '../../ir/instruction';
import type { Subtarget } from '../../target/model';

const FIELD_BITS = { sa_sdst: 0x1, va_vcc: 0x2, vm_vsrc: 0x1c, va_ssrc: 0x100, va_sdst: 0xe00, va_vdst: 0xf000 };
const HOLD_COUNT_BIT = 0x80;

export type DependencyField = keyof typeof FIELD_BITS;

export function fieldBits(fields: readonly DependencyField[]): number {
  return fields.reduce((bits, field) => bits | FIELD_BITS[field], 0);
}

/** The operand that waits for these fields and no others. */
export function encodeWait(subtarget: Subtarget, fields: readonly DependencyField[]): number {
  const hasHoldCount = subtarget.generation >= 11 || subtarget.has('gfx10_b-encoding');
  const all = fieldBits(Object.keys(FIELD_BITS) as DependencyField[]) | (hasHoldCount ? HOLD_COUNT_BIT : 0);
  return all & ~fieldBits(fields);
}

/** Nothing for any other instruction. */
export function dependencyWait(instruction: Instruction | undefined): number | undefined {
  return instruction?.opcode.canonical === 'S_WAITCNT_DEPCTR' ? Number(instruction.immediate(0) ?? -1) : undefined;
}

export function waitsFor(instruction: Instruction | undefined, field: DependencyField): boolean {
  return ((dependencyWait(instruction) ?? -1) & FIELD_BITS[field]) === 0;
}
