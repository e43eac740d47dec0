import { tracksLiveness } from '../../../analysis/properties';
import { RegisterFlag } from '../../../syntax/body/nodes';
import type { Rule } from '../../rule';
import { isGenericRegister } from '../classes';
import { hasUnreadableDef, isSuspect } from '../facts';
import { addFlag } from '../fixes';

export const undefinedVirtualRegister: Rule = {
  code: 'undefined-virtual-register',
  severity: 'error',
  stage: 'verifier',
  docs: {
    what: 'With `tracksRegLiveness: true`, a virtual register is read but never defined.',
    why: "Naming it in `registers:` or in the function's `liveins:` defines nothing. A read whose value does not matter is `undef`.",
    bad: '%1:vgpr_32 = COPY «%0:vgpr_32»',
    good: '%0:vgpr_32 = IMPLICIT_DEF\n%1:vgpr_32 = COPY %0',
    fixSafety: 'Unsafe: the def may have been lost.',
  },
  checkFunction(context) {
    const { fn } = context;
    if (!tracksLiveness(fn)) return;
    for (const register of fn.registers) {
      if (register.defs.count > 0 || register.className === undefined) continue;
      const uses = register.uses.toArray();
      const reads = uses.filter((use) => use.reads);
      const [first] = reads;
      if (first === undefined || uses.some(({ parent }) => isSuspect(context, parent)) || hasUnreadableDef(context))
        continue;
      const mayBeUndef = reads.length === 1 && !isGenericRegister(register);
      context.report(first.span, `\`%${register.name}\` is read but never defined`, {
        fixes: () => (mayBeUndef ? [addFlag(fn, first, RegisterFlag.Undef)] : []),
      });
    }
  },
};
