import type { RegisterOperand } from '../../../ir/operands';
import type { RegisterClass, SubRegIndex } from '../../../target/model';
import type { Rule, RuleContext } from '../../rule';
import { classOrigin, hasPart, isGenericRegister } from '../classes';
import { blameFor } from './blame';

export const invalidSubregister: Rule = {
  code: 'invalid-subregister',
  severity: 'error',
  stage: 'verifier',
  local: true,
  docs: {
    what: 'A virtual register has a sub-register index that not every register of its class has.',
    why: 'The part must lie within the register, and in an SGPR tuple it must be aligned. A generic register has no parts.',
    bad: '%0:vreg_64 = IMPLICIT_DEF\n%1:vgpr_32 = COPY «%0.sub2»',
    good: '%0:vreg_64 = IMPLICIT_DEF\n%1:vgpr_32 = COPY %0.sub1',
  },
  checkInstruction(context, { operands }) {
    for (const operand of operands) {
      if (operand.kind === 'register' && operand.subReg !== undefined && reports(context, operand, operand.subReg))
        return;
    }
  },
};

function reports(context: RuleContext, operand: RegisterOperand, subReg: SubRegIndex): boolean {
  const register = operand.virtualRegister;
  if (register === undefined) return false;
  const { registerClass, name } = register;
  const related = classOrigin(register, operand);
  if (isGenericRegister(register) && !operand.parent.opcode.is.debug) {
    context.report(operand.span, `\`%${name}\` is a generic register, which has no sub-registers`, { related });
    return true;
  }
  if (registerClass === undefined || !subReg.known || hasPart(registerClass, subReg)) return false;
  context.report(operand.span, `\`%${name}\` has no \`${subReg.name}\`: ${reasonFor(registerClass, subReg)}`, {
    related,
    culprit: blameFor(context, operand, register),
  });
  return true;
}

function reasonFor(registerClass: RegisterClass, subReg: SubRegIndex): string {
  const { name, bits } = registerClass;
  const end = subReg.offset + subReg.bits;
  if (subReg.offset >= 0 && end > bits)
    return `it is \`${name}\`, ${bits} bits, and that part is bits ${subReg.offset} to ${end - 1}`;
  if (subReg.offset === 0 && end === bits) return `it is \`${name}\`, ${bits} bits, so that part would be all of it`;
  const lacking = registerClass.members().find((member) => member.subRegister(subReg) === undefined);
  const some = registerClass.subclassWithSubReg(subReg) !== undefined && lacking !== undefined;
  return some
    ? `its class \`${name}\` holds \`$${lacking.name}\`, which lacks that part`
    : `no register of \`${name}\` has that part`;
}
