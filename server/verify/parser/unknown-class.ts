import type { Span } from '../../syntax/span';
import { quoted } from '../../syntax/text';
import type { Target } from '../../target/model';
import type { Rule, RuleContext } from '../rule';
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
    for (const operand of instruction.operands) {
      if (operand.kind !== 'register' || !operand.register.virtual) continue;
      const name = operand.syntax?.registerClass;
      if (name === undefined || name.text === operand.register.registerClass?.name) continue;
      if (!isClassOrBank(context.target, name.text)) reportUnknownClass(context, instruction.spanOf(name), name.text);
    }
  },
};

/** `_` counts, as it stands for a bank that is not chosen yet. */
export function isClassOrBank(target: Target, name: string): boolean {
  return name === '_' || (target.registerClass(name) ?? target.bank(name)) !== undefined;
}

/** `written` is the name alone, where `span` also covers its quotes. */
export function reportUnknownClass(context: RuleContext, span: Span, name: string, written = span): void {
  const { target } = context;
  context.report(span, `LLVM ${target.release} has no register class or bank ${quoted(name)}`, {
    novelty: `the class ${quoted(name)}`,
    stopsPasses: true,
    fixes: () => classFixes(target, written, name),
  });
}
