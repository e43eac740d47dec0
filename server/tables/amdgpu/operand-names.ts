// LLVM's libraries number operand names but hold no strings, so each number is labelled by an operand known to have it.
import { item } from '../../target/table/container';
import type { CompactOptions } from '../compact';
import type { Dump } from '../dump';

/** In these releases, the operands of this opcode have these names. `@N` moves to position N. */
type Anchor = readonly [opcode: string, names: string, releases?: { from?: number; to?: number }];

/** An opcode is also tried with `_gfx11` after it. Opcodes and positions that a release lacks are skipped. */
const ANCHORS: readonly Anchor[] = [
  ['BUFFER_ATOMIC_ADD_OFFEN_RTN', 'vdata vdata_in vaddr srsrc soffset offset'],
  ['TBUFFER_LOAD_FORMAT_X_OFFEN', '@5 format cpol tfe swz', { from: 13, to: 15 }],
  ['TBUFFER_LOAD_FORMAT_X_OFFEN', '@5 format cpol swz', { from: 16 }],
  ['TBUFFER_LOAD_FORMAT_X_OFFEN', '@5 format glc slc tfe dlc swz', { to: 12 }],
  ['BUFFER_ATOMIC_ADD_OFFEN_RTN', '@6 glc1', { from: 12, to: 12 }],
  ['GLOBAL_STORE_DWORD_SADDR', '@2 saddr'],
  ['DS_WRITE2_B32', 'addr data0 data1 offset0 offset1 gds'],
  ['DS_READ_U8_D16', 'vdst @4 vdst_in'],
  ['DS_BVH_STACK_RTN_B32', '@2 addr_in'],
  ['LDS_DIRECT_LOAD', '@1 waitvdst'],
  ['DS_DIRECT_LOAD', '@1 waitvdst waitvsrc'],
  ['EXP', 'tgt src0 src1 src2 src3 vm compr en'],
  ['S_ADDK_I32', 'sdst @2 simm16'],
  ['S_ATC_PROBE_IMM', 'sdata sbase'],
  ['S_LOAD_DWORD_SGPR', '@2 soff', { to: 14 }],
  ['S_BITSET0_B32', '@2 sdst_in', { from: 9 }],
  ['V_MADAK_F32', '@3 imm'],
  ['V_ADD_F32_sdwa', '@1 src0_modifiers @3 src1_modifiers @5 clamp omod dst_sel dst_unused src0_sel src1_sel'],
  ['V_ADD_F32_dpp', '@1 old @6 dpp_ctrl row_mask bank_mask bound_ctrl'],
  ['V_MOV_B32_dpp8_gfx10', '@3 dpp8 fi'],
  ['V_PK_FMA_F16', '@5 src2_modifiers @8 op_sel op_sel_hi neg_lo neg_hi'],
  ['V_INTERP_P1LL_F16', '@3 attr attrchan high'],
  ['V_INTERP_P10_F32_inreg', '@8 waitexp'],
  ['V_SWAP_B32', '@1 vdst1'],
  ['V_PERMLANE16_SWAP_B32_e32', '@1 src0_out'],
  ['V_BITOP3_B32_e64', '@4 bitop3'],
  ['V_CVT_F16_BF8_e64', '@3 byte_sel'],
  ['V_CVT_F32_BF8_OP_SEL_e64', '@2 byte_sel', { from: 19 }],
  ['V_CVT_SCALE_PK16_BF16_BF6_e64', '@3 scale_sel'],
  ['V_MFMA_F32_4X4X1F32', '@4 cbsz abid blgp'],
  ['V_MFMA_F32_4X4X1F32_e64', '@4 cbsz abid blgp'],
  ['V_MFMA_SCALE_F32_16X16X128_F8F6F4_f4_f4_e64', '@6 scale_src0 scale_src1'],
  ['V_MFMA_SCALE_F32_16X16X128_F8F6F4_f4_f4_e64', '@8 scale_op_sel scale_op_sel_hi', { to: 20 }],
  ['V_SWMMAC_BF16_16X16X32_BF16_w64_twoaddr', '@5 srcTiedDef @7 index_key_8bit'],
  ['V_SWMMAC_BF16_16X16X32_BF16_w32_twoaddr', '@7 index_key_16bit'],
  ['V_SWMMAC_BF16F32_16X16X64_BF16_w32_twoaddr', '@7 index_key_16bit matrix_a_reuse matrix_b_reuse'],
  ['V_SWMMAC_F16_16X16X128_BF8_BF8_w32_twoaddr', '@5 index_key_32bit'],
  ['V_WMMA_F32_16X16X128_F8F6F4_f4_f4_w32_threeaddr', '@5 matrix_a_fmt matrix_b_fmt'],
  ['V_WMMA_LD_SCALE16_PAIRED_B64', '@2 matrix_a_scale matrix_b_scale matrix_a_scale_fmt matrix_b_scale_fmt'],
  ['IMAGE_SAMPLE_V1_V1', '@3 ssamp dmask unorm cpol r128 tfe lwe da d16', { from: 13 }],
  ['IMAGE_SAMPLE_V1_V1', '@3 ssamp dmask unorm glc slc r128 tfe lwe da d16', { to: 12 }],
  ['IMAGE_SAMPLE_V1_V1_gfx10', '@1 vaddr0 @5 dim'],
  ['IMAGE_SAMPLE_V1_V1_gfx12', '@2 rsrc samp @9 a16'],
  ['IMAGE_SAMPLE_V1_V1_gfx10', '@11 a16', { from: 11, to: 12 }],
  ['IMAGE_ATOMIC_ADD_V1_V1_gfx10', '@9 a16', { from: 13 }],
  [
    'IMAGE_SAMPLE_C_D_CL_O_V1_V12_nsa_gfx10',
    '@2 vaddr1 vaddr2 vaddr3 vaddr4 vaddr5 vaddr6 vaddr7 vaddr8 vaddr9 vaddr10 vaddr11',
  ],
  ['IMAGE_BVH8_INTERSECT_RAY_gfx12', '@1 ray_origin_out ray_dir_out'],
  ['V_DUAL_FMAAK_F32_X_FMAAK_F32', 'vdstX vdstY src0X vsrc1X immX src0Y vsrc1Y'],
  ['V_DUAL_FMAC_F32_e32_X_FMAC_F32_e32', '@4 src2X @7 src2Y', { from: 16 }],
  [
    'V_DUAL_FMA_F32_e64_X_FMA_F32_e64_e96_gfx1250',
    '@2 src0X_modifiers @4 vsrc1X_modifiers @6 vsrc2X_modifiers vsrc2X src0Y_modifiers @10 vsrc1Y_modifiers @12 vsrc2Y_modifiers vsrc2Y',
  ],
  ['SI_CALL', 'dst @2 callee'],
  ['SI_TCRETURN', '@2 fpdiff'],
  ['SI_TCRETURN_GFX_WholeWave', 'orig_exec'],
  ['SI_CS_CHAIN_TC_W32', '@3 exec'],
  ['SI_CS_CHAIN_TC_W32_DVGPR', '@3 exec numvgprs fbexec fbcallee'],
  ['SI_INDIRECT_DST_V1', '@1 src idx @4 val'],
  ['SI_SPILL_S32_SAVE', 'data'],
  ['SI_SPILL_A32_SAVE', 'tmp', { to: 11 }],
  ['SI_BLOCK_SPILL_V1024_SAVE', '@4 mask'],
  ['FPTRUNC_ROUND_F16_F32_PSEUDO_t16_e64', '@6 round'],
];

/** What LLVM 22 calls operands that had other names. */
const CANONICAL: Readonly<Record<string, string>> = { soff: 'soffset', glc1: 'glc' };

/** For each opcode, the names of its operands. */
export function operandNames(
  dump: Dump,
  canonicalNames: readonly string[],
  { newest, doubt }: CompactOptions,
): (string | undefined)[][] {
  const labels = labelNameIds(dump, doubt);
  return dump.opcodes.map(({ name, operands }, id) => {
    const names = operands.map(([, nameId]) => labels.get(nameId));
    // Up to LLVM 14, scalar stores and atomics call the register that they add `offset`.
    if (/^S_\w+_SGPR/.test(name) && !names.includes('soffset'))
      return names.map((operand) => (operand === 'offset' ? 'soffset' : operand));
    // Some pseudo instructions got their names late.
    const later = newest?.opcode(item(canonicalNames, id));
    const borrows = later?.slots.length === names.length && !later.is.preISel && !later.is.targetIndependent;
    return borrows && names.every((operand) => operand === undefined) ? later.slots.map((slot) => slot.name) : names;
  });
}

function labelNameIds(dump: Dump, doubt: (message: string) => void): Map<number, string | undefined> {
  const labels = new Map<number, string | undefined>();
  const ids = new Map<string, number>();
  const disputed = new Set<number>();
  for (const { opcode, id, name } of anchoredOperands(dump)) {
    const rival = ids.get(name) ?? id;
    if ((labels.get(id) ?? name) !== name || rival !== id) {
      doubt(`operand ${name} of ${opcode} contradicts an earlier anchor`);
      disputed.add(id).add(rival);
    }
    labels.set(id, name);
    ids.set(name, id);
  }
  for (const [id, name = ''] of labels) labels.set(id, disputed.has(id) ? undefined : (CANONICAL[name] ?? name));
  for (const { name, operands } of dump.opcodes) {
    for (const [position, [, id]] of operands.entries()) {
      if (id < 0 || labels.has(id)) continue;
      doubt(`no anchor names operand ${position} of ${name}`);
      labels.set(id, undefined);
    }
  }
  return labels;
}

function* anchoredOperands({ release, opcodes }: Dump): Generator<{ opcode: string; id: number; name: string }> {
  const operandsOf = new Map(opcodes.map(({ name, operands }) => [name, operands]));
  for (const [opcode, names, { from = release, to = release } = {}] of ANCHORS) {
    if (release < from || release > to) continue;
    let position = 0;
    for (const name of names.split(' ')) {
      if (name.startsWith('@')) {
        position = Number(name.slice(1));
        continue;
      }
      const id = (operandsOf.get(opcode) ?? operandsOf.get(`${opcode}_gfx11`))?.[position++]?.[1] ?? -1;
      if (id >= 0) yield { opcode, id, name };
    }
  }
}
