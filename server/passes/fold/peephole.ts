// Makes a step of a function that finds the rewrite of one instruction.
import type { Instruction } from '../../ir/instruction';
import type { Operand } from '../../ir/operands';
import { NONE } from '../../syntax/lists';
import type { Span } from '../../syntax/span';
import type { Opcode } from '../../target/model';
import { nearMiss, type NearMiss, type Opportunity } from '../attempt';
import { isBlocker, type Blocker } from '../blocker';
import type { Step } from '../stepped-pass';
import { Folder } from './folder';

/** A rewrite that is sure to succeed. */
export interface Rewrite {
  /** What is folded, in words that follow "Fold": "the clamp into V_MUL_F32_e64". */
  readonly subject: string;
  /** Why it can be, as a diagnostic says it. */
  readonly message: string;
  perform(): void;
}

interface Peephole {
  appliesTo(opcode: Opcode): boolean;
  /** All its guards come first; only `perform` changes the function. */
  find(folder: Folder, instruction: Instruction): Rewrite | Blocker | undefined;
  /** When llc tries it, if not on reaching the instruction and as the last thing there. */
  readonly turn?: 'before the others' | 'as a move is folded';
  /** It changes only register classes, which is too little to point out unasked. */
  readonly isMinor?: boolean;
}

export function peephole(definition: Peephole): Step<Folder> {
  const { appliesTo, find, turn, isMinor } = definition;
  const run = (folder: Folder, instruction: Instruction): boolean =>
    instruction.bundle === undefined && perform(find(folder, instruction)) && turn === undefined;
  return {
    appliesTo,
    run: turn === 'as a move is folded' ? undefined : run,
    attempt(folder, instruction) {
      const isSought = isMinor !== true || folder.purpose === 'examine';
      if (!isSought || instruction.bundle !== undefined || !folder.facts.isScanned(instruction.block)) return NONE;
      const outcome = find(folder, instruction);
      if (outcome === undefined) return NONE;
      if (!isBlocker(outcome)) return [opportunityOf(definition, instruction, outcome)];
      return [missedFold(outcome, instruction.opcodeSpan, instruction.opcode.name, 'its input')];
    },
  };
}

/** Says whether there was a rewrite to make. */
export function perform(outcome: Rewrite | Blocker | undefined): boolean {
  if (outcome === undefined || isBlocker(outcome)) return false;
  outcome.perform();
  return true;
}

export function missedFold(refusal: Blocker, span: Span, subject: string, into: string): NearMiss {
  const verdict = (): string => `${subject} is not folded into ${into}`;
  return nearMiss(refusal, { span, title: `Fold ${subject} into ${into}`, verdict });
}

/** `atFault` stands in where the value alone is to blame. */
export function blaming(obstacle: Blocker, atFault: Operand): Blocker {
  return obstacle.culprit === undefined ? { ...obstacle, culprit: atFault } : obstacle;
}

/** A rewrite belongs to the copy in which it was found, so it is found again in the one to change. */
function opportunityOf({ find, isMinor }: Peephole, instruction: Instruction, rewrite: Rewrite): Opportunity {
  return {
    kind: 'opportunity',
    code: 'missed-fold',
    span: instruction.opcodeSpan,
    message: rewrite.message,
    title: `Fold ${rewrite.subject}`,
    replaces: isMinor !== true,
    apply: (copy) => Folder.fix(copy, instruction, (folder) => perform(find(folder, instruction))),
  };
}
