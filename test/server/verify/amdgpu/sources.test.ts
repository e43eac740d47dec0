import assert from 'node:assert/strict';
import { checkFix, checkRule } from '../../../support/checks';
import { load } from '../../../support/fixture';
import { NO_LIVENESS, ruleCases } from '../../../support/rule-cases';

const and = (sources: string) => `$vgpr0 = V_AND_B32_e64 ${sources}, implicit $exec`;
const or3 = (sources: string) => `$vgpr0 = V_OR3_B32_e64 ${sources}, implicit $exec`;
const select = (source: string) => `$vgpr0 = V_CNDMASK_B32_e32 ${source}, $vgpr1, implicit $vcc, implicit $exec`;
const madak = (source: string) => `$vgpr0 = V_MADAK_F32 ${source}, $vgpr1, 1000, implicit $mode, implicit $exec`;
const halfAdd = (source: string) =>
  `$vgpr0 = V_ADD_F16_e64 0, ${source}, 0, $vgpr1, 0, 0, implicit $mode, implicit $exec`;
const gfx10 = { cpu: 'gfx1010' };
const overlapping = '$vgpr0 = V_CNDMASK_B32_e64 0, $sgpr0, 0, $vgpr0, «$sgpr0_sgpr1», implicit $exec';

ruleCases('constant-bus', [
  ['blames the second SGPR', and('$sgpr0, «$sgpr1»'), { message: /`\$sgpr1` in `src1`.*only one.*reads `\$sgpr0`/ }],
  ['gives one error for three', or3('$sgpr0, «$sgpr1», $sgpr2')],
  ['counts a repeat once', and('$sgpr0, $sgpr0')],
  ['counts the parts of a virtual register once', `%0:sreg_64 = IMPLICIT_DEF\n${and('%0.sub0, %0.sub1')}`],
  ['does not count an inline constant', and('$sgpr0, 64')],
  ['counts an implicit $vcc', select('«$sgpr0»'), { message: /already reads `\$vcc`/ }],
  ['counts a literal', select('«65»')],
  ['lets a source overlap the implicit $vcc', select('$vcc_lo')],
  ['counts a mandatory literal', madak('«$sgpr0»')],
  ['allows two from gfx10', and('$sgpr0, $sgpr1'), gfx10],
  ['blames the third from gfx10', or3('$sgpr0, 100, «$sgpr2»'), gfx10],
  ['does not count the null register', or3('$sgpr0, $sgpr_null, $sgpr2'), gfx10],
  ['allows one in a 64-bit shift', '$vgpr0_vgpr1 = V_LSHLREV_B64_e64 $sgpr0, «$sgpr2_sgpr3», implicit $exec', gfx10],
  ['counts overlapping sources twice', overlapping],
  ['counts them once in LLVM 11', overlapping.replace(/[«»]/g, ''), { llvm: '11' }],
  ['does not count $vcc_lo in LLVM 8', and('$vcc_lo, $sgpr0'), { llvm: '8' }],
  ['lets a lane write select with $m0', '$vgpr0 = V_WRITELANE_B32 $sgpr0, $m0, $vgpr0'],
  ['does not let it select with an SGPR', '$vgpr0 = V_WRITELANE_B32 $sgpr0, «$sgpr1», $vgpr0'],
]);

describe('constant-bus, beyond one processor', () => {
  const file = (runs: string, line: string) => `${runs}---\nname: f\nbody: |\n  bb.0:\n    ${line}\n...`;

  it('links the first reader', () => {
    const fixture = and('$sgpr0, «$sgpr1»');
    const [{ related }] = checkRule('constant-bus', fixture, NO_LIVENESS);
    assert.deepEqual(
      related.map(({ start, end }) => load(fixture, NO_LIVENESS).text.slice(start, end)),
      ['$sgpr0'],
    );
  });

  it('names the RUN line that fails', () => {
    const runs = ['gfx1010', 'gfx900'].map((cpu) => `# RUN: llc -mtriple=amdgcn -mcpu=${cpu} %s\n`).join('');
    checkRule('constant-bus', file(runs, and('$sgpr0, «$sgpr1»')), { message: /\(for gfx900\)$/ });
  });

  it('reports only what no processor allows where none is named', () => {
    checkRule('constant-bus', file('', and('$sgpr0, $sgpr1')), { verbatim: true });
    checkRule('constant-bus', file('', or3('$sgpr0, $sgpr1, «$sgpr2»')), { verbatim: true });
  });
});

ruleCases('vop3-literal', [
  ['fires just past the inline integers', and('«-17», $vgpr1'), { message: /V_AND_B32_e32/ }],
  ['fires on a symbol', and('«&symbol», $vgpr1')],
  ['is quiet from gfx10', and('-17, $vgpr1'), gfx10],
  ['reads only the low half of a 32-bit source', and('4294967295, $vgpr1')],
  ['reads all of a 64-bit source', '$vgpr0_vgpr1 = V_LSHLREV_B64_e64 1, «4294967295», implicit $exec'],
  ['knows 1/2π from gfx8', and('1042479491, $vgpr1'), { cpu: 'fiji' }],
  ['and not before', and('«1042479491», $vgpr1'), { cpu: 'tahiti' }],
  ['takes a half 1.0 in a half source', halfAdd('15360')],
  ['does not take a single 1.0 there', halfAdd('«1065353216»')],
  ['takes no half 1.0 as a 16-bit integer', '$vgpr0 = V_ADD_U16_e64 «15360», $vgpr1, 0, implicit $exec'],
  ['though LLVM 10 did', '$vgpr0 = V_ADD_U16_e64 15360, $vgpr1, implicit $exec', { llvm: '10' }],
]);

ruleCases('second-literal', [
  ['fires in a scalar compare', 'S_CMP_EQ_U32 100, «200», implicit-def $scc'],
  ['lets two operands share one', 'S_CMP_EQ_U32 100, 100, implicit-def $scc'],
  ['is quiet in LLVM 8', 'S_CMP_EQ_U32 100, 200, implicit-def $scc', { llvm: '8' }],
  ['fires in a VOP3', and('100, «200»'), gfx10],
  ['counts a mandatory literal', madak('«100»'), gfx10],
  ['lets a source share it', madak('1000'), gfx10],
]);

const mfma = (source: string) =>
  `$agpr0_agpr1_agpr2_agpr3 = V_MFMA_F32_4X4X1F32_e64 $vgpr0, $vgpr1, ${source}, 0, 0, 0, implicit $mode, implicit $exec`;

ruleCases('not-inline-constant', [
  ['fires on an accumulator', mfma('«100»'), { cpu: 'gfx908', message: /`src2` of .* inline constant/ }],
  [
    'takes two inline halves in a move that is split later',
    '$vgpr0_vgpr1 = AV_MOV_B64_IMM_PSEUDO 1065353216, implicit $exec',
    { cpu: 'gfx942' },
  ],
  ['takes a float that is inline', mfma('1065353216'), { cpu: 'gfx908' }],
  ['fires on a symbol', '$vgpr0 = V_WRITELANE_B32 «&symbol», 0, $vgpr0'],
]);

ruleCases('sopk-immediate', [
  ['takes the ends of the signed range', '$sgpr0 = S_MOVK_I32 -32768\n$sgpr0 = S_MOVK_I32 32767'],
  ['fires past them', '$sgpr0 = S_MOVK_I32 «-32769»\n$sgpr0 = S_MOVK_I32 «32768»'],
  ['takes 65535 in an unsigned compare', 'S_CMPK_EQ_U32 $sgpr0, 65535, implicit-def $scc'],
  ['takes no negative value there', 'S_CMPK_EQ_U32 $sgpr0, «-1», implicit-def $scc', { message: /0 to 65535/ }],
  ['reads S_GETREG_B32 as unsigned', '$sgpr0 = S_GETREG_B32 «-2047», implicit $mode'],
  ['and as signed in LLVM 11', '$sgpr0 = S_GETREG_B32 -2047\n$sgpr0 = S_GETREG_B32 «63489»', { llvm: '11' }],
]);

const divScale = (sources: string) =>
  `$vgpr0, $vcc = V_DIV_SCALE_F32_e64 ${sources}, 0, 0, implicit $mode, implicit $exec`;

ruleCases('div-scale-sources', [
  ['takes the numerator', divScale('0, $vgpr2, 0, $vgpr1, 0, $vgpr2')],
  ['does not compare constants', divScale('0, $vgpr3, 0, $vgpr1, 0, 1')],
  ['takes neg', divScale('1, $vgpr1, 1, $vgpr1, 0, $vgpr2')],
  ['fires on abs', divScale('0, $vgpr1, 0, $vgpr1, «3», $vgpr2')],
]);

const packedAdd = (modifiers: number, source: string) =>
  `$vgpr0_vgpr1 = V_PK_ADD_F32 ${modifiers}, ${source}, 8, $vgpr2_vgpr3, 0, 0, 0, 0, 0, implicit $mode, implicit $exec`;

ruleCases('unsupported-scalar-source', [
  [
    'lets gfx90a write an SGPR to an AGPR',
    '$agpr0 = V_ACCVGPR_WRITE_B32_e64 $sgpr0, implicit $exec',
    { cpu: 'gfx90a' },
  ],
  ['wants $m0 in a gfx8 store', 'S_STORE_DWORD_SGPR $sgpr0, $sgpr2_sgpr3, «$sgpr4», 0', { cpu: 'fiji' }],
  ['takes any offset on gfx9', 'S_STORE_DWORD_SGPR $sgpr0, $sgpr2_sgpr3, $sgpr4, 0'],
  ['fires on the high half of a packed pair', packedAdd(8, '«$sgpr0_sgpr1»'), { cpu: 'gfx1250' }],
  ['takes its low half', packedAdd(0, '$sgpr0_sgpr1'), { cpu: 'gfx1250' }],
  ['takes both on gfx942', packedAdd(8, '$sgpr0_sgpr1'), { cpu: 'gfx942' }],
]);

describe('fixes for sources', () => {
  const fixes: [string, RegExp, string, string][] = [
    ['writes the bits of a float', /Change/, '$sgpr0 = S_MOV_B32 ‸float -2.0', '$sgpr0 = S_MOV_B32 -1073741824'],
    ['of a double', /Change/, '$vcc = S_MOV_B64 ‸double 1.0', '$vcc = S_MOV_B64 4607182418800017408'],
    ['of a half', /Change/, '$sgpr0 = S_MOV_B32 ‸half 0xH3C00', '$sgpr0 = S_MOV_B32 15360'],
    ['keeps the 16 bits of a SOPK immediate', /Change/, '$sgpr0 = S_MOVK_I32 ‸65534', '$sgpr0 = S_MOVK_I32 -2'],
    [
      'adds the implicit $exec before a comment',
      /Add `implicit \$exec`/,
      '$vgpr0_vgpr1 = ‸V_MOV_B64_PSEUDO $exec ; mask',
      '$vgpr0_vgpr1 = V_MOV_B64_PSEUDO $exec, implicit $exec ; mask',
    ],
  ];
  for (const [name, title, before, after] of fixes) it(name, () => checkFix(title, { ...NO_LIVENESS, before, after }));
});
