// Names the values that fill a register file at its peak.
import type { Instruction } from '../ir/instruction';
import { isDef } from '../ir/operands';
import type { Steps } from '../ir/steps';
import type { Register } from '../ir/virtual-register';
import type { PhysicalRegister } from '../target/model';
import type { PressureFile } from './dwords';
import type { FunctionPressure } from './pressure';
import { definitionsBefore } from './reaching-definitions';

export interface LiveValue {
  /** A physical one is as its definition names it. */
  readonly register: Register;
  /** How much of it is live. */
  readonly dwords: number;
  /** Where it is defined or comes into the function; the peak itself if the text does not tell. */
  readonly offset: number;
}

/** Largest first, and equal ones in the order of the text. Their dwords add up to the peak. */
export function* valuesAtPeak(pressure: FunctionPressure, file: PressureFile): Steps<LiveValue[]> {
  const peak = pressure.peaks[file].instruction;
  if (peak === undefined) return [];
  const { registers, isAfter } = yield* pressure.liveAtPeak(file);
  const values = new Map<object, LiveValue>();
  for (const register of registers) {
    const { identity, ...origin } = register.virtual
      ? {
          identity: register,
          register,
          offset: firstOffset(
            register.defs.toArray().map(({ parent }) => parent),
            peak,
          ),
        }
      : physicalOrigin(register, peak, isAfter);
    values.set(identity, { ...origin, dwords: (values.get(identity)?.dwords ?? 0) + 1 });
    if (!register.virtual) yield;
  }
  return [...values.values()].sort((a, b) => b.dwords - a.dwords || a.offset - b.offset);
}

function firstOffset(instructions: readonly Instruction[], fallback: Instruction): number {
  return instructions.reduce(
    (first, { offset }) => Math.min(first, offset),
    instructions[0]?.offset ?? fallback.offset,
  );
}

/** Registers that one operand wrote are one value. */
function physicalOrigin(
  dword: PhysicalRegister,
  peak: Instruction,
  isAfter: boolean,
): Omit<LiveValue, 'dwords'> & { readonly identity: object } {
  const { defs, liveIns } = definitionsBefore(dword, peak.block, isAfter ? peak : peak.previous);
  const earlier = defs.filter(({ parent }) => parent.id <= peak.id);
  const nearest = (earlier.at(-1) ?? defs[0])?.parent;
  // An implicit def of a whole tuple only keeps it live; the explicit one says what was written.
  const def = defs.find(({ parent }) => parent === nearest);
  const [liveIn] = liveIns;
  if (isDef(def)) return { identity: def, register: def.register, offset: def.parent.offset };
  if (liveIn !== undefined) return { identity: liveIn, register: liveIn.register, offset: liveIn.span.start };
  return { identity: dword, register: dword, offset: (nearest ?? peak).offset };
}
