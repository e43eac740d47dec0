import { shrinkInstructions } from '../passes/shrink/index';
import { opportunityRule } from './opportunities';

export const missedSwap = opportunityRule(shrinkInstructions, {
  code: 'missed-swap',
  severity: 'info',
  docs: {
    what: 'Three moves exchange two VGPRs through a temporary.',
    why: 'From gfx9, `V_SWAP_B32` does it in one instruction per dword, as `si-shrink-instructions` would write it.',
    bad: `%0:vgpr_32 = IMPLICIT_DEF
%1:vgpr_32 = IMPLICIT_DEF
«%2:vgpr_32 = COPY %0»
%0 = COPY %1
%1 = COPY %2`,
    good: `%0:vgpr_32 = IMPLICIT_DEF
%1:vgpr_32 = IMPLICIT_DEF
%0, %1 = V_SWAP_B32 %1, %0, implicit $exec`,
    fixSafety: 'Keeps behaviour. Like every pass, it is never part of fix-all.',
  },
});
