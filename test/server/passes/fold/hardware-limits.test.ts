import { checkBlocked } from '../../../support/checks';
import { checkFold, checkUnchanged } from './support';

const FP = 'implicit $mode, implicit $exec';
const gfx1250 = { cpu: 'gfx1250', mattr: '-real-true16' };

describe('si-fold-operands: what an operand cannot read', () => {
  const dpp = (source: string) => `%2:vgpr_32 = V_ADD_F32_e64_dpp %0, 0, %0, 0, ${source}, 0, 0, 273, 15, 15, 1, ${FP}`;
  for (const [move, value] of [
    ['V_MOV_B32_e32 4, implicit $exec', '4'],
    ['COPY %3', '%3'],
  ] as const) {
    it(`src1 of DPP takes ${value} only from gfx1150`, () => {
      const inputs = '%0:vgpr_32 = IMPLICIT_DEF\n%3:sreg_32 = IMPLICIT_DEF';
      const before = `${inputs}\n%1:vgpr_32 = ${move}\n${dpp('‸%1')}`;
      checkUnchanged(before, { cpu: 'gfx1100' });
      checkBlocked('cannot-swap', before, { cpu: 'gfx1100', message: /only a VGPR/ });
      const kept = inputs.replace(/^/gm, '  ');
      checkFold(`${kept}\n- %1:vgpr_32 = ${move}\n- ${dpp('%1')}\n+ ${dpp(value)}`, { cpu: 'gfx1150' });
    });
  }

  it('only a 32-bit scalar instruction reads $src_flat_scratch_base_hi', () =>
    checkFold(
      `
        %0:sreg_32 = COPY $src_flat_scratch_base_hi
        %1:sreg_64 = S_BFM_B64 %0, 4
        S_BITCMP1_B64 %1, %0, implicit-def $scc
      - %2:sreg_32 = S_BFM_B32 %0, 4
      + %2:sreg_32 = S_BFM_B32 $src_flat_scratch_base_hi, 4`,
      gfx1250,
    ));

  it('an inline bf16 float is not folded on gfx1250', () => {
    const text = `
      %0:sreg_32 = S_MOV_B32 16256
      %1:vgpr_32_lo128 = V_RCP_BF16_fake16_e32 ‸%0, ${FP}`;
    checkUnchanged(text, gfx1250);
    checkBlocked('inline-upper-half', text, gfx1250);
  });

  it('a pair of them becomes a literal, and an integer stays inline', () =>
    checkFold(
      `
        %0:vgpr_32 = IMPLICIT_DEF
      - %1:sreg_32 = S_MOV_B32 1065369472
      - %2:sreg_32 = S_MOV_B32 65537
      - %3:vgpr_32 = V_PK_ADD_BF16 8, %0, 8, %1, 0, 0, 0, 0, 0, ${FP}
      - %4:vgpr_32 = V_PK_ADD_BF16 8, %0, 8, %2, 0, 0, 0, 0, 0, ${FP}
      + %3:vgpr_32 = V_PK_ADD_BF16 8, %0, 8, 1065369472, 0, 0, 0, 0, 0, ${FP}
      + %4:vgpr_32 = V_PK_ADD_BF16 8, %0, 0, 1, 0, 0, 0, 0, 0, ${FP}`,
      gfx1250,
    ));
});

describe('si-fold-operands: writes of $mode', () => {
  const options = {
    cpu: 'gfx1030',
    header: 'machineFunctionInfo: { mode: { ieee: false, fp32-output-denormals: false } }',
  };
  const MODE = 'implicit-def $mode, implicit $mode';
  const rcp = (omod: number) => `%1:vgpr_32 = nofpexcept V_RCP_F32_e64 0, undef %0:vgpr_32, 0, ${omod}, ${FP}`;
  const double = `%2:vgpr_32 = nsz nofpexcept ‸V_ADD_F32_e64 0, %1, 0, %1, 0, 0, ${FP}`;
  const clamp = `%2:vgpr_32 = nofpexcept ‸V_MAX_F32_e64 0, %1, 0, %1, 1, 0, ${FP}`;
  const blocked: Record<string, string[]> = {
    'a factor after a write': [rcp(0), `«S_ROUND_MODE» 1, ${MODE}`, double],
    'a clamp after a write': [rcp(0), `«S_DENORM_MODE» 0, ${MODE}`, clamp],
    'a factor with denormals turned on': [`«S_DENORM_MODE» 3, ${MODE}`, rcp(0), double],
    'a factor with IEEE mode turned on': [`«S_SETREG_IMM32_B32» 1, 577, ${MODE}`, rcp(0), double],
    'a factor in an unknown mode': [`«S_SETREG_B32» undef $sgpr0, 2305, ${MODE}`, rcp(0), double],
    'a clamp in a loop that writes later': [
      'bb.0:',
      rcp(0),
      'bb.1:',
      clamp,
      `«S_ROUND_MODE» 1, ${MODE}`,
      'S_BRANCH %bb.1',
    ],
  };
  for (const [title, lines] of Object.entries(blocked)) {
    it(`keeps ${title}`, () => {
      checkUnchanged(lines.join('\n'), options);
      checkBlocked('mode-changes', lines.join('\n'), options);
    });
  }

  it('folds once denormals are off again, and past a write of another register', () =>
    checkFold(
      `
        S_DENORM_MODE 15, ${MODE}
        S_DENORM_MODE 12, ${MODE}
      - ${rcp(0)}
      + ${rcp(1)}
        S_SETREG_IMM32_B32 1, 3, ${MODE}
      - ${double}`,
      options,
    ));
});

describe('si-fold-operands: undef uses and bundles', () => {
  it('a select between a value and its undef use gives the value', () =>
    checkFold(`
        %0:vgpr_32 = IMPLICIT_DEF
      - %1:vgpr_32 = V_CNDMASK_B32_e32 undef %0, %0, implicit undef $vcc, implicit $exec
      + %1:vgpr_32 = COPY %0
        S_ENDPGM 0, implicit %1`));

  it('a write of $m0 does not repeat an undef one', () =>
    checkUnchanged(`
      %0:sreg_32 = IMPLICIT_DEF
      $m0 = COPY undef %0
      $m0 = COPY %0`));

  it('a member reads nothing that its header does not list', () => {
    const text = `
      %0:vgpr_32 = IMPLICIT_DEF
      %1:vgpr_32 = COPY %0
      %2:sreg_32 = S_MOV_B32 7
      BUNDLE implicit-def $vgpr0, implicit-def $vgpr1, implicit %1, implicit %2 {
        $vgpr0 = V_BFREV_B32_e32 ‸%1, implicit $exec
        $vgpr1 = COPY %2
      }`;
    checkUnchanged(text);
    checkBlocked('bundled', text);
  });
});
