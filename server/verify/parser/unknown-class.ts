import { quoted } from '../../syntax/text';
import type { Rule } from '../rule';
import { classFixes } from './name-fixes';

export const unknownClass: Rule = {
  code: 'unknown-class',
  severity: 'error',
  stage: 'parser',
  local: true,
  restsOnTables: true,
  docs: {
    what: 'The name after the colon of a virtual register is neither a register class, nor a bank, nor `_`.',
    why: 'llc cannot read the line.',
    bad: '%0:«vgpr_64» = IMPLICIT_DEF',
    good: '%0:vreg_64 = IMPLICIT_DEF',
  },
  checkInstruction(context, instruction) {
    const { target } = context;
    for (const operand of instruction.operands) {
      if (operand.kind !== 'register' || !operand.register.virtual) continue;
      const name = operand.syntax?.registerClass;
      if (name === undefined || name.text === '_' || name.text === operand.register.registerClass?.name) continue;
      if (target.registerClass(name.text) !== undefined || target.bank(name.text) !== undefined) continue;
      const span = instruction.spanOf(name);
      context.report(span, `LLVM ${target.release} has no register class or bank ${quoted(name.text)}`, {
        novelty: `the class ${quoted(name.text)}`,
        stopsPasses: true,
        fixes: () => classFixes(target, span, name.text),
      });
    }
  },
};
