import { RegisterFlag } from '../../syntax/body/nodes';
import { genericRegisters } from '../machine/facts';
import { SINCE } from '../machine/since';
import type { Rule } from '../rule';
import { replaceText } from '../suggest';
import { shown } from '../wording';

export const undefGenericUse: Rule = {
  code: 'undef-generic-use',
  severity: 'error',
  stage: 'verifier',
  docs: {
    what: 'A use of a register that has no class yet is marked `undef`.',
    why: 'Passes of GlobalISel count on every register having a def. `G_IMPLICIT_DEF` gives an undefined value.',
    bad: '%0:_(s32) = G_IMPLICIT_DEF\n%1:_(s32) = G_FNEG «undef %0»',
    good: '%0:_(s32) = G_IMPLICIT_DEF\n%1:_(s32) = G_FNEG %0',
    fixSafety: 'Unsafe: the use then needs a def that reaches it.',
  },
  checkFunction(context) {
    if (context.target.release < SINCE.undefGenericRegister) return;
    for (const register of genericRegisters(context)) {
      for (let use = register.uses.first; use !== undefined; use = use.next) {
        if (!use.has(RegisterFlag.Undef) || context.isFaulty(use.parent)) continue;
        const { start, end } = use.span;
        const text = context.fn.document.text.slice(start, end).replace(/undef\s*/, '');
        context.report(
          use.span,
          `${shown(use)} has no class, so it cannot be \`undef\`; define it with \`G_IMPLICIT_DEF\``,
          {
            fixes: () => [replaceText(use.span, text, 'Remove `undef`')],
          },
        );
      }
    }
  },
};
