import type { Rule } from '../../verify/rule';
import { replaceText } from '../../verify/suggest';

export const typedPhysicalRegister: Rule = {
  code: 'typed-physical-register',
  severity: 'warning',
  stage: 'lint',
  local: true,
  docs: {
    what: 'A use of a physical register has a type.',
    why: 'Only virtual registers have types. llc rejects one on a physical def, but does not look for it on a use.',
    bad: '%0:_(s32) = COPY undef $vgpr0«(s32)»',
    good: '%0:_(s32) = COPY undef $vgpr0',
    fixSafety: 'Unsafe: a virtual register may be meant.',
  },
  checkInstruction(context, instruction) {
    for (const operand of instruction.syntax?.operands ?? []) {
      if (operand.kind !== 'register' || operand.virtual || operand.type === undefined) continue;
      const span = instruction.spanOf({ start: operand.name.end, end: operand.end });
      context.report(span, 'a physical register has no type', {
        fixes: () => [replaceText(span, '', 'Remove the type')],
      });
    }
  },
};
