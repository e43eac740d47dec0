import type { MachineFunction } from '../../ir/function';
import type { RegisterOperand } from '../../ir/operands';
import type { VirtualRegister } from '../../ir/virtual-register';
import type { Span } from '../../syntax/span';
import { scalarAt } from '../../syntax/yaml';
import { isGenericRegister } from '../machine/classes';
import type { Rule, RuleContext } from '../rule';
import { replaceText } from '../suggest';
import { shown } from '../wording';
import { isGeneric } from './types';

export const unfinishedSelection: Rule = {
  code: 'unfinished-selection',
  severity: 'error',
  stage: 'verifier',
  docs: {
    what: 'A function says that a step of GlobalISel has run, but holds what that step removes.',
    why: 'After `regBankSelected`, every register has a bank or a class. After `selected`, every register has a class and no generic opcode is left. Only the first such place is reported, since the slip is often the key.',
    bad: 'name: f\nregBankSelected: true\nbody: |\n  bb.0:\n    liveins: $vgpr0\n    «%0:_(s32)» = COPY $vgpr0',
    good: 'name: f\nregBankSelected: true\nbody: |\n  bb.0:\n    liveins: $vgpr0\n    %0:vgpr(s32) = COPY $vgpr0',
    fixSafety: 'Unsafe: the pass that the file tests may require the key.',
  },
  checkFunction(context) {
    const { fn } = context;
    const selected = fn.info.properties.selected === true;
    if (!selected && fn.info.properties.regBankSelected !== true) return;
    const generic = selected ? fn.select(isGeneric)[0] : undefined;
    if (generic !== undefined) {
      return report(context, 'selected', generic.opcodeSpan, `${generic.opcode.name} is a generic opcode`);
    }
    const operand = firstMention(fn, (register) =>
      selected ? isGenericRegister(register) : register.className === '_',
    );
    if (operand === undefined || context.isFaulty(operand.parent)) return;
    const lack = `${shown(operand)} has no ${selected ? 'class' : 'bank'}`;
    report(context, selected ? 'selected' : 'regBankSelected', operand.span, lack);
  },
};

function firstMention(fn: MachineFunction, test: (register: VirtualRegister) => boolean): RegisterOperand | undefined {
  for (const register of fn.registers) {
    const mention = test(register) ? (register.defs.first ?? register.uses.first) : undefined;
    if (mention !== undefined) return mention;
  }
  return undefined;
}

function report(context: RuleContext, key: string, span: Span, fault: string): void {
  const message = `${fault}, but the function says \`${key}: true\``;
  const value = scalarAt(context.fn.document.header, key);
  // A dump has no header: its first line makes the claim.
  if (value === undefined) return context.report(span, message);
  context.report(span, message, {
    related: [{ start: value.start, end: value.end, message: `\`${key}\` is set here` }],
    fixes: () => [replaceText(value, 'false', `Set \`${key}: false\``)],
  });
}
