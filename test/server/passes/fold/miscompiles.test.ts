import { checkFold, checkUnchanged, STACK } from './support';

const FP = 'implicit $mode, implicit $exec';

describe('si-fold-operands: where llc changes the meaning', () => {
  it('x | -1 is -1', () =>
    checkFold(`
        %0:vgpr_32 = IMPLICIT_DEF
      - %1:sreg_32 = S_MOV_B32 -1
      - %2:vgpr_32 = V_OR_B32_e64 %1, %0, implicit $exec
      + %2:vgpr_32 = V_MOV_B32_e32 -1, implicit $exec
        S_ENDPGM 0, implicit %2`));

  it('keeps the clamp of a copied value that has another reader', () =>
    checkUnchanged(`
      %0:vgpr_32 = IMPLICIT_DEF
      %1:vgpr_32 = nofpexcept V_RCP_F32_e64 0, %0, 0, 0, ${FP}
      %2:vgpr_32 = COPY %1, implicit $exec
      $exec = S_MOV_B64 -1
      %3:vgpr_32 = nofpexcept V_MAX_F32_e64 0, %2, 0, %2, 1, 0, ${FP}
      S_ENDPGM 0, implicit %1, implicit %3`));

  it('does not swap the sources of a DPP instruction', () =>
    checkUnchanged(
      `
      %0:vgpr_32 = IMPLICIT_DEF
      %1:vgpr_32 = V_MOV_B32_e32 4, implicit $exec
      %2:vgpr_32 = V_ADD_U32_e64_dpp %0, %1, %0, 0, 1, 15, 15, 0, implicit $exec`,
      { cpu: 'gfx1150' },
    ));

  it('keeps implicit defs', () =>
    checkFold(`
      - %0:sreg_32 = S_MOV_B32 1234
      - $vgpr0 = COPY %0, implicit-def $vgpr0_vgpr1
      + $vgpr0 = V_MOV_B32_e32 1234, implicit $exec, implicit-def $vgpr0_vgpr1
        %1:sreg_32 = S_MOV_B32 7, implicit-def $vcc`));

  it('does not take an indexed move for a copy', () =>
    checkUnchanged(`
      %0:vreg_64 = IMPLICIT_DEF
      %1:vgpr_32 = V_MOV_B32_e32 %0.sub0, implicit $exec, implicit %0, implicit $m0
      %2:vgpr_32 = V_BFREV_B32_e32 %1, implicit $exec`));

  it('does not take the bits of a double for an inline pair of floats', () =>
    checkUnchanged(
      `
      %0:vreg_64_align2 = IMPLICIT_DEF
      %1:sreg_64 = S_MOV_B64 4607182418800017408
      %2:vreg_64_align2 = V_PK_ADD_F32 8, %1, 8, %0, 0, 0, 0, 0, 0, ${FP}`,
      { cpu: 'gfx90a' },
    ));

  it('does not swap a source away from the fold that is queued for it', () =>
    checkFold(`
        %0:vreg_64 = V_MOV_B64_PSEUDO 21474836483, implicit $exec
      - %1:vgpr_32 = V_SUB_U32_e32 %0.sub0, %0.sub1, implicit $exec
      + %1:vgpr_32 = V_SUB_U32_e32 3, %0.sub1, implicit $exec`));

  it('does not follow a splat into a physical register', () =>
    checkUnchanged(`
      %0:sreg_32 = S_MOV_B32 0
      %1:sreg_64 = REG_SEQUENCE %0, %subreg.sub0, %0, %subreg.sub1
      $sgpr0_sgpr1 = COPY %1
      $sgpr0_sgpr1 = S_GETPC_B64
      %2:sreg_64 = S_BREV_B64 $sgpr0_sgpr1`));

  it('computes a frame address under the $exec of its copy', () =>
    checkFold(
      `
      - %0:sreg_32 = S_OR_B32 %stack.0, 4, implicit-def dead $scc
        $exec = S_MOV_B64 -1
      - %1:vgpr_32 = COPY %0
      + %1:vgpr_32 = V_OR_B32_e64 4, %stack.0, implicit $exec
        S_ENDPGM 0, implicit %1`,
      { header: STACK },
    ));

  it('outside SSA form, folds a copy only until its input is written', () =>
    checkFold(`
        %0:sreg_32 = IMPLICIT_DEF
        %1:sreg_32 = COPY %0
      - %2:sreg_32 = S_BREV_B32 %1
      + %2:sreg_32 = S_BREV_B32 %0
        %0:sreg_32 = IMPLICIT_DEF
        %3:sreg_32 = S_BREV_B32 %1`));

  describe('the vector copy of a scalar that is read after a loop', () => {
    const loop = (branch: string, start: string, inside: string) => `
        bb.0:
          %0:sreg_64 = IMPLICIT_DEF
          ${start}
        bb.1:
          ${inside}
      -   %2:vgpr_32 = COPY %1
          ${branch}
        bb.2:
      -   %3:vgpr_32 = V_BFREV_B32_e64 %2, implicit $exec
      +   %3:vgpr_32 = V_BFREV_B32_e64 %1, implicit $exec`;
    const divergent = 'SI_LOOP %0, %bb.1, implicit-def $exec, implicit-def $scc, implicit $exec';
    const scalar = '%1:sreg_32 = S_GETREG_B32 1, implicit $mode';

    it('goes if all lanes leave together', () =>
      checkFold(loop('S_CBRANCH_SCC1 %bb.1, implicit undef $scc', 'S_NOP 0', scalar)));

    it('goes if the loop does not change the scalar', () => checkFold(loop(divergent, scalar, 'S_NOP 0')));

    it('stays if they leave an outer loop apart', () =>
      checkUnchanged(`
        bb.0:
          %0:sreg_64 = IMPLICIT_DEF
        bb.1:
          ${scalar}
        bb.2:
          %2:vgpr_32 = COPY %1
          S_CBRANCH_SCC1 %bb.2, implicit undef $scc
        bb.3:
          ${divergent}
        bb.4:
          %3:vgpr_32 = V_BFREV_B32_e64 %2, implicit $exec`));
  });
});

describe('an `undef` use', () => {
  it('is not moved as the zero that decides an `and`', () =>
    checkFold(`
        %0:sreg_32 = IMPLICIT_DEF
      - %1:sreg_32 = S_MOV_B32 0
      - %2:sreg_32 = S_AND_B32 %0, undef %1, implicit-def dead $scc
      + %2:sreg_32 = S_MOV_B32 0
        S_ENDPGM 0, implicit %2`));

  it('shares no copy with a defined one in an AGPR tuple', () =>
    checkFold(
      `
        %0:sgpr_32 = IMPLICIT_DEF
        %1:vreg_64 = REG_SEQUENCE undef %0, %subreg.sub0, %0, %subreg.sub1
      - %2:areg_64 = COPY %1
      + %3:vgpr_32 = COPY undef %0
      + %4:vgpr_32 = COPY %0
      + %2:areg_64 = REG_SEQUENCE %3, %subreg.sub0, %4, %subreg.sub1
        S_ENDPGM 0, implicit %2`,
      { cpu: 'gfx908' },
    ));
});
