// Tells a deliberate difference from a fault. Each kind needs evidence about the very function that differs.
import type { MachineFunction } from '../../server/ir/function';
import type { Pass } from '../../server/passes/pass';
import { findBehaviourChange, Unsupported } from '../../test/support/interpreter/index';
import { findDeliberateCause } from './deliberate';
import { differingLines } from './listing';
import type { Result } from './tally';

interface Output {
  readonly fn: MachineFunction | undefined;
  readonly listing: readonly string[];
}

interface Difference {
  readonly pass: Pass;
  readonly input: MachineFunction;
  readonly theirs: Output;
  readonly ours: Output;
  /** Why llc cannot read its own result, though it can read the input as it prints that. */
  findUnreadable(): string | undefined;
}

export function classifyDifference(difference: Difference): { result: Result; evidence?: string } {
  const { input, theirs, ours } = difference;
  const ourChange = behaviourChange(input, ours.fn);
  if (ourChange !== undefined) return { result: 'different', evidence: `we change the behaviour: ${ourChange}` };
  const theirChange = behaviourChange(input, theirs.fn);
  if (theirChange !== undefined) return { result: 'llcMiscompiles', evidence: theirChange };
  const cause = findDeliberateCause(difference.pass, input, differingLines(ours.listing, theirs.listing));
  if (cause !== undefined) return { result: 'deliberate', evidence: cause };
  const complaint = difference.findUnreadable();
  return { result: complaint === undefined ? 'different' : 'llcFails', evidence: complaint };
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
