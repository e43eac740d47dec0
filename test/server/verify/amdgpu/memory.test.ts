import { checkFix } from '../../../support/checks';
import { NO_LIVENESS, ruleCases } from '../../../support/rule-cases';

const RESOURCE = '$sgpr0_sgpr1_sgpr2_sgpr3_sgpr4_sgpr5_sgpr6_sgpr7';
const SAMPLER = '$sgpr8_sgpr9_sgpr10_sgpr11';
const END = 'implicit $exec :: (load (s32))';

ruleCases('unsupported-field', [
  ['takes a FLAT offset from gfx9', '$vgpr0 = FLAT_LOAD_DWORD $vgpr0_vgpr1, 16, 0, implicit $exec, implicit $flat_scr'],
  ['takes gds on gfx900', '$vgpr0 = DS_READ_B32 $vgpr0, 0, 1, implicit $m0, implicit $exec'],
  ['and not on gfx90a', '$vgpr0 = DS_READ_B32 $vgpr0, 0, «1», implicit $m0, implicit $exec', { cpu: 'gfx90a' }],
  [
    'unless in LLVM 17',
    '$vgpr0 = DS_READ_B32 $vgpr0, 0, 1, implicit $m0, implicit $exec',
    { cpu: 'gfx90a', llvm: '17' },
  ],
  [
    'takes a scaled offset on gfx1250',
    '$vgpr0 = GLOBAL_LOAD_DWORD_SADDR $vcc, $vgpr0, 0, 2048, implicit $exec',
    { cpu: 'gfx1250' },
  ],
  [
    'but not without a scalar base',
    '$vgpr0 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, «2048», implicit $exec',
    { cpu: 'gfx1250' },
  ],
  ['nor on gfx1200', '$vgpr0 = GLOBAL_LOAD_DWORD_SADDR $vcc, $vgpr0, 0, «2049», implicit $exec', { cpu: 'gfx1200' }],
]);

const load = (mask: string, { tfe = 0, d16 = 0 } = {}) =>
  `$vgpr0_vgpr1 = IMAGE_LOAD_V2_V1 $vgpr0, ${RESOURCE}, ${mask}, 0, 0, 0, ${tfe}, 0, 0, ${d16}, ${END}`;

ruleCases('image-result-size', [
  ['takes a larger result', load('8')],
  ['names the opcode that has room', load('«7»'), { message: /3 dwords, but `vdata` holds 2; IMAGE_LOAD_V3_V1/ }],
  ['counts the status of tfe', load('«3»', { tfe: 1 })],
  ['packs d16 values', load('15', { d16: 1 })],
  ['but not on fiji', load('«15»', { d16: 1 }), { cpu: 'fiji' }],
]);

const sample = (opcode: string, address: string, dim: string, a16 = 0) =>
  `$vgpr0 = ${opcode} ${address}, ${RESOURCE}, ${SAMPLER}, 1, ${dim}, 0, 0, 0, ${a16}, 0, 0, 0, ${END}`;
const gfx10 = { cpu: 'gfx1010' };

ruleCases('image-address-size', [
  ['fires on a dim out of range', sample('IMAGE_SAMPLE_V1_V1_gfx10', '$vgpr0', '«8»'), gfx10],
  [
    'counts the level of detail',
    sample('IMAGE_SAMPLE_L_V1_V2_gfx10', '$vgpr0_vgpr1', '«1»'),
    { ...gfx10, message: /takes 3 address dwords.*IMAGE_SAMPLE_L_V1_V3_gfx10/ },
  ],
  ['packs 16-bit addresses', sample('IMAGE_SAMPLE_L_V1_V2_gfx10', '$vgpr0_vgpr1', '1', 1), gfx10],
  ['counts separate registers', sample('IMAGE_SAMPLE_D_V1_V3_nsa_gfx10', '$vgpr0, $vgpr2, $vgpr4', '0'), gfx10],
  ['and misses none of them', sample('IMAGE_SAMPLE_D_V1_V3_nsa_gfx10', '$vgpr0, $vgpr2, $vgpr4', '«1»'), gfx10],
  [
    'counts a last tuple',
    sample('IMAGE_SAMPLE_D_V1_V6_nsa_gfx11', '$vgpr0, $vgpr1, $vgpr2, $vgpr3, $vgpr4_vgpr5', '1'),
    { cpu: 'gfx1100' },
  ],
]);

const bare = `$vgpr0 = IMAGE_LOAD_V1_V1 $vgpr0, ${RESOURCE}, 1, 0, 0, 0, 0, 0, 0, 0, implicit $exec`;

ruleCases('image-memory-operand', [
  ['is quiet on a query', bare.replace('IMAGE_LOAD', 'IMAGE_GET_RESINFO').replace('0, implicit', 'implicit')],
  ['is quiet in LLVM 10', bare.replace('implicit', '0, implicit'), { llvm: '10' }],
]);

describe('fixes for memory instructions', () => {
  it('adds the memory operand of an image', () => {
    checkFix(/Add a memory operand/, {
      ...NO_LIVENESS,
      before: `${bare.replace('IMAGE', '‸IMAGE')} ; texel`,
      after: `${bare} :: (load unknown-size) ; texel`,
    });
  });

  it('clears only the scaling bit', () => {
    checkFix(/Change to `1`/, {
      ...NO_LIVENESS,
      before: '$vgpr0 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, ‸2049, implicit $exec',
      after: '$vgpr0 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 1, implicit $exec',
    });
  });
});
