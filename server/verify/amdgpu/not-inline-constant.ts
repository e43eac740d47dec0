import type { OperandSlot, ValueType } from '../../target/model';
import { perOpcode } from '../../target/per-opcode';
import type { Rule } from '../rule';
import { shown, slotLabel } from '../wording';
import { surelyNeedsLiteral } from './operands';

const PACKED_CHECKED_SINCE = 22;
/** Before that, the verifier let anything through in packed and bf16 slots. */
const PLAIN_TYPES: ReadonlySet<ValueType | undefined> = new Set([
  'i16',
  'i32',
  'i64',
  'f16',
  'f32',
  'f64',
  'barrierId',
]);

const inlineOnlyIndices = perOpcode(({ slots }) =>
  slots.flatMap((slot, index) => (takesOnlyInline(slot) ? index : [])),
);

export const notInlineConstant: Rule = {
  code: 'not-inline-constant',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  perSubtarget: true,
  docs: {
    what: 'An operand that has no room for a literal holds a constant that is not inline.',
    why: 'Only -16 to 64 and the bits of ±0.5, ±1, ±2, ±4 and, from gfx8, 1/2π fit in the operand field itself.',
    bad: 'liveins: $sgpr0, $vgpr0\n%0:vgpr_32 = V_WRITELANE_B32 $sgpr0, «65», $vgpr0',
    good: 'liveins: $sgpr0, $vgpr0\n%0:vgpr_32 = V_WRITELANE_B32 $sgpr0, 63, $vgpr0',
  },
  appliesTo: (opcode) => inlineOnlyIndices(opcode).length > 0,
  checkInstruction(context, instruction) {
    for (const index of inlineOnlyIndices(instruction.opcode)) {
      const operand = instruction.operand(index);
      const slot = operand?.slot;
      if (operand === undefined || operand.kind === 'register' || slot === undefined) continue;
      if (context.target.release < PACKED_CHECKED_SINCE && !PLAIN_TYPES.has(slot.valueType)) continue;
      if (operand.kind === 'immediate' && !surelyNeedsLiteral(operand, context.subtarget)) continue;
      const floats = slot.valueType === 'i16' ? '' : ', or the bits of ±0.5, ±1, ±2 or ±4';
      const takes = slot.valueType === 'barrierId' ? 'an inline constant' : 'a register or an inline constant';
      return context.report(
        operand.span,
        `${slotLabel(operand)} takes ${takes} (-16 to 64${floats}); ${shown(operand)} would need a literal`,
      );
    }
  },
};

function takesOnlyInline({ kind, valueType }: OperandSlot): boolean {
  // The 64-bit move to either vector file is split later, and the verifier leaves its source alone.
  return (kind === 'inline' || kind === 'accumulator') && valueType !== 'av64';
}
