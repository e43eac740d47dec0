import { shrinkInstructions } from '../passes/shrink/index';
import { opportunityRule } from './opportunities';

export const missedShrink = opportunityRule(shrinkInstructions, {
  code: 'missed-shrink',
  severity: 'hint',
  docs: {
    what: 'An instruction has an equivalent with a smaller encoding.',
    why: '`si-shrink-instructions` would rewrite it, and the code would take fewer bytes.',
    bad: `%0:vgpr_32 = IMPLICIT_DEF
%1:vgpr_32 = «V_AND_B32_e64» 7, %0, implicit $exec`,
    good: `%0:vgpr_32 = IMPLICIT_DEF
%1:vgpr_32 = V_AND_B32_e32 7, %0, implicit $exec`,
    fixSafety: 'Keeps behaviour. Like every pass, it is never part of fix-all.',
  },
});
