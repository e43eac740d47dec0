import type { Instruction } from '../ir/instruction';
import type { Steps } from '../ir/steps';
import { explainRemedy } from './hover/hazard';
import { explainWaits } from './explain-waits';
import { attemptsAt, lineFinder, whyNotRewritable } from './passes';
import type { PlacedFunction, Snapshot } from './snapshot';

interface Explanation {
  readonly sentences: readonly string[];
  /** Whether the passes could not look at the function at all. */
  readonly refused: boolean;
}

/** One sentence for each thing that a pass does, or nearly does, at an instruction. */
function explainAttempts(snapshot: Snapshot, placed: PlacedFunction, instruction: Instruction): string[] {
  const lineOf = lineFinder(snapshot, placed);
  const sentences = attemptsAt(instruction).map((attempt) =>
    attempt.kind === 'blocked'
      ? `${attempt.explain(lineOf)} [${attempt.reason}]`
      : `${attempt.message} [${attempt.code}]`,
  );
  return [...new Set(sentences)];
}

/** Explains the instruction on a line, which counts from 0. Gives nothing if the line holds none. */
export function* explainLine(snapshot: Snapshot, line: number): Steps<Explanation | undefined> {
  const offset = snapshot.lines.startOf(line);
  const placed = snapshot.functionAt(offset);
  const instruction = placed?.model.fn.instructionAt(offset - placed.start);
  if (placed === undefined || instruction === undefined) return undefined;
  const refusal = yield* whyNotRewritable(snapshot, placed);
  const lineOf = lineFinder(snapshot, placed);
  const facts = (yield* explainWaits(instruction, lineOf)).concat(yield* explainRemedy(instruction, lineOf));
  if (refusal !== undefined) return { sentences: [...facts, `no pass runs: ${refusal}`], refused: true };
  return { sentences: facts.concat(explainAttempts(snapshot, placed, instruction)), refused: false };
}
