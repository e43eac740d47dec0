import { ruleCases } from '../../../support/rule-cases';

const move = (source: string, rest = '6, 0, 5', extra = '') =>
  `$vgpr0 = V_MOV_B32_sdwa 0, ${source}, 0, ${rest}, implicit $exec${extra}`;
const add = (omod: string) =>
  `$vgpr0 = V_ADD_F32_sdwa 0, $vgpr1, 0, $vgpr2, 0, ${omod}, 6, 0, 6, 6, implicit $mode, implicit $exec`;
const compare = (clamp: string) =>
  `$vcc = V_CMP_EQ_F32_sdwa 0, $vgpr1, 0, $vgpr2, ${clamp}, 6, 6, implicit-def $vcc, implicit $mode, implicit $exec`;
const fiji = { cpu: 'fiji' };

ruleCases('invalid-sdwa', [
  ['fires where there is no SDWA', move('$vgpr1').replace('V_MOV_B32_sdwa', '«$&»'), { cpu: 'gfx1100' }],
  ['takes an SGPR on gfx9', move('$sgpr0')],
  ['and not on gfx8', move('«$sgpr0»'), { ...fiji, message: /a VGPR on gfx8/ }],
  ['takes no constant', move('«1»')],
  ['does not check selectors before LLVM 21', move('$vgpr1', '7, 0, 5'), { llvm: '20' }],
  ['takes omod on gfx9', add('1')],
  ['and not on gfx8', add('«1»'), fiji],
  ['takes clamp in a compare on gfx8', compare('1'), fiji],
  ['and not on gfx9', compare('«1»')],
  [
    'takes no neg on an 8-bit float',
    '$vgpr0 = V_CVT_F32_FP8_sdwa «1», $vgpr1, 0, 0, 1, implicit $mode, implicit $exec',
    { cpu: 'gfx942' },
  ],
]);

ruleCases('sdwa-preserve', [
  ['wants the same physical register', move('$vgpr1', '5, 2, 4', ', «implicit $vgpr2(tied-def 0)»')],
  ['wants the use to be tied', move('$vgpr1', '5, «2», 4', ', implicit $vgpr0')],
  [
    'takes another virtual register',
    '%0:vgpr_32 = IMPLICIT_DEF\n%1:vgpr_32 = V_MOV_B32_sdwa 0, %0, 0, 5, 2, 4, implicit $exec, implicit %0(tied-def 0)',
  ],
]);

const dpp = (...controls: (number | string)[]) =>
  controls.map((control) => `$vgpr0 = V_MOV_B32_dpp $vgpr0, $vgpr1, ${control}, 15, 15, 0, implicit $exec`).join('\n');
const wide = (control: string) =>
  `$vgpr0_vgpr1 = V_CEIL_F64_dpp $vgpr0_vgpr1, 0, $vgpr2_vgpr3, ${control}, 15, 15, 0, implicit $mode, implicit $exec`;

ruleCases('invalid-dpp-control', [
  ['takes the patterns of gfx9', dpp(0, 255, 271, 303, 304, 316, 320, 323)],
  ['fires between them', dpp('«272»', '«288»', '«305»', '«324»', '«-1»')],
  ['fires on those of gfx10', dpp('«336»', '«352»'), { message: /`row_share`, which exists only from gfx10/ }],
  ['swaps them on gfx10', dpp(336, 367, '«304»', '«322»', '«368»'), { cpu: 'gfx1010' }],
  ['takes only row_newbcast of them on gfx90a', dpp(336, '«352»'), { cpu: 'gfx90a' }],
  ['limits 64-bit operations', `${wide('337')}\n${wide('«257»')}`, { cpu: 'gfx90a' }],
]);

const write = (rest: string, base = '$vgpr2') =>
  `V_MOVRELD_B32_e32 ${base}, $vgpr0, implicit $m0, implicit $exec, ${rest}`;
const tied = 'implicit-def $vgpr2_vgpr3, implicit $vgpr2_vgpr3(tied-def 4)';

ruleCases('movrel-vector', [
  [
    'wants the source in the tuple',
    '$vgpr0 = V_MOVRELS_B32_e32 «$vgpr1», implicit $m0, implicit $exec, implicit $vgpr2_vgpr3',
  ],
  [
    'takes a part of a virtual tuple',
    '%0:vreg_64 = IMPLICIT_DEF\n$vgpr0 = V_MOVRELS_B32_e32 %0.sub0, implicit $m0, implicit $exec, implicit %0',
  ],
  ['takes a write with its tie', write(tied)],
  ['wants the tie', write('implicit-def $vgpr2_vgpr3, «implicit $vgpr2_vgpr3»'), { message: /tied-def 4/ }],
  ['wants the destination in the tuple', write(tied, '«$vgpr4»')],
]);
