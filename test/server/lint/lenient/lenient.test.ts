import { checkFix } from '../../../support/checks';
import { ruleCases } from '../../../support/rule-cases';

const unnamed = (line: string, runs = '') => `${runs}---\nname: f\nbody: |\n  bb.0:\n    ${line}\n...`;
const verbatim = { verbatim: true };
const swap = '$vgpr0, $vgpr1 = V_SWAP_B32 $vgpr1, $vgpr0, implicit $exec';

const dumpOf = (properties: string, opcode: string) =>
  `# Machine code for function f: ${properties}\n\nbb.0:\n  %0:vgpr_32 = IMPLICIT_DEF\n` +
  `  %1:vgpr_32 = ${opcode} 1, %0:vgpr_32, implicit-def $vcc, implicit $exec\n\n# End machine code for function f.\n`;
const onGfx10 = { ...verbatim, options: { mtriple: 'amdgcn', mcpu: 'gfx1030' } };

ruleCases('unavailable-opcode', [
  ['is quiet on what selection leaves for `finalize-isel`', dumpOf('IsSSA', 'V_ADD_CO_U32_e32'), onGfx10],
  [
    'is quiet on that in a file that llc printed there',
    unnamed('%0:vgpr_32 = V_ADD_CO_U32_e32 1, undef $vgpr0, implicit-def $vcc, implicit $exec').replace(
      'body',
      'isSSA: true\nbody',
    ),
    onGfx10,
  ],
  ['fires on that in a later dump', dumpOf('NoPHIs', '«V_ADD_CO_U32_e32»'), onGfx10],
  ['names the processor', swap.replace('V_SWAP_B32', '«$&»'), { cpu: 'fiji', message: /^fiji has no V_SWAP_B32/ }],
  ['is quiet where it exists', swap],
  ['is quiet on a pseudo', '$vgpr0_vgpr1 = V_MOV_B64_PSEUDO 0, implicit $exec'],
  ["is quiet for llc's default processor", unnamed(swap, '# RUN: llc -mtriple=amdgcn %s\n'), verbatim],
]);

ruleCases('unavailable-register', [
  [
    'fires past the last SGPR',
    '$sgpr101 = IMPLICIT_DEF\n«$sgpr102_sgpr103» = IMPLICIT_DEF',
    { message: /`\$sgpr101`/ },
  ],
  ['knows that gfx10 has more', '$sgpr104_sgpr105 = IMPLICIT_DEF', { cpu: 'gfx1010' }],
  ['fires past the last VGPR', '$vgpr255 = IMPLICIT_DEF\n«$vgpr255_vgpr256» = IMPLICIT_DEF'],
  ['knows that gfx1250 has more', '$vgpr300 = IMPLICIT_DEF', { cpu: 'gfx1250' }],
  ['fires once for a virtual AGPR', '«%0:agpr_32» = IMPLICIT_DEF\n$vgpr0 = COPY %0'],
  ['takes AGPRs on gfx908', '$agpr0 = IMPLICIT_DEF', { cpu: 'gfx908' }],
  ['fires on a later special register', '$sgpr0 = S_MOV_B32 «$sgpr_null»', { message: /before gfx10/ }],
  ['does not rest on a guess', unnamed('$vgpr300 = V_MOV_B32_e32 $sgpr105, implicit $exec'), verbatim],
]);

const sequence = (inputs: string) => `%0:vreg_96 = REG_SEQUENCE ${inputs}`;

ruleCases('size-mismatch', [
  ['fires on a narrow source', '$vgpr0_vgpr1 = COPY «$sgpr0»', { message: /32 bits, but `\$vgpr0_vgpr1` has 64/ }],
  ['is quiet on lane masks', '%0:vreg_1 = COPY $vcc\n$scc = COPY $vcc'],
  ['is quiet on a carry', '$vgpr0, %0:sreg_64 = V_ADD_CO_U32_e64 1, 2, 0, implicit $exec\n%1:vgpr_32 = COPY %0'],
  ['is quiet on halves', '$vgpr0 = COPY $vgpr1_lo16', { cpu: 'gfx1100' }],
  ['takes a sequence with a gap', sequence('$vgpr0, %subreg.sub0, $vgpr1, %subreg.sub2')],
  ['fires on a wide input', sequence('«$vgpr0_vgpr1», %subreg.sub0')],
  ['fires on a place past the end', sequence('$vgpr0, «%subreg.sub3»')],
  ['fires on an overlap', sequence('$vgpr0_vgpr1, %subreg.sub0_sub1, $vgpr2, «%subreg.sub1»')],
]);

const loads = (...offsets: (number | string)[]) =>
  offsets.map((offset) => `$vgpr0 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, ${offset}, 0, implicit $exec`).join('\n');

ruleCases('immediate-range', [
  ['knows the global offsets of gfx9', loads(-4096, 4095, '«-4097»'), { message: /-4096 to 4095/ }],
  ['of gfx10', loads(2047, '«2048»'), { cpu: 'gfx1010' }],
  ['of gfx12', loads(8388607, '«8388608»'), { cpu: 'gfx1200' }],
  ['does not rest on a guess', unnamed(loads(1 << 24)), verbatim],
  ['fires on a paired offset', '$vgpr0_vgpr1 = DS_READ2_B32_gfx9 $vgpr0, 255, «256», 0, implicit $exec'],
  ['takes -1 for true', '$vgpr0 = V_ADD_U32_e64 1, 2, -1, implicit $exec'],
  ['takes 32 bits of either sign', '$sgpr0 = S_MOV_B32 4294967295\n$sgpr0 = S_MOV_B32 «4294967296»'],
  ['fires on a 16-bit source', '$vgpr0 = V_ADD_U16_e32 «65536», $vgpr0, implicit $exec'],
  ['fires on a 64-bit literal', '$vcc = S_MOV_B64 «4294967296»'],
  ['which gfx1250 has room for', '$vcc = S_MOV_B64 4294967296', { cpu: 'gfx1250' }],
  ['as has a pseudo', '$vcc = S_MOV_B64_IMM_PSEUDO 4294967296'],
  [
    'takes the high half of a double',
    '$vgpr0_vgpr1 = V_RCP_F64_e32 4621819117588971520, implicit $mode, implicit $exec',
  ],
]);

describe('the fix for size-mismatch', () => {
  it('takes the lowest part', () => {
    checkFix(/Take the part/, {
      before: '%0:vreg_128 = IMPLICIT_DEF\n%1:vreg_64 = COPY ‸killed %0:vreg_128',
      after: '%0:vreg_128 = IMPLICIT_DEF\n%1:vreg_64 = COPY killed %0.sub0_sub1:vreg_128',
    });
  });
});

describe('typed-physical-register', () => {
  it('removes the type', () => {
    checkFix(/Remove the type/, {
      before: 'S_ENDPGM 0, implicit undef $vgpr0 (‸s32), implicit $exec',
      after: 'S_ENDPGM 0, implicit undef $vgpr0, implicit $exec',
    });
  });
});
