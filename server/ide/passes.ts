// Runs the passes for the user: on whole functions, and at one instruction.
import { editsOf } from '../ir/edit/diff';
import type { MachineFunction } from '../ir/function';
import type { Instruction } from '../ir/instruction';
import type { Steps } from '../ir/steps';
import type { Attempt, NearMiss } from '../passes/attempt';
import type { LineOf } from '../passes/blocker';
import { PASSES, STEPPED_PASSES } from '../passes/index';
import type { Pass } from '../passes/pass';
import { findPlaceholder } from '../passes/placeholders';
import { passNeeds, type PassNeeds } from '../rewrite/tidy/pass-needs';
import { shiftedEdits, type TextEdit } from '../syntax/span';
import type { FileContext } from '../target/context/model';
import { logFault } from '../verify/faults';
import { LOG_NOT_REWRITTEN } from './limits';
import type { PlacedFunction, Snapshot } from './snapshot';

interface PassResult {
  readonly edits: TextEdit[];
  /** For each function that was left alone because it cannot be rewritten, why. */
  readonly refusals: string[];
  /** Whether one of them is a fault of the input. A `sed` placeholder is none. */
  readonly failed: boolean;
}

export function passNamed(name: string): Pass | undefined {
  return PASSES.find((pass) => pass.name === name);
}

export function needsOfPasses({ file }: Snapshot, { target }: FileContext): PassNeeds {
  return passNeeds(
    file,
    target.architecture,
    PASSES.map(({ name }) => name),
  );
}

export function* runPass(snapshot: Snapshot, pass: Pass, functions: readonly PlacedFunction[]): Steps<PassResult> {
  if (snapshot.log !== undefined) return { edits: [], refusals: [LOG_NOT_REWRITTEN], failed: true };
  const edits: TextEdit[][] = [];
  const refusals: string[] = [];
  let failed = false;
  for (const placed of functions) {
    const refusal = (yield* whyNotRewritable(snapshot, placed)) ?? pass.declines?.(placed.model.fn);
    if (refusal === undefined)
      edits.push(
        shiftedEdits(
          editsOf(placed.model.fn, (copy) => pass.run(copy)),
          placed.start,
        ),
      );
    else refusals.push(refusal);
    failed ||= refusal !== undefined && findPlaceholder(placed.model.fn) === undefined;
    yield;
  }
  return { edits: edits.flat(), refusals, failed };
}

export function* whyNotRewritable(snapshot: Snapshot, { model, start }: PlacedFunction): Steps<string | undefined> {
  if (model.context.file.target.architecture !== 'amdgpu') return 'the passes are for AMDGPU only';
  const placeholder = findPlaceholder(model.fn);
  if (placeholder !== undefined) {
    const line = snapshot.lines.lineOf(start + placeholder.start) + 1;
    return `a RUN line's sed replaces \`${placeholder.text}\` on line ${line}, so llc reads another function`;
  }
  const error = yield* model.firstError();
  return (
    error && `the function has an error on line ${snapshot.lines.lineOf(start + error.start) + 1}: ${error.message}`
  );
}

/** What every pass could do at an instruction of a function that is rewritable, and why it does not. */
export function attemptsAt(instruction: Instruction): Attempt[] {
  return STEPPED_PASSES.flatMap((pass) => {
    try {
      return pass.examine(instruction);
    } catch (thrown) {
      logFault(pass.name, thrown);
      return [];
    }
  });
}

/** As `attemptsAt`, for what the editor shows unasked: without the reasons that hold for a whole kind of line. */
export function tellingAttemptsAt(instruction: Instruction): Attempt[] {
  const { fn } = instruction.block;
  return attemptsAt(instruction).filter((attempt) => attempt.kind !== 'blocked' || !isObvious(attempt, fn));
}

function isObvious({ reason, culprit }: NearMiss, fn: MachineFunction): boolean {
  switch (reason) {
    case 'physical-register':
      return true;
    // Nothing is folded into a PHI or an implicit use. That it is so for SDWA is less known.
    case 'unfoldable-user':
      return culprit === undefined || fn.instructionAt(culprit.start)?.opcode.is.SDWA !== true;
    // After allocation every address is physical.
    case 'unsupported-address':
      return fn.registers.every(({ defs }) => defs.first === undefined);
    default:
      return false;
  }
}

export function lineFinder(snapshot: Snapshot, { start }: PlacedFunction): LineOf {
  return ({ span }) => snapshot.lines.lineOf(start + span.start) + 1;
}
