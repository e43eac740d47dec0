import type { Instruction } from '../../../ir/instruction';
import type { Operand, RegisterOperand } from '../../../ir/operands';
import { operandName } from '../../../ir/print';
import type { Rule, RuleContext } from '../../rule';
import { replaceText } from '../../suggest';
import { kindOf, shown, slotLabel } from '../../wording';
import { oncePerRun } from '../facts';
import { SINCE } from '../since';

export const brokenTie: Rule = {
  code: 'broken-tie',
  severity: 'error',
  stage: 'verifier',
  local: true,
  restsOnTables: true,
  docs: {
    what: 'A use that the opcode ties to a def is another register or none, or a written tie contradicts the opcode.',
    why: 'A tied pair is one field of the encoding. Virtual registers may differ until the two-address pass has run.',
    bad: '$sgpr0 = S_ADDK_I32 «undef $sgpr1», 1, implicit-def $scc',
    good: '$sgpr0 = S_ADDK_I32 undef $sgpr0, 1, implicit-def $scc',
    fixSafety: 'Unsafe: the def may be the one to change.',
  },
  checkInstruction(context, instruction) {
    const { operands, explicitCount, opcode } = instruction;
    for (let index = opcode.defCount; index < operands.length; index++) {
      const operand = operands[index] as Operand;
      const tiedTo = index < explicitCount ? (opcode.slots[index]?.tiedTo ?? -1) : -1;
      if (operand.kind === 'register' && operand.tiedDef >= 0 && operand.tiedDef !== tiedTo) {
        const fault = writtenTieFault(instruction, operand, tiedTo);
        if (fault !== undefined) return context.report(operand.span, fault);
      }
      const def = tiedTo < 0 ? undefined : instruction.register(tiedTo);
      if (def !== undefined && reportsPair(context, def, operand)) return;
    }
  },
};

function writtenTieFault({ opcode }: Instruction, use: RegisterOperand, tiedTo: number): string | undefined {
  if (tiedTo >= 0) return `${slotLabel(use)} is tied to operand ${tiedTo}, not ${use.tiedDef}`;
  if (use.slot !== undefined) return `${slotLabel(use)} is not tied; only an implicit operand can add a tie`;
  const taken = opcode.slots.some((slot) => slot.tiedTo === use.tiedDef);
  return taken ? `${opcode.name} ties operand ${use.tiedDef} to another use already` : undefined;
}

function reportsPair(context: RuleContext, def: RegisterOperand, use: Operand): boolean {
  if (use.kind === 'register' && !mustMatch(context, def, use)) return false;
  const fault = use.kind === 'register' ? 'must be the same register' : `cannot be ${kindOf(use)}`;
  const name = use.kind === 'register' && !def.register.virtual ? use.syntax?.name : undefined;
  context.report(use.span, `${slotLabel(use)} is tied to ${shown(def)}, so it ${fault}`, {
    related: [{ ...def.span, message: 'the def that it is tied to' }],
    fixes: () => (name === undefined ? [] : [replaceText(use.parent.spanOf(name), operandName(def))]),
  });
  return true;
}

function mustMatch(
  context: RuleContext,
  { register: def }: RegisterOperand,
  { register: use }: RegisterOperand,
): boolean {
  const { target, fn } = context;
  if (def === use || def === target.noRegister || use === target.noRegister) return false;
  if (!def.virtual && !use.virtual) return true;
  return target.release < SINCE.freeVirtualTies && hasRedefinition(context) && !fn.isSnippet;
}

/** What these releases take for the end of SSA form: a def of a part is not enough. */
const hasRedefinition = oncePerRun(({ fn }) => fn.registers.some(({ defs }) => defs.count > 1));
