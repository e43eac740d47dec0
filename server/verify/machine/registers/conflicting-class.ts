import type { MachineFunction } from '../../../ir/function';
import type { RegisterOperand } from '../../../ir/operands';
import type { VirtualRegister } from '../../../ir/virtual-register';
import { quoted } from '../../../syntax/text';
import type { Target } from '../../../target/model';
import { isClassOrBank } from '../../parser/unknown-class';
import type { Fix, Rule, RuleContext } from '../../rule';
import { classOrigin, suitsEveryMention } from '../classes';
import { oncePerRun } from '../facts';

const reported = oncePerRun(() => new Set<VirtualRegister>());

export const conflictingClass: Rule = {
  code: 'conflicting-class',
  severity: 'error',
  stage: 'parser',
  local: true,
  docs: {
    what: 'One virtual register is given two classes or banks.',
    why: 'Every annotation of a register must be the same, even where one class contains the other.',
    bad: '%0:sreg_32 = S_MOV_B32 1\n%1:sreg_32 = COPY %0:«sgpr_32»',
    good: '%0:sreg_32 = S_MOV_B32 1\n%1:sreg_32 = COPY %0:sreg_32',
    fixSafety: 'Unsafe: where both annotations suit the operands, either may be the right one.',
  },
  checkInstruction(context, { operands }) {
    for (const operand of operands) {
      if (operand.kind === 'register' && operand.showsClass) checkAnnotation(context, operand);
    }
  },
};

function checkAnnotation(context: RuleContext, operand: RegisterOperand): void {
  const register = operand.virtualRegister;
  const written = operand.syntax?.registerClass;
  if (register?.className === undefined || written === undefined || written.text === register.className) return;
  const { className } = register;
  if (!exists(context.target, className) || !exists(context.target, written.text)) return;
  if (reported(context).has(register)) return;
  reported(context).add(register);
  context.report(
    operand.parent.spanOf(written),
    `\`%${register.name}\` is already ${quoted(className)}, so it cannot be ${quoted(written.text)}`,
    {
      related: classOrigin(register, operand),
      culprit: register,
      fixes: () =>
        [className, written.text]
          .filter((name) => wouldServe(context.fn, register, name))
          .map((name) => annotateAll(register, name)),
    },
  );
}

function exists(target: Target, name: string): boolean {
  return target.architecture === 'other' || isClassOrBank(target, name);
}

function wouldServe(fn: MachineFunction, register: VirtualRegister, name: string): boolean {
  const registerClass = fn.target.registerClass(name);
  if (registerClass !== undefined) return registerClass.allocatable && suitsEveryMention(fn, register, registerClass);
  const isGeneric = name === '_' || fn.target.bank(name) !== undefined;
  const needsClass = ({ slot, subReg }: RegisterOperand): boolean =>
    (subReg ?? (slot && fn.subtarget.slotClass(slot))) !== undefined;
  return !isGeneric || (register.type !== undefined && !register.mentions().some(needsClass));
}

function annotateAll(register: VirtualRegister, text: string): Fix {
  const spans = register
    .mentions()
    .flatMap(({ parent, syntax }) =>
      syntax?.registerClass === undefined || syntax.registerClass.text === text
        ? []
        : [parent.spanOf(syntax.registerClass)],
    );
  const { declaration, classSpan, className } = register;
  if (declaration !== undefined && classSpan !== undefined && className !== text) spans.push(classSpan);
  const edits = spans.map(({ start, end }) => ({ start, end, text }));
  return { title: `Make \`%${register.name}\` \`${text}\` everywhere`, safety: 'unsafe', edits };
}
