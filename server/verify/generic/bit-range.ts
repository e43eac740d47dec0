import type { Instruction } from '../../ir/instruction';
import type { Rule, RuleContext } from '../rule';
import { slotLabel } from '../wording';
import { bitsOf, elementOf, isKeyOf, reportNeed, stated, TYPE_RULES_SINCE, typedOperand, typeOf } from './types';

const CHECKS: Readonly<Record<string, (context: RuleContext, instruction: Instruction) => void>> = {
  G_EXTRACT: (context, instruction) => checkField(context, instruction, 0, 2),
  G_INSERT: (context, instruction) => checkField(context, instruction, 2, 3),
  G_SEXT_INREG: checkKeptBits,
  G_ASSERT_SEXT: checkKeptBits,
  G_ASSERT_ZEXT: checkKeptBits,
};

export const bitRange: Rule = {
  code: 'bit-range',
  severity: 'error',
  stage: 'verifier',
  local: true,
  docs: {
    what: 'The bits that a generic opcode extracts, inserts or extends are not a proper part of the value.',
    why: 'Offsets and widths count bits. The part must end within the value and be smaller than it.',
    bad: 'liveins: $vgpr0_vgpr1\n%0:_(s64) = COPY $vgpr0_vgpr1\n%1:_(s32) = G_EXTRACT %0, «48»',
    good: 'liveins: $vgpr0_vgpr1\n%0:_(s64) = COPY $vgpr0_vgpr1\n%1:_(s32) = G_EXTRACT %0, 32',
  },
  appliesTo: isKeyOf(CHECKS),
  checkInstruction(context, instruction) {
    if (context.target.release >= TYPE_RULES_SINCE) CHECKS[instruction.opcode.canonical]?.(context, instruction);
  },
};

function checkField(context: RuleContext, instruction: Instruction, partIndex: number, offsetIndex: number): void {
  const whole = typedOperand(instruction, 1);
  const part = typedOperand(instruction, partIndex);
  const offset = instruction.operand(offsetIndex);
  if (whole === undefined || part === undefined || offset?.kind !== 'immediate') return;
  if (typeOf(whole).scalable || typeOf(part).scalable) return;
  const bits = bitsOf(context, typeOf(part));
  const room = bitsOf(context, typeOf(whole)) - bits;
  if (room <= 0) {
    reportNeed(context, part, `to be smaller than the whole (${stated(whole)})`);
  } else if (offset.value > room) {
    context.report(
      offset.span,
      `${bits} bits from bit ${offset.value} reach past the end, as ${stated(whole)}; the offset can be at most ${room}`,
    );
  }
}

function checkKeptBits(context: RuleContext, instruction: Instruction): void {
  const source = typedOperand(instruction, 1);
  const width = instruction.operand(2);
  if (source === undefined || width?.kind !== 'immediate') return;
  const bits = bitsOf(context, elementOf(typeOf(source)));
  if (width.value < 1n || width.value >= bits) {
    const most = Number.isNaN(bits) ? 'less than all' : bits - 1;
    context.report(
      width.span,
      `${slotLabel(width)} counts the bits that are kept, 1 to ${most} as ${stated(source)}; it is ${width.value}`,
    );
  }
}
