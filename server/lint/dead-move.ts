import { foldOperands } from '../passes/fold/index';
import { opportunityRule } from './opportunities';

export const deadMove = opportunityRule(foldOperands, {
  code: 'dead-move',
  severity: 'hint',
  unnecessary: true,
  docs: {
    what: 'Nothing reads the result of a move or copy, or a move writes `$m0` with the value that it already holds.',
    why: '`si-fold-operands` would erase it.',
    bad: `«%0:sreg_32 = S_MOV_B32 7»
S_ENDPGM 0`,
    good: `%0:sreg_32 = S_MOV_B32 7
S_ENDPGM 0, implicit %0`,
    fixSafety: 'Keeps behaviour. Like every pass, it is never part of fix-all.',
  },
});
