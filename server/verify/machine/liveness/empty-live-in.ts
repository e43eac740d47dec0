import { tracksLiveness } from '../../../analysis/properties';
import type { Rule } from '../../rule';

export const emptyLiveIn: Rule = {
  code: 'empty-live-in',
  severity: 'error',
  stage: 'verifier',
  docs: {
    what: 'With `tracksRegLiveness: true`, a block has `$noreg` as a live-in.',
    why: 'A live-in must be a physical register, and `$noreg` stands for none.',
    bad: 'liveins: $vgpr0, «$noreg»\nS_ENDPGM 0',
    good: 'liveins: $vgpr0\nS_ENDPGM 0',
  },
  checkBlock(context, { liveIns }) {
    for (const { register, span } of liveIns) {
      if (register === context.target.noRegister && tracksLiveness(context.fn))
        context.report(span, '`$noreg` is no register, so it cannot be a live-in');
    }
  },
};
