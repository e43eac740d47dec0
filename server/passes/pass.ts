import type { WorkingCopy } from '../ir/edit/working-copy';
import type { MachineFunction } from '../ir/function';
import type { Instruction } from '../ir/instruction';
import type { Steps } from '../ir/steps';
import type { Span } from '../syntax/span';
import type { Related } from '../verify/rule';

/** One of llc's AMDGPU passes. It is given only functions without errors. Spans are relative to the document. */
export interface Pass {
  /** llc's name for it. */
  readonly name: string;
  /** Rewrites the whole function, in llc's order. */
  run(copy: WorkingCopy): void;
}

/** A pass whose rewrites also stand alone, as hints and quick fixes. */
export interface SteppedPass extends Pass {
  /** Finds what to point out, each as if it were the only change. It pauses only while the copy is unchanged. */
  survey(copy: WorkingCopy): Steps<Sighting[]>;
  /**
   * What the pass could do at one instruction, and why it does not do the rest. It includes every opportunity that
   * `survey` places on this instruction, and those that the instruction takes part in.
   */
  examine(copy: WorkingCopy, instruction: Instruction): Attempt[];
}

export type Attempt = Opportunity | NearMiss;

/** As much of an opportunity as its diagnostic shows. A long function has thousands. */
export interface Sighting {
  /** The code of the rule that reports it. */
  readonly code: string;
  readonly span: Span;
  /** Without line numbers: it is kept while the function moves in the file. */
  readonly message: string;
  readonly related?: readonly Related[];
}

export interface Opportunity extends Sighting {
  readonly kind: 'opportunity';
  /** Of the quick fix. */
  readonly title: string;
  /** Makes the change in a copy of the unchanged function. */
  apply(copy: WorkingCopy): void;
}

/** The 1-based line of an instruction or an operand. */
export type LineOf = (place: { readonly span: Span }) => number;

export interface NearMiss {
  readonly kind: 'blocked';
  /** A stable kebab-case name, such as `constant-bus`. */
  readonly reason: string;
  /** The part of the examined instruction that it is about. */
  readonly span: Span;
  /** The instruction or operand at fault. */
  readonly culprit?: Span;
  /** Of the action that is disabled. */
  readonly title: string;
  /** One sentence in lower case: "not merged with line 14: the store on line 12 may alias it". */
  explain(lineOf: LineOf): string;
}

/** llc's passes leave such a function alone. */
export function isOptnone(fn: MachineFunction): boolean {
  return fn.context.irFunction?.attributes.has('optnone') === true;
}
