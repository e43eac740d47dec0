import { checkFix, checkNoFix, checkRule } from '../../../support/checks';
import { sides } from './support';

describe('missed-fold', () => {
  it('stands on each operand, or else on the opcode', () => {
    checkRule(
      'missed-fold',
      `
      %0:vgpr_32 = IMPLICIT_DEF
      %1:sreg_32 = S_MOV_B32 0
      %2:vgpr_32 = V_MUL_LO_U32_e64 «%1», «%1», implicit $exec
      %3:vgpr_32 = «V_XOR_B32_e32» %1, %0, implicit $exec
      %4:vreg_64 = REG_SEQUENCE %1, %subreg.sub0, %0, %subreg.sub1
      %5:vgpr_32 = V_ADD_U32_e32 %4.sub1, «%4.sub0», implicit $exec
      DS_WRITE_B32_gfx9 %4.sub0, %0, 0, 0, implicit $exec`,
      { message: /^`V_MUL_LO_U32_e64` can read `0` in place of `%1`$/ },
    );
  });

  it('folds one use and keeps the move for the other', () =>
    checkFix(
      /^Fold 7 into S_BREV_B32$/,
      sides(`
        %0:sreg_32 = S_MOV_B32 7
      - %1:sreg_32 = S_BREV_B32 ‸%0
      + %1:sreg_32 = S_BREV_B32 7
        %2:sreg_32 = S_BREV_B32 %0`),
    ));

  it('is offered at the move too, and erases it but not its comment', () =>
    checkFix(
      /^Fold/,
      sides(`
      - ‸%0:sreg_32 = S_MOV_B32 7 ; seven
      - %1:sreg_32 = S_BREV_B32 %0
      + ; seven
      + %1:sreg_32 = S_BREV_B32 7`),
    ));

  it('clears a kill flag that the fold makes wrong', () =>
    checkFix(
      /^Fold %0/,
      sides(`
        %0:sreg_32 = IMPLICIT_DEF
      - %1:vgpr_32 = COPY killed %0
      - %2:vgpr_32 = V_BFREV_B32_e32 ‸%1, implicit $exec
      + %1:vgpr_32 = COPY %0
      + %2:vgpr_32 = V_BFREV_B32_e32 %0, implicit $exec
        S_ENDPGM 0, implicit %1`),
    ));

  it('finishes the fold into an add with a carry', () =>
    checkFix(
      /^Fold 1000/,
      sides(`
      - %0:sreg_32 = S_MOV_B32 1000
        %1:vgpr_32 = IMPLICIT_DEF
      - %2:vgpr_32, %3:sreg_64 = V_SUB_CO_U32_e64 %1, ‸%0, 0, implicit $exec
      + %2:vgpr_32 = V_SUBREV_CO_U32_e32 1000, %1, implicit-def $vcc, implicit $exec
      + %3:sreg_64 = COPY killed $vcc
        S_ENDPGM 0, implicit %2, implicit %3`),
    ));

  it('keeps the two sources of V_DIV_SCALE alike', () =>
    checkFix(
      /^Fold/,
      sides(`
        %0:vgpr_32 = IMPLICIT_DEF
        %1:sreg_32 = IMPLICIT_DEF
      - %2:vgpr_32 = COPY %1
      - %3:vgpr_32, %4:sreg_64 = V_DIV_SCALE_F32_e64 0, ‸%2, 0, %0, 0, %2, 0, 0, implicit $mode, implicit $exec
      + %3:vgpr_32, %4:sreg_64 = V_DIV_SCALE_F32_e64 0, %1, 0, %0, 0, %1, 0, 0, implicit $mode, implicit $exec`),
    ));

  it('evaluates an instruction and erases both its moves', () =>
    checkFix(
      /^Fold S_OR_B32 to 7$/,
      sides(`
      - %0:sreg_32 = S_MOV_B32 3
      - %1:sreg_32 = S_MOV_B32 4
      - %2:sreg_32 = ‸S_OR_B32 %0, %1, implicit-def dead $scc
      + %2:sreg_32 = S_MOV_B32 7
        S_ENDPGM 0, implicit %2`),
    ));

  describe('in a snippet', () => {
    const options = { verbatim: true, cpu: 'gfx900' };

    it('keeps the move, which may have other uses', () =>
      checkFix(/^Fold/, {
        ...options,
        ...sides(`
          %1:sreg_32 = S_MOV_B32 7
        - %2:vgpr_32 = V_ADD_U32_e64 ‸%1, %0, 0, implicit $exec
        + %2:vgpr_32 = V_ADD_U32_e64 7, %0, 0, implicit $exec`),
      }));

    it('takes a register without a class to be on the constant bus', () =>
      checkNoFix(
        /^Fold/,
        `
        %1:vgpr_32 = COPY %3:sreg_32
        %2:vgpr_32 = V_ADD_U32_e64 ‸%1, %0, 0, implicit $exec`,
        options,
      ));

    it('calls no move dead', () => void checkRule('dead-move', '%1:sreg_32 = S_MOV_B32 7', options));
  });
});

describe('dead-move', () => {
  it('stands on unused moves and repeated writes of $m0', () => {
    checkRule(
      'dead-move',
      `
      liveins: $vgpr0
      %0:vgpr_32 = COPY $vgpr0
      «%1:sreg_32 = S_MOV_B32 7»
      %2:sreg_32 = S_MOV_B32 7, implicit-def $vcc
      $m0 = S_MOV_B32 -1
      «$m0 = S_MOV_B32 -1»`,
    );
  });

  it('removes the move and those that fed only it', () =>
    checkFix(
      /^Remove the unused move to %1$/,
      sides(`
      - %0:sreg_32 = S_MOV_B32 7
      - ‸%1:vgpr_32 = COPY %0
        S_ENDPGM 0`),
    ));

  it('removes a repeated write', () =>
    checkFix(
      /^Remove the repeated move to \$m0$/,
      sides(`
        $m0 = S_MOV_B32 -1
      - ‸$m0 = S_MOV_B32 -1`),
    ));
});
