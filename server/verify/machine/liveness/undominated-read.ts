import { tracksLiveness } from '../../../analysis/properties';
import type { RegisterOperand } from '../../../ir/operands';
import { RegisterFlag } from '../../../syntax/body/nodes';
import type { Rule, RuleContext } from '../../rule';
import { shown } from '../../wording';
import { addFlag } from '../fixes';
import { endingOf, reviveFixes } from './endings';
import { virtualFaults, type UndominatedRead } from './virtual-flow';

export const undominatedRead: Rule = {
  code: 'undominated-read',
  severity: 'error',
  stage: 'verifier',
  docs: {
    what: 'With `tracksRegLiveness: true`, some path from the start reaches a read of a virtual register without a def.',
    why: 'A `dead` def supplies nothing. A def of a part reads the other parts unless it is `undef`. A PHI reads each input at the end of the block that it names.',
    bad: 'bb.0:\n  S_CBRANCH_SCC0 %bb.2, implicit undef $scc\nbb.1:\n  %0:sreg_32 = S_MOV_B32 1\nbb.2:\n  S_ENDPGM 0, «implicit %0»',
    good: 'bb.0:\n  %0:sreg_32 = S_MOV_B32 1\n  S_CBRANCH_SCC0 %bb.2, implicit undef $scc\nbb.1:\n  S_NOP 0\nbb.2:\n  S_ENDPGM 0, implicit %0',
    fixSafety: 'Removing `dead` is safe. Adding `undef` is not: it discards the other parts.',
  },
  *checkFunctionInSteps(context) {
    if (!tracksLiveness(context.fn)) return;
    for (const fault of (yield* virtualFaults(context)).undominatedReads) report(context, fault);
  },
};

function report(context: RuleContext, { read, deadDef }: UndominatedRead): void {
  const { fn } = context;
  const name = `\`%${read.register.name}\``;
  if (deadDef !== undefined) {
    return context.report(read.span, `${name} is read, but its def is \`dead\``, {
      related: [endingOf(deadDef)],
      fixes: () => reviveFixes(fn, deadDef),
    });
  }
  if (read.isDef) {
    return context.report(
      read.span,
      `a def of ${shown(read)} keeps the other parts, but ${name} is not defined on every path to it`,
      {
        fixes: () => [addFlag(fn, read, RegisterFlag.Undef)],
      },
    );
  }
  const def = read.virtualRegister?.defs.first;
  context.report(read.span, `${name} is not defined on every path to ${placeOf(read)}`, {
    related: def === undefined ? [] : [{ ...def.span, message: `defined here, in \`${def.parent.block.name}\`` }],
  });
}

function placeOf({ parent, index }: RegisterOperand): string {
  const source = parent.isPhi ? parent.operands[index + 1] : undefined;
  return source === undefined ? 'this read' : `the end of ${shown(source)}, where the PHI reads it`;
}
