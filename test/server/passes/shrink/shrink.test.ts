import { checkBlocked, checkFix, checkPass, checkRule } from '../../../support/checks';
import { dedent, EXEC, type FixtureOptions } from '../../../support/fixture';

const PASS = 'si-shrink-instructions';
const FLOAT = 'implicit $mode, implicit $exec';
const SCC = 'implicit-def $scc';
const DEAD_SCC = 'implicit-def dead $scc';
const VGPR = '%0:vgpr_32 = IMPLICIT_DEF';
const RESOURCES = '$sgpr0_sgpr1_sgpr2_sgpr3_sgpr4_sgpr5_sgpr6_sgpr7, $sgpr8_sgpr9_sgpr10_sgpr11';
const SAMPLE = `${RESOURCES}, 1, 1, 0, 0, 0, 0, 0, 0, 0, ${EXEC} :: (load (s32))`;
const untracked = (options?: FixtureOptions) => ({ header: 'tracksRegLiveness: false', ...options });
const gfx1010 = { cpu: 'gfx1010' };

describe('shrinking', () => {
  const rewrites: [before: string, after: string, saved: number, options?: FixtureOptions][] = [
    [`$vgpr0 = V_MOV_B32_e32 -65, ${EXEC}`, `$vgpr0 = V_NOT_B32_e32 64, ${EXEC}`, 4],
    [`$vgpr0 = V_MOV_B32_e32 2147483648, ${EXEC}`, `$vgpr0 = V_BFREV_B32_e32 1, ${EXEC}`, 4],
    ['$sgpr0 = S_MOV_B32 4294934528', '$sgpr0 = S_MOVK_I32 -32768', 4],
    [
      '$sgpr0 = S_MOV_B32 target-flags(amdgpu-rel32-lo) 100',
      '$sgpr0 = S_MOVK_I32 target-flags(amdgpu-rel32-lo) 100',
      4,
    ],
    ['$sgpr0 = S_MOV_B32 -2147483648', '$sgpr0 = S_BREV_B32 1', 4],
    [`$sgpr0 = S_ADD_I32 $sgpr0, 1000, ${SCC}`, `$sgpr0 = S_ADDK_I32 $sgpr0, 1000, ${SCC}`, 4],
    ['$sgpr0 = S_MUL_I32 $sgpr0, 4294966296', '$sgpr0 = S_MULK_I32 $sgpr0, -1000', 4],
    [`S_CMP_LT_I32 500, $sgpr0, ${SCC}`, `S_CMPK_GT_I32 $sgpr0, 500, ${SCC}`, 4],
    [`S_CMP_EQ_U32 $sgpr0, -500, ${SCC}`, `S_CMPK_EQ_I32 $sgpr0, -500, ${SCC}`, 4],
    [`S_CMP_LG_U32 $sgpr0, 65535, ${SCC}`, `S_CMPK_LG_U32 $sgpr0, 65535, ${SCC}`, 4],
    [`$sgpr0 = S_AND_B32 killed $sgpr0, -1025, ${DEAD_SCC}`, '$sgpr0 = S_BITSET0_B32 10, killed $sgpr0', 4],
    [`$sgpr0 = S_OR_B32 $sgpr0, -2147483648, ${DEAD_SCC}`, '$sgpr0 = S_BITSET1_B32 31, $sgpr0', 4],
    [`$sgpr0 = S_OR_B32 $sgpr0, 128, ${DEAD_SCC}`, '$sgpr0 = S_BITSET1_B32 7, implicit $sgpr0', 4, { llvm: '8' }],
    [`$sgpr0 = S_AND_B32 $sgpr0, -65, ${SCC}`, `$sgpr0 = S_ANDN2_B32 $sgpr0, 64, ${SCC}`, 4],
    [
      `$sgpr0 = S_XOR_B32 $sgpr0, -20, ${SCC}, implicit-def $sgpr0_sgpr1`,
      `$sgpr0 = S_XNOR_B32 $sgpr0, 19, ${SCC}, implicit-def $sgpr0_sgpr1`,
      4,
    ],
    [
      `$vgpr0 = IMAGE_SAMPLE_V1_V2_nsa_gfx10 killed $vgpr2, killed $vgpr3, ${SAMPLE}`,
      `$vgpr0 = IMAGE_SAMPLE_V1_V2_gfx10 killed $vgpr2_vgpr3, ${SAMPLE}`,
      4,
      gfx1010,
    ],
    [
      `$vgpr0 = nsz V_FMA_F32_e64 0, $vgpr1, 0, $sgpr2, 0, 1000, 0, 0, ${FLOAT}`,
      `$vgpr0 = nsz V_FMAAK_F32 $sgpr2, $vgpr1, 1000, ${FLOAT}`,
      4,
      gfx1010,
    ],
    [
      `$vgpr0 = V_MAD_F32_e64 0, $vgpr1, 0, 1000, 0, $vgpr2, 0, 0, ${FLOAT}`,
      `$vgpr0 = V_MADMK_F32 $vgpr1, 1000, $vgpr2, ${FLOAT}`,
      4,
      gfx1010,
    ],
    [
      `$vgpr0, dead $vcc = V_ADD_CO_U32_e64 $vgpr1, $sgpr2, 0, ${EXEC}`,
      `$vgpr0 = V_ADD_CO_U32_e32 $sgpr2, $vgpr1, implicit-def dead $vcc, ${EXEC}`,
      4,
    ],
    [
      `$vgpr0, $vcc = V_SUB_I32_e64 $vgpr1, $sgpr2, ${EXEC}`,
      `$vgpr0 = V_SUBREV_I32_e32 $sgpr2, $vgpr1, implicit-def $vcc, ${EXEC}`,
      4,
      { llvm: '8' },
    ],
    [`$vcc = V_CMP_LT_U32_e64 $vgpr1, 5, ${EXEC}`, `V_CMP_GT_U32_e32 5, $vgpr1, implicit-def $vcc, ${EXEC}`, 4],
    [
      `$vgpr0 = V_CNDMASK_B32_e64 0, 0, 0, $vgpr1, killed $vcc_lo, ${EXEC}, implicit $vgpr5`,
      `$vgpr0 = V_CNDMASK_B32_e32 0, $vgpr1, implicit killed $vcc, ${EXEC}, implicit $vgpr5`,
      4,
      gfx1010,
    ],
    [
      `$vgpr0 = V_MAC_F32_e64 0, $vgpr1, 0, $vgpr2, 0, $vgpr0, 0, 0, ${FLOAT}`,
      `$vgpr0 = V_MAC_F32_e32 $vgpr1, $vgpr2, $vgpr0, ${FLOAT}`,
      4,
    ],
  ];
  for (const [before, after, saved, options] of rewrites) {
    it(`makes ${after}`, () => {
      const marked = before.replace(/\b[A-Z]\w+/, '«$&»');
      checkRule('missed-shrink', marked, { ...untracked(options), message: new RegExp(`save ${saved} bytes`) });
      checkFix(/^Shrink/, { ...untracked(options), before: marked, after });
      checkPass(PASS, { ...untracked(options), before, after });
    });
  }

  it('folds a constant into the short form, and counts the move that goes', () => {
    const before = `
      ${VGPR}
      %1:vgpr_32 = V_MOV_B32_e32 1000, ${EXEC}
      %2:vgpr_32 = «V_SUB_U32_e64» %0, %1, 0, ${EXEC} ; stays`;
    checkRule('missed-shrink', before, { message: /save 8 bytes, with the move/ });
    checkFix(/^Shrink to V_SUBREV_U32_e32$/, {
      before,
      after: `${VGPR}\n%2:vgpr_32 = V_SUBREV_U32_e32 1000, %0, ${EXEC} ; stays`,
    });
  });

  it('folds the part of a constant that is read', () => {
    checkPass(PASS, {
      before: `${VGPR}\n%1:sreg_64 = S_MOV_B64 5\n%2:vgpr_32 = V_OR_B32_e64 %1.sub1, %0, ${EXEC}`,
      after: `${VGPR}\n%2:vgpr_32 = V_OR_B32_e32 0, %0, ${EXEC}`,
    });
  });

  it('folds no literal where $vcc takes the constant bus', () => {
    const start = `liveins: $vcc\n${VGPR}\n%1:vgpr_32 = V_MOV_B32_e32 1000, ${EXEC}\n`;
    checkPass(PASS, {
      before: `${start}%2:vgpr_32 = V_CNDMASK_B32_e64 0, %1, 0, %0, $vcc, ${EXEC}`,
      after: `${start}%2:vgpr_32 = V_CNDMASK_B32_e32 %1, %0, implicit $vcc, ${EXEC}`,
    });
  });

  it('leaves the traces that llc leaves: a commute, a hint and a discarded mask', () => {
    checkPass(PASS, {
      ...untracked(),
      before: `$vgpr0 = V_SUB_F32_e64 1, $vgpr1, 0, $vgpr2, 0, 0, ${FLOAT}`,
      after: `$vgpr0 = V_SUBREV_F32_e64 0, $vgpr2, 1, $vgpr1, 0, 0, ${FLOAT}`,
    });
    const withEntry = (entry: string, mask: string) => `
      name: f
      registers:
        - { id: 1, class: sreg_32${entry} }
      body: |
        bb.0:
          %1 = V_CMP_EQ_U32_e64 0, $vgpr0, ${EXEC}
          $vgpr1, ${mask} = V_ADD_CO_U32_e64 0, $vgpr0, 0, ${EXEC}
          S_ENDPGM 0, implicit %1`;
    checkPass(PASS, {
      cpu: 'gfx1030',
      before: withEntry('', 'dead %2:sreg_32'),
      after: withEntry(", preferred-register: '$vcc_lo'", 'dead $sgpr_null'),
    });
  });

  it('shrinks in a snippet whose registers have no class, where it can', () => {
    checkRule('missed-shrink', `%2 = V_OR_B32_e64 %0, %1, ${EXEC}\n%3 = «V_NOT_B32_e64» %2, ${EXEC}`, {
      verbatim: true,
    });
  });
});

describe('instructions that keep their size', () => {
  const fma = (sources: string) => `$vgpr0 = ‸V_FMA_F32_e64 ${sources}, 0, 0, ${FLOAT}`;
  const addresses = Array.from({ length: 5 }, (_, index) => `$vgpr${251 + index}`).join(', ');
  const cases: [reason: string, fixture: string, options?: FixtureOptions & { message?: RegExp }][] = [
    ['bundled', `BUNDLE {\n  $vgpr0 = «V_NOT_B32_e64» $vgpr1, ${EXEC}\n}`],
    ['no-short-opcode', `$vgpr0 = «V_BFM_B32_e64» $vgpr1, $vgpr2, ${EXEC}`, { message: /no shorter form on gfx900/ }],
    ['no-short-opcode', `«S_CMP_EQ_U32» $sgpr0, 1000, ${SCC}`, { cpu: 'gfx1200' }],
    ['before-allocation', `%0:vgpr_32 = «V_MOV_B32_e32» -65, ${EXEC}`],
    ['before-allocation', `${VGPR}\n%1:vgpr_32 = «V_NOT_B32_e64» %0, ${EXEC}`, gfx1010],
    ['virtual-result', '«%0:sreg_32» = S_MOV_B32 1000'],
    ['no-shorter-move', '$sgpr0 = S_MOV_B32 «123456»'],
    ['literal-too-wide', `$sgpr0 = S_ADD_I32 $sgpr0, «32768», ${SCC}`],
    ['literal-too-wide', `S_CMP_GT_U32 $sgpr0, «-500», ${SCC}`],
    ['literal-comes-first', '$sgpr0 = S_MUL_I32 «1000», $sgpr0'],
    ['result-is-not-source', '«$sgpr1» = S_MUL_I32 $sgpr0, 1000'],
    ['no-shorter-logic', `$sgpr0 = S_XOR_B32 $sgpr0, «1024», ${DEAD_SCC}`],
    ['scc-not-dead', `$sgpr0 = S_OR_B32 $sgpr0, 1024, «${SCC}»`],
    ['address-gap', `$vgpr0 = IMAGE_SAMPLE_V1_V2_nsa_gfx10 $vgpr2, «$vgpr4», ${SAMPLE}`, gfx1010],
    [
      'address-past-last-vgpr',
      `$vgpr0 = IMAGE_SAMPLE_C_L_V1_V5_nsa_gfx10 ${addresses.replace(/^\S+\d/, '«$&»')}, ${RESOURCES}, 1, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, ${EXEC} :: (load 4)`,
      { ...gfx1010, llvm: '11' },
    ],
    ['modifier', `$vgpr0 = V_ADD_U32_e64 $vgpr1, $vgpr2, «1», ${EXEC}`, { message: /clamp is 1/ }],
    ['modifier', fma('«2», $vgpr1, 0, $vgpr2, 0, 1000'), gfx1010],
    ['carry-clamp', `$vgpr0, $vcc = V_ADDC_U32_e64 $vgpr1, $vgpr2, $vcc, «1», ${EXEC}`],
    [
      'third-source',
      `$vgpr0 = V_DOT2C_F32_F16_e64 0, $vgpr1, 0, $vgpr2, 0, «$vgpr0», 0, 0, ${FLOAT}`,
      { cpu: 'gfx908' },
    ],
    ['source-not-vgpr', fma('0, $vgpr1, 0, 1000, 0, «$sgpr2»'), gfx1010],
    ['src1-not-vgpr', `$vgpr0 = V_LSHLREV_B32_e64 $vgpr1, «$sgpr2», ${EXEC}`, { message: /sources reversed/ }],
    ['src1-not-vgpr', `$vgpr0 = V_AND_B32_e64 1, «$sgpr2», ${EXEC}`, { message: /src0 is none either/ }],
    ['mask-not-vcc', `«$sgpr0» = V_CMP_EQ_U32_e64 0, $vgpr0, ${EXEC}`, { ...gfx1010, message: /in \$vcc_lo, not/ }],
    ['compare-without-result', `«V_CMPX_EQ_U32_nosdst_e64» $vgpr1, $vgpr0, implicit-def $exec, ${EXEC}`, gfx1010],
    ['high-vgpr', `$vcc_lo = V_CMP_EQ_U16_fake16_e64 «$vgpr128», 0, ${EXEC}`, { cpu: 'gfx1100' }],
    [
      'no-saving',
      `${VGPR}\n%1:sreg_32 = S_MOV_B32 123456\n%2:vgpr_32 = «V_OR_B32_e64» %1, %0, ${EXEC}\nS_ENDPGM 0, implicit %1`,
    ],
  ];
  for (const [reason, fixture, options] of cases) {
    it(reason, () => {
      checkBlocked(reason, fixture, untracked(options));
      checkRule('missed-shrink', fixture.replace(/[«»]/g, ''), { ...untracked(options), message: undefined });
    });
  }

  it('optnone', () => {
    const file = (cursor: number) =>
      dedent(`
      --- |
        define void @f() noinline optnone { ret void }
      ...
      ---
      name: f
      body: |
        bb.0:
          ${cursor === 0 ? '‸' : ''}$sgpr0 = S_MOV_B32 1000
          ${cursor === 1 ? '‸' : ''}$vgpr2 = COPY $vgpr0
          $vgpr0 = COPY $vgpr1
          $vgpr1 = COPY $vgpr2
      ...`);
    checkBlocked('optnone', file(0));
    checkBlocked('optnone', file(1));
    checkPass(PASS, { before: file(0) });
  });
});
