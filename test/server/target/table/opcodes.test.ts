import assert from 'node:assert/strict';
import { amdgpu, inReleases, names } from './releases';

const traits = (opcode, among) =>
  among
    .split(' ')
    .filter((trait) => opcode.is[trait])
    .join(' ');
const relatedIn = (target) => (name, relation) => target.opcode(name).related(relation)?.name;
const types = (opcode) =>
  opcode.slots.map(({ kind, valueType }) => [kind, valueType].filter(Boolean).join(':')).join(' ');

describe('opcodes', () => {
  inReleases('are interned and listed', (target) => {
    assert.equal(target.opcode('COPY'), target.canonicalOpcode('COPY'));
    for (const name of [target.opcodeNames()[0], target.opcodeNames().at(-1)])
      assert.equal(target.opcode(name).name, name);
    for (const name of ['', 'copy', 'S_MOV_B3', 'constructor', '~']) {
      assert.equal(target.opcode(name), undefined);
      assert.equal(target.canonicalOpcode(name), undefined);
    }
  });

  inReleases('name their operands', (target, release) => {
    const policy = release >= 13 ? 'cpol' : release >= 9 ? 'glc slc dlc' : 'glc slc';
    const buffer =
      release >= 16 ? 'cpol swz' : release >= 13 ? 'cpol tfe swz' : ['glc slc tfe', 'glc slc tfe dlc'][release - 8];
    const operands = (name) => names(target.canonicalOpcode(name).slots);
    assert.equal(operands('DS_READ2_B32'), 'vdst addr offset0 offset1 gds');
    assert.equal(operands('GLOBAL_LOAD_DWORD'), `vdst vaddr offset ${policy}`);
    assert.equal(
      operands('BUFFER_LOAD_DWORD_OFFEN'),
      `vdata vaddr srsrc soffset offset ${buffer ?? 'glc slc tfe dlc swz'}`,
    );
    assert.equal(operands('V_ADD_F32_e64'), 'vdst src0_modifiers src0 src1_modifiers src1 clamp omod');
    assert.equal(operands('V_MOV_B64_PSEUDO'), 'vdst src0');
    assert.equal(operands('INSERT_SUBREG'), 'dst supersrc subsrc subidx');
    assert.equal(operands('G_ADD'), 'dst src1 src2');
    assert.equal(operands('SI_IF'), 'saved_exec condition target');
    assert.equal(target.opcode('S_LOAD_DWORD_SGPR').slotIndex('soffset'), 2);
    assert.equal(target.opcode('S_STORE_DWORD_SGPR').slotIndex('soffset'), 2);
    assert.equal(target.opcode('S_MOV_B32').slotIndex('src1'), -1);
  });

  inReleases('type their operands', (target, release) => {
    assert.equal(types(target.opcode('S_AND_B64')), 'register source:i64 source:i64');
    assert.equal(types(target.opcode('V_MADAK_F16')).split(' ')[3], 'literal:f16');
    assert.match(
      types(target.opcode('V_MUL_F32_sdwa')),
      /^register modifiers inline:f32 modifiers inline:f32 immediate/,
    );
    assert.equal(types(target.opcode('V_FMA_MIX_F32')).split(' ')[2], 'inline:f16');
    assert.equal(types(target.opcode('V_PK_MUL_F16')).split(' ')[2], release === 8 ? 'inline:v2f16' : 'source:v2f16');
    assert.deepEqual(
      target.opcode('G_ICMP').slots.map(({ typeIndex }) => typeIndex),
      [0, undefined, 1, 1],
    );
  });

  inReleases('know defs, ties, implicit operands and sizes', (target, release) => {
    const add = target.canonicalOpcode('V_ADD_CO_U32_e32');
    assert.deepEqual(
      [add.defCount, add.bytes, names(add.implicitDefs), names(add.implicitUses)],
      [1, 4, 'vcc', 'exec'],
    );
    assert.equal(names(target.opcode('V_ADD_F32_e32').implicitUses), release >= 11 ? 'mode exec' : 'exec');
    assert.deepEqual(
      target.opcode('V_MAC_F32_e32').slots.map(({ tiedTo }) => tiedTo),
      [-1, -1, -1, 0],
    );
    assert.ok(target.canonicalOpcode('V_QSAD_PK_U16_U8_e64').slots[0].earlyClobber);
  });

  inReleases('have traits, whether or not the release has bits for them', (target) => {
    const among =
      'targetIndependent preISel meta debug terminator branch mayLoad mayStore SALU VALU VOP1 TRANS MUBUF MTBUF SMRD ' +
      'MIMG EXP FLAT DS GWS flatGlobal flatScratch scalarBuffer atomicReturn atomicNoReturn mac';
    for (const [name, expected] of Object.entries({
      COPY: 'targetIndependent',
      DBG_VALUE: 'targetIndependent meta debug',
      G_LOAD: 'targetIndependent preISel mayLoad',
      S_BRANCH: 'terminator branch SALU',
      V_SQRT_F32_e32: 'VALU VOP1 TRANS',
      V_MAC_F32_e64: 'VALU mac',
      BUFFER_STORE_DWORD_OFFSET: 'mayStore MUBUF',
      TBUFFER_LOAD_FORMAT_XY_IDXEN: 'mayLoad MTBUF',
      S_BUFFER_LOAD_DWORD_IMM: 'mayLoad SMRD scalarBuffer',
      IMAGE_SAMPLE_V1_V1: 'mayLoad MIMG',
      FLAT_STORE_DWORD: 'mayStore FLAT',
      SCRATCH_STORE_DWORD: 'mayStore FLAT flatScratch',
      GLOBAL_ATOMIC_OR_RTN: 'mayLoad mayStore FLAT flatGlobal atomicReturn',
      DS_ADD_U32: 'mayLoad mayStore DS atomicNoReturn',
    }))
      assert.equal(traits(target.opcode(name), among), expected, name);
    assert.ok(target.opcode('SI_SPILL_V32_SAVE').is.spill && target.opcode('DS_GWS_BARRIER').is.GWS);
  });

  inReleases('are related to their other forms', (target) => {
    const related = relatedIn(target);
    assert.equal(related('V_SUB_F32_e64', 'e32'), 'V_SUB_F32_e32');
    assert.equal(related('V_SUB_F32_e32', 'e64'), 'V_SUB_F32_e64');
    assert.equal(related('V_SUB_F32_e32', 'commuted'), 'V_SUBREV_F32_e32');
    assert.equal(related('V_SUBREV_F32_e32', 'commuted'), 'V_SUB_F32_e32');
    assert.equal(related('V_ADD_F32_e32', 'commuted'), undefined);
    assert.equal(related('S_CMP_LT_I32', 'sopk'), 'S_CMPK_LT_I32');
    assert.equal(related('V_OR_B32_e32', 'sdwa'), 'V_OR_B32_sdwa');
    assert.equal(related('V_OR_B32_sdwa', 'fromSdwa'), 'V_OR_B32_e32');
    assert.equal(related('V_OR_B32_e32', 'dpp32'), 'V_OR_B32_dpp');
    assert.equal(related('GLOBAL_LOAD_DWORD', 'globalSaddr'), 'GLOBAL_LOAD_DWORD_SADDR');
  });

  inReleases(
    'are related to the forms of later processors',
    (target) => {
      const related = relatedIn(target);
      assert.equal(related('V_OR_B32_e64', 'dpp64'), 'V_OR_B32_e64_dpp');
      assert.equal(related('GLOBAL_LOAD_DWORD_SADDR', 'globalVaddr'), 'GLOBAL_LOAD_DWORD');
      assert.equal(related('SCRATCH_LOAD_DWORD', 'scratchSaddrFromVaddr'), 'SCRATCH_LOAD_DWORD_SADDR');
      assert.equal(related('V_MFMA_F32_32X32X1F32_mac_e64', 'mfmaEarlyClobber'), 'V_MFMA_F32_32X32X1F32_e64');
    },
    { from: 15 },
  );

  inReleases('describe images', (target, release) => {
    const { variant, ...facts } = target.opcode('IMAGE_SAMPLE_C_L_V4_V4').image;
    assert.deepEqual(facts, {
      ...{ operation: 'IMAGE_SAMPLE_C_L', encoding: 'gfx6', dataDwords: 4, addressDwords: 4 },
      ...{ store: false, atomic: false, sampler: true, extraArguments: 1 },
      ...{ gradients: false, g16: false, coordinates: true, lodOrClampOrMip: true },
    });
    assert.equal(variant('gfx6', 2, 4).name, 'IMAGE_SAMPLE_C_L_V2_V4');
    assert.equal(variant('gfx10nsa', 1, 3)?.name, release >= 9 ? 'IMAGE_SAMPLE_C_L_V1_V3_nsa_gfx10' : undefined);
    assert.ok(
      target.opcode('IMAGE_STORE_V1_V1').image.store && target.opcode('IMAGE_ATOMIC_ADD_V1_V1_vi').image.atomic,
    );
    assert.equal(target.opcode('IMAGE_SAMPLE_D_G16_V4_V2')?.image.g16, release >= 11 ? true : undefined);
    assert.equal(target.opcode('DS_READ_B32').image, undefined);
  });

  inReleases('go by the names of LLVM 22', (target, release) => {
    const spelling = (canonical) => target.canonicalOpcode(canonical)?.name;
    assert.equal(spelling('V_SUBREV_CO_U32_e32'), release <= 11 ? 'V_SUBREV_I32_e32' : 'V_SUBREV_CO_U32_e32');
    assert.equal(spelling('V_ADD_I32_e64'), release <= 11 ? 'V_ADD_I32_gfx9' : 'V_ADD_I32_e64');
    assert.equal(target.opcode('V_ADD_I32_e64').canonical, release <= 11 ? 'V_ADD_CO_U32_e64' : 'V_ADD_I32_e64');
    assert.equal(spelling('V_FMA_F32_e64'), release <= 11 ? 'V_FMA_F32' : 'V_FMA_F32_e64');
    assert.equal(spelling('G_PTR_ADD'), release <= 9 ? 'G_GEP' : 'G_PTR_ADD');
    assert.equal(spelling('STRICT_WWM'), release <= 12 ? 'WWM' : 'STRICT_WWM');
    assert.equal(spelling('V_FMA_F32'), undefined);
  });

  it('take the _t16 opcodes on 32-bit registers for _fake16 ones', () => {
    assert.equal(amdgpu(16).opcode('V_ADD_F16_t16_e64')!.canonical, 'V_ADD_F16_fake16_e64');
    assert.equal(amdgpu(18).opcode('V_ADD_F16_t16_e64')!.canonical, 'V_ADD_F16_t16_e64');
  });
});
