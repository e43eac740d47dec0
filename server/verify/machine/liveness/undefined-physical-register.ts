import { tracksLiveness } from '../../../analysis/properties';
import type { Block } from '../../../ir/function';
import { SLICE } from '../../../ir/steps';
import { RegisterFlag } from '../../../syntax/body/nodes';
import type { PhysicalRegister } from '../../../target/model';
import type { Fix, Rule, RuleContext } from '../../rule';
import { hasPhis, reservedRegisters } from '../facts';
import { addFlag, addToList } from '../fixes';
import { endingOf, howEnded, reviveFixes } from './endings';
import { physicalLiveness, type DeadRead } from './physical-scan';

export const undefinedPhysicalRegister: Rule = {
  code: 'undefined-physical-register',
  severity: 'error',
  stage: 'verifier',
  restsOnTables: true,
  perSubtarget: true,
  docs: {
    what: 'With `tracksRegLiveness: true`, an instruction reads a physical register that is not live.',
    why: "A block starts with only its own `liveins:`. A `killed` use, a `dead` def or a call's mask ends a register's life. Reserved registers are always live.",
    bad: '%0:vgpr_32 = COPY «$vgpr0»',
    good: 'liveins: $vgpr0\n%0:vgpr_32 = COPY $vgpr0',
    fixSafety: 'Removing `killed` or `dead` is safe. A new live-in is not: the register may be the wrong one.',
  },
  *checkFunctionInSteps(context) {
    if (!tracksLiveness(context.fn)) return;
    const { deadReads } = yield* physicalLiveness(context);
    const faults = deadReads.filter(({ register }) => {
      // Most are reads of `$exec`, for which the function's own reservations need not be worked out.
      if (context.subtarget.alwaysReserves(register)) return false;
      const reserved = reservedRegisters(context);
      return reserved.statusOf(register) === 'free' && !reserved.mayBePristine(register);
    });
    for (const [index, read] of faults.entries()) {
      report(context, read, faults);
      if (index % SLICE === SLICE - 1) yield;
    }
  },
};

function report(
  context: RuleContext,
  { operand, register, ender, bundledDef }: DeadRead,
  faults: readonly DeadRead[],
): void {
  const { fn } = context;
  const name = `\`$${register.name}\``;
  if (bundledDef !== undefined) {
    return context.report(operand.span, `${name} is defined inside this bundle, so reading it needs \`internal\``, {
      related: [{ ...bundledDef.span, message: 'defined here' }],
      fixes: () => [addFlag(fn, operand, RegisterFlag.Internal)],
    });
  }
  if (ender !== undefined) {
    return context.report(operand.span, `${name} is not live here: ${howEnded(ender)}`, {
      related: [endingOf(ender)],
      fixes: () => reviveFixes(fn, ender),
    });
  }
  const { block } = operand.parent;
  context.report(operand.span, `${name} is read before any def, and is no live-in of \`${block.name}\``, {
    fixes: () => [...liveInFixes(context, block, register, faults), addFlag(fn, operand, RegisterFlag.Undef)],
  });
}

function liveInFixes(
  context: RuleContext,
  block: Block,
  register: PhysicalRegister,
  faults: readonly DeadRead[],
): Fix[] {
  // While a function has PHIs, only its entry may have allocatable live-ins.
  if (block.label === undefined || (block.index > 0 && register.inAllocatableClass && hasPhis(context))) return [];
  const add = (what: string, names: readonly string[]): Fix => ({
    title: `Add ${what} to the live-ins of \`${block.name}\``,
    safety: 'unsafe',
    edits: addToList(context.fn, block, 'liveins', names.join(', ')),
  });
  const all = faults
    .filter(({ operand, ender, bundledDef }) => operand.parent.block === block && (ender ?? bundledDef) === undefined)
    .map((fault) => `$${fault.register.name}`);
  const one = add(`\`$${register.name}\``, [`$${register.name}`]);
  return all.length > 1 ? [one, add(`all ${all.length} missing registers`, all)] : [one];
}
