import type { Instruction } from '../../ir/instruction';
import type { Operand } from '../../ir/operands';
import type { ShrinkReason } from './reasons';

/** What a step did with an instruction; nothing if it had no business there. A blocked step may leave traces. */
export type Outcome = Shrunk | Blocker<ShrinkReason> | undefined;

interface Shrunk {
  readonly kind: 'shrunk';
  readonly result: Instruction;
  /** A move that went because its constant is now an operand of the result. */
  readonly erasedMove?: Instruction;
}

/** It holds no text: a sentence is made from it only when someone asks, after the step has been undone. */
export interface Blocker<Reason extends string> {
  readonly kind: 'blocked';
  readonly reason: Reason;
  /** The operand at fault, or the instruction where no one operand is. */
  readonly culprit: Operand | Instruction;
}

export function shrunk(result: Instruction, erasedMove?: Instruction): Shrunk {
  return { kind: 'shrunk', result, erasedMove };
}

export function blocked<Reason extends string>(reason: Reason, culprit: Operand | Instruction): Blocker<Reason> {
  return { kind: 'blocked', reason, culprit };
}
