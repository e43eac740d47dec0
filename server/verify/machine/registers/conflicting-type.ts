import type { RegisterOperand } from '../../../ir/operands';
import type { VirtualRegister } from '../../../ir/virtual-register';
import type { LowLevelType } from '../../../syntax/body/nodes';
import { sameType } from '../../../syntax/body/types';
import type { Fix, Rule, RuleContext } from '../../rule';
import { oncePerRun } from '../facts';

const reported = oncePerRun(() => new Set<VirtualRegister>());

export const conflictingType: Rule = {
  code: 'conflicting-type',
  severity: 'error',
  stage: 'parser',
  local: true,
  docs: {
    what: 'One virtual register is given two types.',
    why: 'A register has one type throughout its function. A conversion defines a new register.',
    bad: '%0:_(s32) = G_IMPLICIT_DEF\n%1:_(s32) = COPY %0(«s64»)',
    good: '%0:_(s32) = G_IMPLICIT_DEF\n%1:_(s32) = COPY %0(s32)',
    fixSafety: 'Unsafe: either type may be the right one.',
  },
  checkInstruction(context, { operands }) {
    for (const operand of operands) {
      if (operand.kind === 'register' && operand.showsType) checkAnnotation(context, operand);
    }
  },
};

function checkAnnotation(context: RuleContext, operand: RegisterOperand): void {
  const register = operand.virtualRegister;
  const written = operand.syntax?.type;
  if (register?.type === undefined || written === undefined || sameType(written.type, register.type)) return;
  if (reported(context).has(register)) return;
  reported(context).add(register);
  const { name, type } = register;
  const origin = register.mentions().find(({ syntax }) => syntax?.type?.type === type);
  const span = operand.parent.spanOf(written);
  context.report(span, `\`%${name}\` already has the type \`${type.text}\`, so it cannot be \`${written.type.text}\``, {
    related: origin === undefined ? [] : [{ ...origin.span, message: `\`%${name}\` is \`${type.text}\`` }],
    culprit: register,
    fixes: () => [type, written.type].map((each) => retypeAll(register, each)),
  });
}

function retypeAll(register: VirtualRegister, type: LowLevelType): Fix {
  const edits = register
    .mentions()
    .flatMap(({ parent, syntax }) =>
      syntax?.type === undefined || syntax.type.type === type
        ? []
        : [{ ...parent.spanOf(syntax.type), text: type.text }],
    );
  return { title: `Make \`%${register.name}\` \`${type.text}\` everywhere`, safety: 'unsafe', edits };
}
