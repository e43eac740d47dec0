import { tracksLiveness } from '../../../analysis/properties';
import { SLICE } from '../../../ir/steps';
import { RegisterFlag } from '../../../syntax/body/nodes';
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
    const reserved = reservedRegisters(context);
    for (const [index, read] of deadReads.entries()) {
      if (reserved.statusOf(read.register) === 'free' && !reserved.mayBePristine(read.register)) report(context, read);
      if (index % SLICE === SLICE - 1) yield;
    }
  },
};

function report(context: RuleContext, { operand, register, ender, bundledDef }: DeadRead): void {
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
  // While a function has PHIs, only its entry may have allocatable live-ins.
  const mayBeLiveIn = block.index === 0 || !register.inAllocatableClass || !hasPhis(context);
  const addLiveIn = (): Fix => ({
    title: `Add ${name} to the live-ins of \`${block.name}\``,
    safety: 'unsafe',
    edits: addToList(fn, block, 'liveins', `$${register.name}`),
  });
  context.report(operand.span, `${name} is read before any def, and is no live-in of \`${block.name}\``, {
    fixes: () => [...(mayBeLiveIn && block.label ? [addLiveIn()] : []), addFlag(fn, operand, RegisterFlag.Undef)],
  });
}
