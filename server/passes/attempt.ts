// What a step finds at an instruction. Spans are relative to the document.
import type { WorkingCopy } from '../ir/edit/working-copy';
import { Instruction } from '../ir/instruction';
import type { Span } from '../syntax/span';
import type { Related } from '../verify/rule';
import type { Blocker, LineOf } from './blocker';

export type Attempt = Opportunity | NearMiss;

export interface Opportunity {
  readonly kind: 'opportunity';
  /** The code of the rule that reports it. */
  readonly code: string;
  readonly span: Span;
  /** Without line numbers: it is kept while the function moves in the file. */
  readonly message: string;
  readonly related?: readonly Related[];
  /** Of the quick fix. */
  readonly title: string;
  /** Whether it does away with the instruction as it is, so that later steps have nothing to say about that. */
  readonly replaces?: boolean;
  /** Makes the change in a copy of the unchanged function. */
  apply(copy: WorkingCopy): void;
}

export interface NearMiss {
  readonly kind: 'blocked';
  readonly reason: Blocker['reason'];
  /** The part of the examined instruction that it is about. */
  readonly span: Span;
  /** The operand at fault, or the opcode of the instruction. */
  readonly culprit?: Span;
  /** Of the action that is disabled. */
  readonly title: string;
  /** One sentence in lower case: "not merged with line 14: the store on line 12 may alias it". */
  explain(lineOf: LineOf): string;
}

interface Missed extends Pick<NearMiss, 'span' | 'title'> {
  readonly parties?: readonly Instruction[];
  /** What does not happen, in the words before the colon. */
  verdict(lineOf: LineOf): string;
}

export function nearMiss(
  { reason, culprit, describe }: Blocker,
  { span, title, parties = [], verdict }: Missed,
): NearMiss {
  const atFault = culprit ?? parties[1];
  return {
    kind: 'blocked',
    reason,
    span,
    culprit: atFault instanceof Instruction ? atFault.opcodeSpan : atFault?.span,
    title,
    explain: (lineOf) => `${verdict(lineOf)}: ${describe(lineOf, parties)}`,
  };
}
