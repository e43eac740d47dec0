// Symbols and numbers on an instruction, by which other code, debug info or a section refers to it.
import type { Instruction, Note } from '../../ir/instruction';
import { blocker, type Blocker } from '../blocker';

/** Nothing refers to an instruction by these, so they may go with it. */
const DISPENSABLE: ReadonlySet<string> = new Set(['debug-location', 'mmra']);

/** An instruction that has one is rewritten only into a single instruction that takes it over, and is never erased. */
export function labelOf({ notes }: Instruction): Note | undefined {
  return notes.find(({ keyword }) => !DISPENSABLE.has(keyword));
}

export function isLabelled(instruction: Instruction): boolean {
  return labelOf(instruction) !== undefined;
}

/** A clause for the reason `labelled`. */
export function describeLabel(instruction: Instruction, line: number): string {
  return `something may refer to line ${line} by its \`${labelOf(instruction)?.keyword}\``;
}

/** For instructions that a rewrite would erase, split or give another result. */
export function findLabel(...instructions: Instruction[]): Blocker | undefined {
  const labelled = instructions.find(isLabelled);
  return labelled && blocker('labelled', labelled, (lineOf) => describeLabel(labelled, lineOf(labelled)));
}
