import { isPhi, type Instruction } from '../../../ir/instruction';
import type { Operand } from '../../../ir/operands';
import { RegisterFlag } from '../../../syntax/body/nodes';
import type { Rule } from '../../rule';
import { kindOf, shown } from '../../wording';

const { Implicit, Internal, EarlyClobber, DebugUse } = RegisterFlag;

export const malformedPhi: Rule = {
  code: 'malformed-phi',
  severity: 'error',
  stage: 'verifier',
  local: true,
  docs: {
    what: 'A PHI is not a virtual def followed by pairs of a register and a block.',
    why: 'Each pair says which value comes from which predecessor. A constant needs a move in that predecessor.',
    bad: 'bb.0:\n  S_NOP 0\nbb.1:\n  %1:sreg_32 = PHI «7», %bb.0',
    good: 'bb.0:\n  %0:sreg_32 = S_MOV_B32 7\nbb.1:\n  %1:sreg_32 = PHI %0, %bb.0',
  },
  appliesTo: isPhi,
  checkInstruction(context, instruction) {
    for (const operand of instruction.operands) {
      const fault = faultOf(instruction, operand);
      if (fault !== undefined) return context.report(operand.span, fault);
    }
  },
};

function faultOf({ operands }: Instruction, operand: Operand): string | undefined {
  const { index } = operand;
  if (
    operand.kind === 'register' &&
    (operand.has(Implicit | Internal | EarlyClobber | DebugUse) || operand.tiedDef >= 0)
  ) {
    return 'an operand of a PHI cannot be implicit, internal, early-clobber or tied';
  }
  if (index === 0) {
    return operand.kind === 'register' && operand.register.virtual ? undefined : 'a PHI must define a virtual register';
  }
  if (index % 2 === 0) {
    return operand.kind === 'block'
      ? undefined
      : `a PHI needs a block after each input; ${shown(operand)} is ${kindOf(operand)}`;
  }
  if (operand.kind !== 'register')
    return `an input of a PHI must be a register; ${shown(operand)} is ${kindOf(operand)}`;
  return index === operands.length - 1 ? `${shown(operand)} needs the block that it comes from after it` : undefined;
}
