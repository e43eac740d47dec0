import { tracksLiveness } from '../../../analysis/properties';
import type { Rule } from '../../rule';
import { endingOf, reviveFixes } from './endings';
import { virtualFaults } from './virtual-flow';

export const readAfterKill: Rule = {
  code: 'read-after-kill',
  severity: 'error',
  stage: 'verifier',
  docs: {
    what: 'With `tracksRegLiveness: true`, a virtual register is read after a use that is `killed`.',
    why: '`killed` marks the last read before the next def, on every path. On a part, it still ends the whole register.',
    bad: '%0:vgpr_32 = IMPLICIT_DEF\n%1:vgpr_32 = COPY killed %0\n%2:vgpr_32 = COPY «%0»',
    good: '%0:vgpr_32 = IMPLICIT_DEF\n%1:vgpr_32 = COPY %0\n%2:vgpr_32 = COPY killed %0',
    fixSafety: 'Safe: removing `killed` only says less.',
  },
  *checkFunctionInSteps(context) {
    const { fn } = context;
    if (!tracksLiveness(fn)) return;
    const { killedReads, killedLiveOuts } = yield* virtualFaults(context);
    for (const { read, kill } of killedReads) {
      context.report(read.span, `\`%${read.register.name}\` is read after it was killed`, {
        related: [endingOf(kill)],
        fixes: () => reviveFixes(fn, kill),
      });
    }
    for (const { read, kill } of killedLiveOuts) {
      const { block } = read.parent;
      const reader = block === kill.parent.block ? 'the next round of the loop' : `\`${block.name}\``;
      context.report(kill.span, `\`%${kill.register.name}\` is killed here, but ${reader} still reads it`, {
        related: [{ ...read.span, message: 'read here' }],
        fixes: () => reviveFixes(fn, kill),
      });
    }
  },
};
