// AMDGPU's operand types are renumbered in most releases, so each is labelled by an operand known to have it.
import type { OperandSlot, ValueType } from '../../target/model';
import type { Dump } from '../dump';

export type OperandType = Pick<OperandSlot, 'kind' | 'valueType'>;

type Anchor = readonly [opcode: string, position: number, OperandSlot['kind'], ValueType?];

/** Where two anchors have one type, the earlier names it. An opcode is also tried with `_e64` after it. */
const ANCHORS: readonly Anchor[] = [
  ['S_MOV_B32', 1, 'source', 'i32'],
  ['S_MOV_B64', 1, 'source', 'i64'],
  ['V_ADD_U16_e32', 1, 'source', 'i16'],
  ['V_ADD_F32_e32', 1, 'source', 'f32'],
  ['V_RCP_F64_e32', 1, 'source', 'f64'],
  ['V_ADD_F16_e32', 1, 'source', 'f16'],
  ['V_PK_ADD_F16', 2, 'source', 'v2f16'],
  ['V_PK_ADD_I16', 2, 'source', 'v2i16'],
  ['V_PK_ADD_F32', 2, 'source', 'v2f32'],
  ['V_PK_MOV_B32', 2, 'source', 'v2i32'],
  ['V_DOT2_BF16_BF16', 6, 'source', 'bf16'],
  ['V_COS_BF16_e32', 1, 'source', 'bf16'],
  ['V_CVT_F32_BF16_e32', 1, 'source', 'bf16'],
  ['V_DOT2_BF16_BF16', 2, 'source', 'v2bf16'],
  ['V_PK_FMAC_F16_e32', 1, 'source', 'v2f16Splat'],
  ['V_CVT_PK_BF8_F16_gfx1250', 2, 'source', 'v2f16NoInline'],
  ['V_ADD_U16_sdwa', 2, 'inline', 'i16'],
  ['V_OR_B32_sdwa', 2, 'inline', 'i32'],
  ['S_CBRANCH_G_FORK', 0, 'inline', 'i64'],
  ['V_ADD_F16_sdwa', 2, 'inline', 'f16'],
  ['V_ADD_F32_sdwa', 2, 'inline', 'f32'],
  ['V_ADD_F64', 2, 'inline', 'f64'],
  ['V_MFMA_F64_16X16X4F64_vgprcd', 3, 'inline', 'f64'],
  ['V_DOT2_BF16_BF16_e64_dpp', 7, 'inline', 'bf16'],
  ['V_DOT2C_F32_F16_e64_dpp', 5, 'inline', 'v2f16'],
  ['V_DOT2_BF16_BF16_e64_dpp', 5, 'inline', 'v2bf16'],
  ['S_BARRIER_SIGNAL_IMM', 0, 'inline', 'barrierId'],
  ['AV_MOV_B64_IMM_PSEUDO', 1, 'inline', 'av64'],
  // LLVM 14 to 20 have types of their own for a source that shares the literal of its opcode.
  ['V_FMAAK_F16', 1, 'source', 'f16'],
  ['V_FMAAK_F32', 1, 'source', 'f32'],
  ['V_MFMA_I32_4X4X4I8', 3, 'accumulator', 'i32'],
  ['V_MFMA_F32_4X4X1F32', 3, 'accumulator', 'f32'],
  ['V_MFMA_F64_4X4X4F64', 3, 'accumulator', 'f64'],
  ['V_MADAK_F32', 3, 'literal', 'f32'],
  ['V_MADAK_F16', 3, 'literal', 'f16'],
  ['V_FMAAK_F64', 3, 'literal', 'f64'],
  ['V_ADD_F32_e64', 1, 'modifiers'],
  ['V_CMP_F_F16_sdwa', 0, 'register'],
];

export function labelOperandTypes(dump: Dump, doubt: (message: string) => void): Map<number, OperandType> {
  const byName = new Map(dump.opcodes.map((opcode) => [opcode.name, opcode]));
  const types = new Map<number, OperandType>();
  for (const [name, position, kind, valueType] of ANCHORS) {
    const type = (byName.get(name) ?? byName.get(`${name}_e64`))?.operands[position]?.[0];
    if (type === undefined || type < dump.firstTargetOperandType || types.has(type)) continue;
    // LLVM 8 predates gfx10, before which no packed operand held a literal; before 19, bf16 passed for an integer.
    types.set(type, {
      kind: dump.release === 8 && valueType?.startsWith('v2') ? 'inline' : kind,
      valueType: dump.release < 19 && valueType === 'v2bf16' ? 'v2i16' : valueType,
    });
  }
  for (const { name, operands } of dump.opcodes) {
    for (const [position, [type]] of operands.entries()) {
      if (type < dump.firstTargetOperandType || types.has(type)) continue;
      doubt(`no anchor labels operand type ${type}, as of operand ${position} of ${name}`);
      types.set(type, { kind: 'other', valueType: undefined });
    }
  }
  return types;
}
