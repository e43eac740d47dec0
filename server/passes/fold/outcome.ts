// What a step of the pass answers.
import type { Instruction } from '../../ir/instruction';
import type { Operand } from '../../ir/operands';
import { describeLabel, isLabelled } from '../common/labels';
import type { LegalityBlocker, LegalityReason } from '../common/legality';
import type { LineOf } from '../pass';

type FoldReason =
  | LegalityReason
  | 'physical-register'
  | 'unreachable'
  | 'redefined'
  | 'divergent-loop'
  | 'exec-may-change'
  | 'unfoldable-user'
  | 'partial-read'
  | 'cannot-swap'
  | 'copy-stays'
  | 'short-carry'
  | 'sequence-part'
  | 'not-stack-access'
  | 'already-queued'
  | 'source-modifier'
  | 'other-users'
  | 'fp-exception'
  | 'float-mode'
  | 'mode-changes'
  | 'bundled'
  | 'labelled'
  | 'no-output-modifier';

export interface Blocker {
  readonly reason: FoldReason;
  readonly culprit: Operand | Instruction | undefined;
  /** A clause in lower case. It is asked for only once the attempt has been rolled back. */
  describe(lineOf: LineOf): string;
}

/** A rewrite of one instruction that is sure to succeed. */
export interface Rewrite {
  /** What is folded, in words that follow "Fold": "the clamp into V_MUL_F32_e64". */
  readonly subject: string;
  /** Why it can be, as a diagnostic says it. */
  readonly message: string;
  perform(): void;
}

export function blocker(reason: FoldReason, culprit: Blocker['culprit'], describe: Blocker['describe']): Blocker {
  return { reason, culprit, describe };
}

/** `atFault` stands in where the value alone is to blame. */
export function illegal({ reason, culprits, describe }: LegalityBlocker, atFault: Operand): Blocker {
  return { reason, culprit: culprits[0] ?? atFault, describe };
}

/** For instructions that a fold would erase, split or give another result. */
export function findLabel(...instructions: Instruction[]): Blocker | undefined {
  const labelled = instructions.find(isLabelled);
  return labelled && blocker('labelled', labelled, (lineOf) => describeLabel(labelled, lineOf(labelled)));
}

export function isRewrite(outcome: Rewrite | Blocker | undefined): outcome is Rewrite {
  return outcome !== undefined && 'perform' in outcome;
}
