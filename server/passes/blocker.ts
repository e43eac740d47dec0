import type { Instruction } from '../ir/instruction';
import type { Operand } from '../ir/operands';
import type { Span } from '../syntax/span';

/** The 1-based line of an instruction or an operand. */
export type LineOf = (place: { readonly span: Span }) => number;

/** Why a step of any pass does not apply. It is cheap to make, and put into words only when somebody asks. */
export interface Blocker {
  readonly kind: 'blocked';
  /** A stable kebab-case name, such as `constant-bus`, which the pass's page lists. */
  readonly reason: string;
  readonly culprit: Operand | Instruction | undefined;
  /**
   * A clause in lower case, asked for once the attempt has been rolled back. `parties` are the instructions that the
   * rewrite would have joined, the one that the reader looks at first.
   */
  describe(lineOf: LineOf, parties: readonly Instruction[]): string;
}

export function blocker(reason: string, culprit: Blocker['culprit'], describe: Blocker['describe']): Blocker {
  return { kind: 'blocked', reason, culprit, describe };
}

export function isBlocker(outcome: object | undefined): outcome is Blocker {
  return outcome !== undefined && 'reason' in outcome;
}
