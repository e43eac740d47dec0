// Tells a deliberate difference from a fault. Each kind needs evidence about the very function that differs.
import { WorkingCopy } from '../../server/ir/edit/working-copy';
import type { MachineFunction } from '../../server/ir/function';
import type { Instruction } from '../../server/ir/instruction';
import type { Operand } from '../../server/ir/operands';
import type { Pass } from '../../server/passes/pass';
import { findBehaviourChange, Unsupported } from '../../test/support/interpreter/index';
import { linesOnlyIn } from './listing';
import type { Answer } from './llc';
import type { Result } from './tally';

/** The reasons for which a pass stops where llc goes on. The pages of the passes say why. */
const DELIBERATE_REASONS: Readonly<Record<string, readonly string[]>> = {
  'si-shrink-instructions': [
    ...['exec-changes', 'clobbered-by-call', 'temporary-redefined', 'result-redefined', 'indexed-move'],
    'carry-clamp',
  ],
};

/** Inputs that a pass does rewrite, but not as llc does. Running them shows it only if the wrong value matters. */
const CORRECTED_REWRITES: Readonly<Record<string, Readonly<Record<string, (instruction: Instruction) => boolean>>>> = {
  'si-shrink-instructions': { 'upper-part-of-constant': readsUpperPartOfConstant },
};

interface Output {
  readonly fn: MachineFunction | undefined;
  readonly listing: readonly string[];
}

export interface Difference {
  readonly pass: Pass;
  readonly input: MachineFunction;
  readonly theirs: Output;
  readonly ours: Output;
  /** Has llc read its own result. */
  rereadTheirs(): Answer;
}

export function classifyDifference(difference: Difference): { result: Result; evidence?: string } {
  const { input, theirs, ours } = difference;
  const ourChange = behaviourChange(input, ours.fn);
  if (ourChange !== undefined) return { result: 'different', evidence: `we change the behaviour: ${ourChange}` };
  const theirChange = behaviourChange(input, theirs.fn);
  if (theirChange !== undefined) return { result: 'llcMiscompiles', evidence: theirChange };
  const reason = findDeliberateReason(difference);
  if (reason !== undefined) return { result: 'deliberate', evidence: reason };
  const reread = difference.rereadTheirs();
  return reread.printed === undefined ? { result: 'llcFails', evidence: reread.complaint } : { result: 'different' };
}

/** Nothing is shown either way of a function that the interpreter cannot run. */
function behaviourChange(before: MachineFunction, after: MachineFunction | undefined): string | undefined {
  try {
    return after && findBehaviourChange(before, after);
  } catch (thrown) {
    if (thrown instanceof Unsupported) return undefined;
    throw thrown;
  }
}

/** The reason must concern an instruction whose operation is on a line that only one side has. */
function findDeliberateReason({ pass, input, theirs, ours }: Difference): string | undefined {
  const differing = linesOnlyIn(ours.listing, theirs.listing).concat(linesOnlyIn(theirs.listing, ours.listing));
  const operations = new Set(differing.flatMap((line) => line.split(' ').map(operationOf)));
  const copy = new WorkingCopy(input);
  for (const instruction of input.instructions) {
    const { opcode } = instruction;
    if (![opcode, opcode.related('commuted')].some((each) => each && operations.has(operationOf(each.name)))) continue;
    for (const [name, applies] of Object.entries(CORRECTED_REWRITES[pass.name] ?? {})) {
      if (applies(instruction)) return name;
    }
    for (const attempt of copy.trial(() => pass.examine(copy, instruction))) {
      if (attempt.kind === 'blocked' && DELIBERATE_REASONS[pass.name]?.includes(attempt.reason)) return attempt.reason;
    }
  }
  return undefined;
}

function operationOf(opcode: string): string {
  return opcode.replace(/_e(?:32|64)$/, '');
}

function readsUpperPartOfConstant({ opcode, operands }: Instruction): boolean {
  const isUpperPart = (operand: Operand): boolean =>
    operand.kind === 'register' &&
    (operand.subReg?.offset ?? 0) > 0 &&
    operand.virtualRegister?.definition?.opcode.is.moveImmediate === true;
  return opcode.is.VOP3 && operands.some(isUpperPart);
}
