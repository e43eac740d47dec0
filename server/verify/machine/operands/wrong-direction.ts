import { signatureOf } from '../../../target/describe';
import type { Rule } from '../../rule';
import { shown, slotLabel } from '../../wording';

export const wrongDirection: Rule = {
  code: 'wrong-direction',
  severity: 'error',
  stage: 'verifier',
  local: true,
  restsOnTables: true,
  docs: {
    what: 'An operand that the opcode defines is written as a use, or the reverse.',
    why: 'The results stand left of `=`, and all other explicit operands right of the opcode.',
    bad: 'S_MOV_B32 «$sgpr0», 1',
    good: '$sgpr0 = S_MOV_B32 1',
  },
  appliesTo: (opcode) => opcode.slots.length > 0,
  checkInstruction(context, { opcode, operands, explicitCount }) {
    const { slots, defCount, is } = opcode;
    // The last declared use of a variadic opcode may be either.
    const count = Math.min(explicitCount, is.variadic ? Math.max(defCount, slots.length - 1) : slots.length);
    for (let index = 0; index < count; index++) {
      const operand = operands[index];
      const isDef = operand?.kind === 'register' && operand.isDef;
      if (operand === undefined || isDef === index < defCount) continue;
      // The result of a patch point may be left out.
      if (operand.kind === 'register' ? operand.slot?.optional === true : opcode.name === 'PATCHPOINT') continue;
      const need = isDef ? `is read, so ${shown(operand)} cannot be a def` : 'is a def: a register left of `=`';
      return context.report(
        operand.span,
        `${slotLabel(operand)} ${need}, as in \`${signatureOf(opcode, context.subtarget)}\``,
      );
    }
  },
};
