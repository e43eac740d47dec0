import { fieldRange } from '../../target/amdgpu/field-ranges';
import { isInlineConstant } from '../../target/amdgpu/inline-constants';
import type { Opcode, Subtarget, ValueType } from '../../target/model';
import type { Rule, RuleContext } from '../../verify/rule';
import { slotLabel } from '../../verify/wording';
import { isProcessorNamed } from './processor';

const HALF_TYPES: ReadonlySet<ValueType> = new Set(['i16', 'f16', 'bf16']);
const DOUBLE_TYPES: ReadonlySet<ValueType> = new Set(['i64', 'f64', 'v2i32', 'v2f32', 'av64']);

export const immediateRange: Rule = {
  code: 'immediate-range',
  severity: 'warning',
  stage: 'lint',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  perSubtarget: true,
  docs: {
    what: 'An immediate does not fit the field that encodes it.',
    why: 'The verifier checks few ranges, and the encoder drops the bits that do not fit. Offsets are checked only where the processor is named.',
    bad: 'liveins: $vgpr0_vgpr1\n%0:vgpr_32 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, «4096», 0, implicit $exec',
    good: 'liveins: $vgpr0_vgpr1\n%0:vgpr_32 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 4092, 0, implicit $exec',
  },
  appliesTo: (opcode) => !opcode.is.targetIndependent && !opcode.is.preISel,
  checkInstruction(context, instruction) {
    const { opcode, explicitCount } = instruction;
    for (let index = 0; index < explicitCount; index++) {
      const value = instruction.immediate(index);
      // Every field holds 0 and 1, and most immediates are one of them.
      if (value === undefined || value === 0n || value === 1n) continue;
      const type = opcode.slots[index]?.valueType;
      const fault =
        type === undefined
          ? fieldFault(context, opcode, index, value)
          : sourceFault(opcode, value, type, context.subtarget);
      const operand = fault === undefined ? undefined : instruction.operand(index);
      if (operand !== undefined) context.report(operand.span, `${slotLabel(operand)} ${fault}`);
    }
  },
};

function fieldFault(context: RuleContext, opcode: Opcode, index: number, value: bigint): string | undefined {
  const range = fieldRange(opcode, index, context.subtarget);
  if (range === undefined || (value >= range.min && value <= range.max)) return undefined;
  if (opcode.slots[index]?.name === 'offset' && !opcode.is.DS && !isProcessorNamed(context)) return undefined;
  const isEitherSign = range.min < 0 && range.max > -range.min - 1;
  return `holds ${isEitherSign ? 0 : range.min} to ${range.max}; it is ${value}`;
}

function sourceFault(opcode: Opcode, value: bigint, type: ValueType, subtarget: Subtarget): string | undefined {
  if (value >= -0x8000n && value <= 0xffffn) return undefined;
  const fitsDword = value >= -0x80000000n && value <= 0xffffffffn;
  if (HALF_TYPES.has(type)) {
    // A 16-bit integer operand reads a float's inline constant as the low half of its 32 bits.
    return fitsDword && isInlineConstant(value, 'f32', subtarget) ? undefined : `has 16 bits; ${value} needs more`;
  }
  if (fitsDword) return undefined;
  if (!DOUBLE_TYPES.has(type)) return `has 32 bits; ${value} needs more`;
  if (opcode.name.includes('PSEUDO') || opcode.name.startsWith('SI_') || subtarget.has('64-bit-literals'))
    return undefined;
  if (opcode.slotIndex('imm') >= 0 || isInlineConstant(value, 'f64', subtarget)) return undefined;
  if (type !== 'f64') return `has room for a 32-bit literal; ${value} needs more`;
  return BigInt.asUintN(32, value) === 0n
    ? undefined
    : `keeps only the high half of a literal, and the low half of ${value} is not 0`;
}
