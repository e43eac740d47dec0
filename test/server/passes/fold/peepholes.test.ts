import { checkFold, checkUnchanged } from './support';

const FP = 'implicit $mode, implicit $exec';

describe('si-fold-operands: peepholes', () => {
  const evaluations: [string, string][] = [
    ['S_AND_B32 %0, 12', '8'],
    ['S_ANDN2_B32 %0, 12', '-32'],
    ['S_XNOR_B32 %0, 0', '23'],
    ['S_LSHR_B32 %0, 60', '15'],
    ['S_ASHR_I32 %0, 2', '-6'],
    ['S_NOT_B32 %0', '23'],
  ];
  for (const [instruction, result] of evaluations) {
    it(`evaluates ${instruction} for -24`, () =>
      checkFold(`
        - %0:sreg_32 = S_MOV_B32 -24
        - %1:sreg_32 = ${instruction}, implicit-def dead $scc
        + %1:sreg_32 = S_MOV_B32 ${result}
          S_ENDPGM 0, implicit %1`));
  }

  it('keeps an instruction whose $scc may be read', () =>
    checkFold(`
      - %0:sreg_32 = S_MOV_B32 3
      - %1:sreg_32 = S_AND_B32 %0, 5, implicit-def $scc
      + %1:sreg_32 = S_AND_B32 3, 5, implicit-def $scc`));

  it('applies the identities of zero', () =>
    checkFold(`
        %0:vgpr_32 = IMPLICIT_DEF
      - %1:sreg_32 = S_MOV_B32 0
      - %2:vgpr_32 = V_XOR_B32_e32 %1, %0, implicit $exec
      - %3:vgpr_32 = V_AND_B32_e32 %1, %0, implicit $exec
      + %2:vgpr_32 = COPY %0
      + %3:vgpr_32 = V_MOV_B32_e32 0, implicit $exec
        S_ENDPGM 0, implicit %2, implicit %3`));

  it('drops a select between equal values', () =>
    checkFold(`
        %0:sreg_64_xexec = IMPLICIT_DEF
        %1:vgpr_32 = IMPLICIT_DEF
      - %2:vgpr_32 = V_CNDMASK_B32_e64 0, %1, 0, %1, %0, implicit $exec
      + %2:vgpr_32 = COPY %1
        %3:vgpr_32 = V_CNDMASK_B32_e64 1, %1, 0, %1, %0, implicit $exec
        S_ENDPGM 0, implicit %2, implicit %3`));

  it('drops the mask of a result whose upper half is zero, up to gfx9', () => {
    const start = `
        %0:vgpr_32 = IMPLICIT_DEF
        %1:vgpr_32 = V_CVT_F16_F32_e32 %0, ${FP}`;
    checkFold(`${start}
      - %2:vgpr_32 = V_AND_B32_e32 65535, %1, implicit $exec
      - S_ENDPGM 0, implicit %2
      + S_ENDPGM 0, implicit %1`);
    checkUnchanged(
      `${start}
        %2:vgpr_32 = V_AND_B32_e32 65535, %1, implicit $exec`,
      { cpu: 'gfx1030' },
    );
  });

  it('moves a clamp to its producer, and unties a mac', () =>
    checkFold(`
        %0:vgpr_32 = IMPLICIT_DEF
      - %1:vgpr_32 = nofpexcept V_MAC_F32_e64 0, %0, 0, %0, 0, %0, 0, 0, ${FP}
      - %2:vgpr_32 = nofpexcept V_MAX_F32_e64 0, %1, 0, %1, 1, 0, ${FP}
      - S_ENDPGM 0, implicit %2
      + %1:vgpr_32 = nofpexcept V_MAD_F32_e64 0, %0, 0, %0, 0, %0, 1, 0, ${FP}
      + S_ENDPGM 0, implicit %1`));

  it('copies a clamped scalar result', () =>
    checkFold(
      `
        %0:sreg_32 = IMPLICIT_DEF
      - %1:sreg_32_xexec = nofpexcept V_S_RSQ_F32_e64 0, %0, 0, 0, ${FP}
      - %2:vgpr_32 = nofpexcept V_MAX_F32_e64 0, %1, 0, %1, 1, 0, ${FP}
      + %1:sreg_32_xexec = nofpexcept V_S_RSQ_F32_e64 0, %0, 1, 0, ${FP}
      + %2:vgpr_32 = COPY %1
        S_ENDPGM 0, implicit %2`,
      { cpu: 'gfx1200' },
    ));

  for (const [user, omod] of [
    ['V_ADD_F32_e64 0, %1, 0, %1', 1],
    ['V_MUL_F32_e64 0, 1082130432, 0, %1', 2],
    ['V_MUL_F32_e64 0, %1, 0, 1056964608', 3],
  ]) {
    it(`makes ${user} an output modifier`, () =>
      checkFold(
        `
          %0:vgpr_32 = IMPLICIT_DEF
        - %1:vgpr_32 = nofpexcept V_RCP_F32_e64 0, %0, 0, 0, ${FP}
        - %2:vgpr_32 = nsz nofpexcept ${user}, 0, 0, ${FP}
        - S_ENDPGM 0, implicit %2
        + %1:vgpr_32 = nofpexcept V_RCP_F32_e64 0, %0, 0, ${omod}, ${FP}
        + S_ENDPGM 0, implicit %1`,
        { header: 'machineFunctionInfo: { mode: { ieee: false, fp32-output-denormals: false } }' },
      ));
  }

  describe('AGPRs', () => {
    it('builds the copy of a sequence in place', () =>
      checkFold(
        `
          %0:sreg_32 = IMPLICIT_DEF
          %1:vgpr_32 = V_MOV_B32_e32 1, implicit $exec
          %2:vreg_96 = REG_SEQUENCE %1, %subreg.sub0, %0, %subreg.sub1, %0, %subreg.sub2
        - %3:areg_96 = COPY %2
        + %4:agpr_32 = V_ACCVGPR_WRITE_B32_e64 1, implicit $exec
        + %5:vgpr_32 = COPY %0
        + %3:areg_96 = REG_SEQUENCE %4, %subreg.sub0, %5, %subreg.sub1, %5, %subreg.sub2
          S_ENDPGM 0, implicit %3`,
        { cpu: 'gfx908' },
      ));

    it('stores a tuple straight from AGPRs', () =>
      checkFold(
        `
          %0:vreg_64_align2 = IMPLICIT_DEF
          %1:areg_64_align2 = IMPLICIT_DEF
          %2:vgpr_32 = COPY %1.sub0
          %3:vgpr_32 = COPY %1.sub1
        - %4:vreg_64_align2 = REG_SEQUENCE %3, %subreg.sub0, %2, %subreg.sub1
        - GLOBAL_STORE_DWORDX2 %0, %4, 0, 0, implicit $exec
        + %5:areg_64_align2 = REG_SEQUENCE %1.sub1, %subreg.sub0, %1.sub0, %subreg.sub1
        + GLOBAL_STORE_DWORDX2 %0, %5, 0, 0, implicit $exec`,
        { cpu: 'gfx90a' },
      ));

    it('loads straight into AGPRs', () =>
      checkFold(
        `
          %0:vreg_64_align2 = IMPLICIT_DEF
        - %1:vgpr_32 = GLOBAL_LOAD_DWORD %0, 0, 0, implicit $exec
        + %1:agpr_32 = GLOBAL_LOAD_DWORD %0, 0, 0, implicit $exec
          %2:agpr_32 = COPY %1
          S_ENDPGM 0, implicit %2`,
        { cpu: 'gfx90a' },
      ));

    it('moves a PHI to AGPRs', () =>
      checkFold(
        `
          bb.0:
            %0:vgpr_32 = IMPLICIT_DEF
        +   %4:agpr_32 = COPY %0
          bb.1:
        -   %1:vgpr_32 = PHI %0, %bb.0, %3, %bb.1
        +   %5:agpr_32 = PHI %4, %bb.0, %2.sub1, %bb.1
        +   %1:vgpr_32 = COPY %5
            %2:areg_64 = IMPLICIT_DEF
        -   %3:vgpr_32 = COPY %2.sub1
            S_NOP 0, implicit %1
            S_BRANCH %bb.1`,
        { cpu: 'gfx908' },
      ));

    it('fetches a part once for all the PHIs that read it', () =>
      checkFold(
        `
          bb.0:
            %0:areg_64 = IMPLICIT_DEF
        +   %3:vgpr_32 = V_ACCVGPR_READ_B32_e64 %0.sub0, implicit $exec
        +   %4:agpr_32 = COPY %3
          bb.1:
        -   %1:agpr_32 = PHI %0.sub0, %bb.0
        -   %2:agpr_32 = PHI %0.sub0, %bb.0
        +   %1:agpr_32 = PHI %4, %bb.0
        +   %2:agpr_32 = PHI %4, %bb.0
            S_ENDPGM 0, implicit %1, implicit %2`,
        { cpu: 'gfx908' },
      ));
  });
});
