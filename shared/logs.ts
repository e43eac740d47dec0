// What the server tells of a log. Functions and dumps are named by their positions in it, and lines count from 0.
import type { RegisterFile } from './requests';
import type { TargetOptions } from './settings';

/** Every log with a dump has a dump's first line, or the banner of a diff that has none. */
export const SIGN_OF_A_LOG = /# Machine code for function |^\*\*\* IR Dump After \S+ on /m;
export const NO_DUMPS = 'this file holds no dump of machine code; llc writes them with -print-after-all';

export interface PipelineEntry {
  /** The function's. */
  readonly name: string;
  readonly dumps: readonly DumpEntry[];
}

export interface DumpEntry {
  readonly index: number;
  /** Of its banner. */
  readonly line: number;
  /** Such as `si-fold-operands` or `before greedy`. */
  readonly label: string;
  /** Such as "SI Fold Operands". */
  readonly passName?: string;
  /** Whether it differs from the same function's dump before. */
  readonly changed: boolean;
  readonly isCut: boolean;
}

export interface DumpFigures {
  readonly dump: number;
  readonly instructions: number;
  /** Of instructions. Absent where the log does not show all that was there before the pass. */
  readonly counts?: Readonly<Record<'added' | 'removed' | 'changed', number>>;
  /** Absent for a target other than AMDGPU. */
  readonly peaks?: Readonly<Record<RegisterFile, number>>;
}

export interface FirstFault {
  readonly dump: number;
  readonly line: number;
  readonly message: string;
}

/** Both texts are free of slot indexes and addresses. */
export interface DumpTexts {
  readonly text: string;
  /** Empty for a function's first dump. */
  readonly before: string;
  /** What the log tells of the target, which the dump alone does not. */
  readonly target: TargetOptions;
}

/** `present` is for an instruction that a function's first dump has, unless that is the selector's. */
export type Change =
  | 'present'
  | 'made'
  | 'opcode'
  | 'operands'
  | 'registers'
  | 'flags'
  | 'moved'
  | 'merged'
  | 'split'
  | 'removed'
  | 'uncertain';

/** An instruction in a dump. `plainLine` is its line in `DumpTexts.text`. */
export interface InstructionPlace {
  readonly dump: number;
  readonly line: number;
  readonly plainLine: number;
  readonly text: string;
}

export interface HistoryEntry extends InstructionPlace {
  readonly label: string;
  readonly change: Change;
  readonly description: string;
  /** The instructions on the far side of a merge, a split or a doubt. */
  readonly others: readonly InstructionPlace[];
}

export interface History {
  /** Of the instruction that was asked for. */
  readonly opcode: string;
  readonly steps: readonly HistoryEntry[];
  /** All of it as one line of Markdown. */
  readonly summary: string;
}

/** Why a request has no result, in words for the user. */
export interface Refusal {
  readonly reason: string;
}
