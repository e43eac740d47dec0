import { RegisterFlag, type OperandSyntax } from '../../../syntax/body/nodes';
import type { Rule } from '../../rule';

export const invalidTieIndex: Rule = {
  code: 'invalid-tie-index',
  severity: 'error',
  stage: 'parser',
  local: true,
  docs: {
    what: '`(tied-def N)` names no operand, one that is no def, or a def that is tied already.',
    why: 'The number counts all the operands from 0, those left of `=` first. A def has at most one tied use.',
    bad: '$vgpr0 = V_MOV_B32_e32 0, implicit $exec, implicit undef $vgpr0(tied-def «1»)',
    good: '$vgpr0 = V_MOV_B32_e32 0, implicit $exec, implicit undef $vgpr0(tied-def 0)',
  },
  checkInstruction(context, instruction) {
    const { syntax } = instruction;
    if (syntax === undefined || syntax.problem !== undefined) return;
    let taken: Set<number> | undefined;
    for (const operand of syntax.operands) {
      if (operand.kind !== 'register' || operand.tiedDef === undefined) continue;
      const { value } = operand.tiedDef;
      const fault = faultOf(syntax.operands, value, (taken ??= new Set()));
      if (fault !== undefined) return context.report(instruction.spanOf(operand.tiedDef), fault);
      taken.add(value);
    }
  },
};

function faultOf(operands: readonly OperandSyntax[], index: number, taken: ReadonlySet<number>): string | undefined {
  const def = operands[index];
  if (def === undefined) return `there is no operand ${index} to tie to; the last is ${operands.length - 1}`;
  if (def.kind !== 'register' || (def.flags & RegisterFlag.Def) === 0) {
    return `a use is tied to a def, and operand ${index} is none; operands count from 0`;
  }
  return taken.has(index) ? `operand ${index} is tied to another use already` : undefined;
}
