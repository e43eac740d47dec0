import assert from 'node:assert/strict';
import { decodeImmediate, decodeInlineAsmOperand } from '../../../../server/target/amdgpu/decode/index';
import { bundledTarget } from '../../../../server/target/load';

/** A processor, an opcode and its operand (the last by default), a value, its meaning, and a release other than 22. */
const ANSWERS: [string, string, number, string | undefined, number?][] = [
  ['tahiti', 'S_WAITCNT', 127, 'lgkmcnt(0)'],
  ['gfx900', 'S_WAITCNT', 127, 'vmcnt(15) lgkmcnt(0)'],
  ['gfx900', 'S_WAITCNT', 0x4f71, 'vmcnt(17)'],
  ['gfx900', 'S_WAITCNT_soft', -1, 'no wait'],
  ['gfx1010', 'S_WAITCNT', 0x0f70, 'vmcnt(0) lgkmcnt(15)'],
  ['gfx1100', 'S_WAITCNT', 0x07f7, 'vmcnt(1)'],
  ['gfx1010', 'S_WAITCNT_VSCNT', 2, 'vscnt(2)'],
  ['gfx1200', 'S_WAIT_KMCNT', 0, 'kmcnt(0)'],
  ['gfx1200', 'S_WAIT_STORECNT_DSCNT', 0x102, 'storecnt(1) dscnt(2)'],
  ['gfx1100', 'S_WAITCNT_DEPCTR', 0x0ffe, 'depctr_sa_sdst(0) depctr_va_vdst(0)'],
  ['gfx1030', 'S_WAITCNT_DEPCTR', 0xff7f, 'depctr_hold_cnt(0)'],
  ['gfx1010', 'S_WAITCNT_DEPCTR', 0xff7f, 'no wait'],
  ['gfx1100', 'S_DELAY_ALU', 0x491, 'instid0(VALU_DEP_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)'],
  ['gfx1100', 'S_DELAY_ALU', 12, undefined],
  ['gfx900', 'S_BFE_U32', 0x80010, 'offset 16, width 8: bits 16 to 23'],
  ['gfx900', 'S_BFE_I32', 0x10025, 'offset 5, width 1: bit 5'],
  ['gfx900', 'S_BFE_I64', 0x200028, 'offset 40, width 32: bits 40 to 63'],
  ['gfx900', 'S_BFE_U32', 3, 'offset 3, width 0: no bits'],
  ['gfx900', 'S_BFE_U32 src0', 0x80010, undefined],
  ['gfx942', 'SCHED_BARRIER', 0, 'nothing may cross'],
  ['gfx942', 'SCHED_BARRIER', 0x406, 'VALU, SALU, TRANS may cross'],
  ['gfx942', 'SCHED_GROUP_BARRIER mask', 0x108, 'a group of MFMA/WMMA, DS read'],
  ['gfx942', 'SCHED_GROUP_BARRIER size', 2, 'up to 2 instructions in the group'],
  ['gfx942', 'SCHED_GROUP_BARRIER', 1, 'ordered with the other groups of SyncID(1)'],
  ['gfx900', 'ATOMIC_FENCE ordering', 6, 'acq_rel'],
  ['gfx900', 'ATOMIC_FENCE ordering', 2, undefined],
  ['gfx900', 'ATOMIC_FENCE', 0, 'syncscope("singlethread")'],
  ['gfx900', 'ATOMIC_FENCE', 1, 'the system scope'],
  ['gfx900', 'S_NOP', 3, '4 wait states'],
  ['gfx900', 'S_SETREG_IMM32_B32', 0x0901, 'hwreg(HW_REG_MODE, 4, 2)'],
  ['gfx900', 'S_SETREG_IMM32_B32 imm', 0x0901, undefined],
  ['gfx942', 'S_GETREG_B32', 0xf814, 'hwreg(HW_REG_XCC_ID)'],
  ['gfx1010', 'S_GETREG_B32', 0xf814 - 0x10000, 'hwreg(HW_REG_FLAT_SCR_LO)'],
  ['gfx900', 'S_GETREG_B32', 0xf814, 'hwreg(20)'],
  ['gfx900', 'S_SENDMSG', 0x122, 'sendmsg(MSG_GS, GS_OP_EMIT, 1)'],
  ['gfx900', 'S_SENDMSG', 3, 'sendmsg(MSG_GS_DONE, GS_OP_NOP)'],
  ['gfx1100', 'S_SENDMSG', 3, 'sendmsg(MSG_DEALLOC_VGPRS)'],
  ['gfx1100', 'S_SENDMSG_RTN_B64', 131, 'sendmsg(MSG_RTN_GET_REALTIME)'],
  ['gfx900', 'S_SET_GPR_IDX_ON', 9, 'gpr_idx(SRC0,DST)'],
  ['gfx900', 'GLOBAL_LOAD_DWORD cpol', 0, 'default caching'],
  ['gfx900', 'GLOBAL_LOAD_DWORD cpol', 7, 'glc slc unknown bits 0x4'],
  ['gfx1030', 'GLOBAL_LOAD_DWORD cpol', 5, 'glc dlc'],
  ['gfx942', 'GLOBAL_LOAD_DWORD cpol', 19, 'sc0 nt sc1'],
  ['gfx942', 'S_LOAD_DWORD_IMM cpol', 1, 'glc'],
  ['gfx1200', 'GLOBAL_LOAD_DWORD cpol', 3, 'th:TH_LOAD_LU scope:SCOPE_CU'],
  ['gfx1200', 'GLOBAL_STORE_DWORD cpol', 27, 'th:TH_STORE_BYPASS scope:SCOPE_SYS'],
  ['gfx1200', 'GLOBAL_ATOMIC_ADD_RTN cpol', 17, 'th:TH_ATOMIC_RETURN scope:SCOPE_DEV'],
  ['gfx900', 'GLOBAL_LOAD_DWORD glc', -1, 'glc', 11],
  ['gfx900', 'V_ADD_F32_e64 src1_modifiers', 3, 'neg abs'],
  ['gfx900', 'V_ADD_F32_e64 omod', 3, 'div:2'],
  ['gfx900', 'V_ADD_F32_e64 src0', 3, undefined],
  ['gfx900', 'V_FMA_F16_gfx9_e64 src0_modifiers', 12, 'op_sel dst_op_sel'],
  ['gfx900', 'V_PK_ADD_F16 src0_modifiers', 10, 'neg_hi op_sel_hi'],
  ['gfx906', 'V_FMA_MIX_F32 src0_modifiers', 10, 'abs op_sel_hi'],
  ['gfx900', 'V_OR_B32_sdwa src0_modifiers', 16, 'sext'],
  ['gfx900', 'V_OR_B32_sdwa src0_modifiers', 1, 'sext', 20],
  ['gfx900', 'V_OR_B32_sdwa src1_sel', 5, 'src1_sel:WORD_1'],
  ['gfx900', 'V_OR_B32_sdwa dst_unused', 2, 'dst_unused:UNUSED_PRESERVE'],
  ['gfx900', 'V_MOV_B32_dpp dpp_ctrl', 0x1b, 'quad_perm:[3,2,1,0]'],
  ['gfx900', 'V_MOV_B32_dpp dpp_ctrl', 0x143, 'row_bcast:31'],
  ['gfx90a', 'V_MOV_B32_dpp dpp_ctrl', 0x151, 'row_newbcast:1'],
  ['gfx1010', 'V_MOV_B32_dpp dpp_ctrl', 0x138, 'wave_shr:1, only before gfx10'],
  ['gfx900', 'V_MOV_B32_dpp row_mask', 10, 'row_mask:0xa, writes rows 1, 3'],
  ['gfx1010', 'V_MOV_B32_dpp8_gfx10 dpp8', 0xfac688, 'dpp8:[0,1,2,3,4,5,6,7]'],
  ['gfx1010', 'V_MOV_B32_dpp8_gfx10 fi', 233, 'fi:0'],
  ['gfx900', 'DS_SWIZZLE_B32 offset', 0x041f, 'swizzle(SWAP,1)'],
  ['gfx900', 'DS_SWIZZLE_B32 offset', 0x0907, 'swizzle(BITMASK_PERM,"01pip")'],
  ['gfx900', 'DS_READ2ST64_B64_gfx9 offset1', 3, '1536 bytes (3 × 512)'],
  ['gfx900', 'DS_WRITE2_B32 offset0', 5, '20 bytes (5 × 4)'],
  ['gfx1010', 'IMAGE_LOAD_V2_V1_gfx10 dmask', 9, 'dmask:0x9, channels x w'],
  ['gfx1010', 'IMAGE_LOAD_V2_V1_gfx10 dim', 5, 'dim:SQ_RSRC_IMG_2D_ARRAY'],
  ['gfx900', 'TBUFFER_LOAD_FORMAT_X_OFFSET format', 116, 'format:[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_FLOAT]'],
  ['gfx1010', 'TBUFFER_LOAD_FORMAT_X_OFFSET format', 63, 'format:[BUF_FMT_32_32_SINT]'],
  ['gfx1100', 'TBUFFER_LOAD_FORMAT_X_OFFSET format', 63, 'format:[BUF_FMT_32_32_32_32_FLOAT]'],
  ['gfx900', 'EXP tgt', 35, 'param3'],
  ['gfx1100', 'EXP tgt', 35, undefined],
];

describe('decodeImmediate', () => {
  for (const [cpu, place, value, meaning, release = 22] of ANSWERS) {
    it(`reads ${value} in ${place} on ${cpu} as ${meaning ?? 'a number'}`, () => {
      const target = bundledTarget('amdgpu', release)!;
      const [name, operand] = place.split(' ');
      const opcode = target.opcode(name!)!;
      const index = operand === undefined ? opcode.slots.length - 1 : opcode.slotIndex(operand);
      assert.ok(index >= 0);
      assert.equal(decodeImmediate(opcode, index, BigInt(value), target.subtarget('amdgcn', cpu, '')), meaning);
    });
  }
});

describe('decodeInlineAsmOperand', () => {
  const decode = (release: number, ...words: (number | undefined)[]) => {
    const values = [undefined, ...words].map((word) => (word === undefined ? undefined : BigInt(word)));
    return values.flatMap((_, index) => decodeInlineAsmOperand(values, index, bundledTarget('amdgpu', release)!) ?? []);
  };

  it('reads the flags and each group, but not an immediate argument', () => {
    assert.deepEqual(decode(22, 9, 13, 12, 2147483657, undefined, 262158, undefined), [
      'sideeffect mayload attdialect',
      'imm, for the next operand',
      'reguse tiedto:$0, for the next operand',
      'mem:m, for the next operand',
    ]);
  });

  it("takes class numbers from the file's release", () => {
    for (const [release, word] of [
      [11, 1835017],
      [16, 1769481],
      [22, 1245193],
    ] as const) {
      assert.equal(decode(release, 0, word, undefined)[1], 'reguse:vgpr_32, for the next operand');
    }
  });
});
