import type { Operand } from '../../../ir/operands';
import { isVgprOnlyDppSource } from '../../../target/amdgpu/operand-limits';
import { describeClass } from '../../../target/describe';
import type { OperandSlot } from '../../../target/model';
import type { Rule, RuleContext } from '../../rule';
import { kindOf, shown, slotLabel } from '../../wording';
import { SINCE } from '../since';

export const wrongOperandKind: Rule = {
  code: 'wrong-operand-kind',
  severity: 'error',
  stage: 'verifier',
  local: true,
  restsOnTables: true,
  perSubtarget: true,
  docs: {
    what: 'An immediate stands where only a register can, or the reverse.',
    why: 'Most addresses, and `src1` of a 32-bit VALU encoding, have no room for a constant. Offsets and other fields are part of the encoding. It is a warning where llc lets it through: in source modifiers, and in `src1` of DPP before gfx1150.',
    bad: '%0:vgpr_32 = V_AND_B32_e32 undef $vgpr0, «1», implicit $exec',
    good: '%0:vgpr_32 = V_AND_B32_e32 1, undef $vgpr0, implicit $exec',
  },
  appliesTo: (opcode) => opcode.slots.length > opcode.defCount,
  checkInstruction(context, { opcode, operands, explicitCount }) {
    const count = Math.min(explicitCount, opcode.slots.length);
    for (let index = opcode.defCount; index < count; index++) {
      const operand = operands[index] as Operand;
      const slot = opcode.slots[index] as OperandSlot;
      const checked = needOf(context, operand, slot);
      const need = checked ?? uncheckedNeedOf(context, operand, slot);
      if (need === undefined) continue;
      const message = `${slotLabel(operand)} needs ${need}; ${shown(operand)} is ${kindOf(operand)}`;
      if (checked !== undefined) return context.report(operand.span, message);
      context.report(operand.span, message, { severity: 'warning' });
    }
  },
};

/** What the encoding needs though llc's verifier does not look. */
function uncheckedNeedOf({ subtarget }: RuleContext, operand: Operand, slot: OperandSlot): string | undefined {
  if (slot.kind === 'modifiers') return isImmediate(operand) ? undefined : 'an immediate';
  const needsVgpr = operand.kind !== 'register' && isVgprOnlyDppSource(operand.parent.opcode, operand.index, subtarget);
  return needsVgpr ? 'a VGPR before gfx1150' : undefined;
}

function needOf(context: RuleContext, operand: Operand, slot: OperandSlot): string | undefined {
  if (operand.kind === 'symbolic' && operand.isFrameIndex) return undefined;
  switch (slot.kind) {
    case 'register': {
      if (operand.kind === 'register') return undefined;
      if (!verifierChecks(context, operand) && !(amdgpuChecks(context, operand) && isImmediate(operand)))
        return undefined;
      const wanted = context.subtarget.slotClass(slot);
      return wanted === undefined ? 'a register' : `${describeClass(wanted)} (\`${wanted.name}\`)`;
    }
    case 'immediate':
    case 'literal':
      return !isImmediate(operand) && rejectsNonImmediate(context, operand, slot) ? 'an immediate' : undefined;
    case 'pcRelative':
      return operand.kind === 'register' && verifierChecks(context, operand) ? 'a block or a symbol' : undefined;
    default:
      return undefined;
  }
}

function rejectsNonImmediate(context: RuleContext, operand: Operand, slot: OperandSlot): boolean {
  if (slot.kind === 'literal') return amdgpuChecks(context, operand) && !/16/.test(slot.valueType ?? '');
  return amdgpuChecks(context, operand) || (operand.kind === 'register' && verifierChecks(context, operand));
}

/** The target-independent verifier passes over the last declared operand of a variadic opcode. */
function verifierChecks({ target }: RuleContext, { index, parent: { opcode } }: Operand): boolean {
  return target.release >= SINCE.operandKinds && !(opcode.is.variadic && index === opcode.slots.length - 1);
}

function amdgpuChecks({ target }: RuleContext, { parent: { opcode } }: Operand): boolean {
  return target.architecture === 'amdgpu' && !opcode.is.targetIndependent;
}

function isImmediate(operand: Operand): boolean {
  if (operand.kind === 'symbolic') return operand.node.kind === 'symbolicImmediate';
  return operand.kind === 'immediate' || operand.kind === 'subRegIndex';
}
