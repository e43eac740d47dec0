import type { Operand } from '../../../ir/operands';
import type { Target } from '../../../target/model';
import type { Rule } from '../../rule';
import { kindOf, shown } from '../../wording';
import { SINCE } from '../since';

export const malformedRegSequence: Rule = {
  code: 'malformed-reg-sequence',
  severity: 'error',
  stage: 'verifier',
  local: true,
  docs: {
    what: 'A REG_SEQUENCE is not a whole virtual def followed by pairs of a register and a sub-register index.',
    why: 'Each pair says which register becomes which part of the result. A constant needs a move first.',
    bad: '%0:vgpr_32 = IMPLICIT_DEF\n%1:vreg_64 = REG_SEQUENCE %0, %subreg.sub0, «0», %subreg.sub1',
    good: '%0:vgpr_32 = IMPLICIT_DEF\n%1:vreg_64 = REG_SEQUENCE %0, %subreg.sub0, %0, %subreg.sub1',
  },
  appliesTo: ({ name }) => name === 'REG_SEQUENCE',
  checkInstruction(context, { operands }) {
    if (context.target.release < SINCE.regSequenceShape) return;
    for (const operand of operands) {
      const fault = faultOf(context.target, operand);
      if (fault !== undefined) return context.report(operand.span, fault);
    }
  },
};

function faultOf(target: Target, operand: Operand): string | undefined {
  const { index, parent } = operand;
  if (index === 0) {
    const isWhole = operand.kind === 'register' && operand.register.virtual && operand.subReg === undefined;
    return isWhole ? undefined : `REG_SEQUENCE defines a whole virtual register, not ${shown(operand)}`;
  }
  if (index % 2 === 0) {
    return isIndex(target, operand)
      ? undefined
      : `REG_SEQUENCE needs an index such as \`%subreg.sub0\` after each input, not ${shown(operand)}`;
  }
  if (operand.kind !== 'register')
    return `an input of REG_SEQUENCE must be a register; ${shown(operand)} is ${kindOf(operand)}`;
  if (index < parent.operands.length - 1) return undefined;
  return operand.isImplicit
    ? 'REG_SEQUENCE takes no implicit operand'
    : `${shown(operand)} needs a sub-register index after it`;
}

/** An index may be written as its number, which starts at 1. */
function isIndex(target: Target, operand: Operand): boolean {
  if (operand.kind !== 'immediate') return operand.kind === 'subRegIndex';
  return operand.value > 0n && (target.architecture === 'other' || operand.value <= target.subRegIndices().length);
}
