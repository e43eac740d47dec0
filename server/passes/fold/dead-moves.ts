// Moves that nothing reads, and writes of `$m0` that change nothing.
import { findWrite } from '../../ir/effects';
import type { Instruction } from '../../ir/instruction';
import { sameValue } from '../../ir/operands';
import { SLICE, type Steps } from '../../ir/steps';
import { RegisterFlag } from '../../syntax/body/nodes';
import { specialRegister } from '../../target/amdgpu/registers';
import { isLabelled } from '../common/labels';
import { definesMore } from './constants';
import type { Folder } from './folder';
import { isSequence, movedValue, producerOf, soleResult } from './moves';

/** Whether a move or a sequence can go. A snippet's uses may be elsewhere. */
export function isUnused({ copy }: Folder, instruction: Instruction): boolean {
  return soleResult(instruction)?.uses.count === 0 && !copy.fn.isSnippet && isErasable(instruction);
}

function isErasable(instruction: Instruction): boolean {
  return !definesMore(instruction) && !isLabelled(instruction);
}

/** Erases a move if it is unused, then the moves and at last the sequence that fed only it. */
export function eraseIfUnused(folder: Folder, first: Instruction): void {
  let next: Instruction | undefined = first;
  while (next?.inBlock === true && isUnused(folder, next)) {
    const value = movedValue(next);
    if (value === undefined && (!isSequence(next) || next.isBundled)) return;
    folder.copy.erase(next);
    next = value?.kind === 'register' ? producerOf(value.register) : undefined;
  }
}

/** From each write of `$m0` that changes nothing to the earlier one that it repeats. */
export function* repeatedM0Writes(folder: Folder): Steps<Map<Instruction, Instruction>> {
  const repeats = new Map<Instruction, Instruction>();
  let work = 0;
  for (const block of new Set(folder.copy.fn.instructions.filter(writesM0).map((writer) => writer.block))) {
    const tracker = new M0Tracker(folder);
    for (let instruction = block.first; instruction !== undefined; instruction = instruction.next) {
      const repeated = tracker.next(instruction);
      if (repeated !== undefined) repeats.set(instruction, repeated);
      if (++work % SLICE === 0) yield;
    }
  }
  return repeats;
}

function writesM0({ operands }: Instruction): boolean {
  const result = operands[0];
  return result?.kind === 'register' && result.physicalRegister?.name === 'm0';
}

/** Follows `$m0` down one block. */
export class M0Tracker {
  private lastWrite: Instruction | undefined;

  constructor(private readonly folder: Folder) {}

  /** Takes the block's instructions in order. Gives the earlier write that this one only repeats. */
  next(instruction: Instruction): Instruction | undefined {
    const { target } = this.folder;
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
