import { foldOperands } from '../passes/fold/index';
import { opportunityRule } from './opportunities';

export const missedFold = opportunityRule(foldOperands, {
  code: 'missed-fold',
  severity: 'hint',
  docs: {
    what: 'An operand reads a register that only holds a constant or a copy, or an instruction can be folded away.',
    why: '`si-fold-operands` would write the value in its place, which saves the move and its register.',
    bad: `%0:vgpr_32 = IMPLICIT_DEF
%1:sreg_32 = S_MOV_B32 7
%2:vgpr_32 = V_ADD_U32_e32 «%1», %0, implicit $exec`,
    good: `%0:vgpr_32 = IMPLICIT_DEF
%2:vgpr_32 = V_ADD_U32_e32 7, %0, implicit $exec`,
    fixSafety: 'Keeps behaviour. Like every pass, it is never part of fix-all.',
  },
});
