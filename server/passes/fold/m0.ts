// Which writes of `$m0` change nothing.
import { findWrite } from '../../ir/effects';
import type { Instruction } from '../../ir/instruction';
import { sameValue } from '../../ir/operands';
import { perFunction } from '../../ir/per-function';
import { RegisterFlag } from '../../syntax/body/nodes';
import { specialRegister } from '../../target/amdgpu/registers';
import { isErasable, movedValue } from './moves';

/** From each such write to the earlier one that it repeats. */
export const repeatedM0Writes = perFunction((fn) => {
  const repeats = new Map<Instruction, Instruction>();
  const tracker = new M0Tracker();
  for (const instruction of fn.instructions) {
    const repeated = tracker.next(instruction);
    if (repeated !== undefined) repeats.set(instruction, repeated);
  }
  return repeats;
});

export function writesM0({ operands }: Instruction): boolean {
  const result = operands[0];
  return result?.kind === 'register' && result.physicalRegister?.name === 'm0';
}

/** Follows `$m0` down each block. */
export class M0Tracker {
  private lastWrite: Instruction | undefined;

  /** Takes instructions in order. Gives the earlier write that this one only repeats. */
  next(instruction: Instruction): Instruction | undefined {
    const { block } = instruction;
    const { target } = block.fn;
    if (this.lastWrite?.block !== block) this.lastWrite = undefined;
    const value = writesM0(instruction) && movedValue(instruction);
    if (!value) {
      if (this.lastWrite && findWrite(instruction, specialRegister(target, 'm0'), target)) this.lastWrite = undefined;
      return undefined;
    }
    const held = this.lastWrite && movedValue(this.lastWrite);
    if (held !== undefined && sameValue(held, value) && isErasable(instruction)) return this.lastWrite;
    const isFixed =
      value.kind !== 'register' ||
      (value.register.virtual && value.register.defs.count <= 1 && !value.has(RegisterFlag.Undef));
    this.lastWrite = isFixed ? instruction : undefined;
    return undefined;
  }
}
