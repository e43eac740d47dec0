import type { Span } from '../../syntax/span';
import { quoted } from '../../syntax/text';
import type { Rule, RuleContext } from '../rule';
import { spellingFixes } from '../suggest';

export const unknownSubregister: Rule = {
  code: 'unknown-subregister',
  severity: 'error',
  stage: 'parser',
  local: true,
  restsOnTables: true,
  docs: {
    what: 'The target has no sub-register index of this name.',
    why: 'llc cannot read the line.',
    bad: '%0:vreg_64 = IMPLICIT_DEF\n%1:vgpr_32 = COPY %0.«sub_1»',
    good: '%0:vreg_64 = IMPLICIT_DEF\n%1:vgpr_32 = COPY %0.sub1',
  },
  checkInstruction(context, instruction) {
    for (const operand of instruction.operands) {
      if (operand.kind === 'register' && operand.subReg?.known === false && operand.syntax?.subReg !== undefined) {
        report(context, instruction.spanOf(operand.syntax.subReg), operand.subReg.name, '');
      } else if (operand.kind === 'subRegIndex' && !operand.subRegIndex.known) {
        report(context, operand.span, operand.subRegIndex.name, '%subreg.');
      }
    }
  },
};

function report(context: RuleContext, span: Span, name: string, sigil: string): void {
  const { target } = context;
  const names = (): string[] => target.subRegIndices().map((index) => index.name);
  context.report(span, `there is no sub-register index ${quoted(name)}`, {
    novelty: `the index ${quoted(name)}`,
    stopsPasses: true,
    fixes: () => spellingFixes(span, name, names(), sigil),
  });
}
