import { checkFold, checkUnchanged, STACK } from './support';

describe('si-fold-operands: operands', () => {
  it('folds a constant into every use that takes it, and keeps the move for the rest', () =>
    checkFold(`
        %0:vgpr_32 = IMPLICIT_DEF
        %1:sreg_32 = S_MOV_B32 1234
      - %2:vgpr_32 = V_ADD_U32_e32 %1, %0, implicit $exec ; stays
      + %2:vgpr_32 = V_ADD_U32_e32 1234, %0, implicit $exec ; stays
        %3:vgpr_32 = V_MUL_LO_U32_e64 %1, %0, implicit $exec`));

  it('lets the earlier move take the one literal', () =>
    checkFold(`
      - %0:sreg_32 = S_MOV_B32 1000
        %1:sreg_32 = S_MOV_B32 2000
      - %2:sreg_32 = S_ADD_U32 %1, %0, implicit-def $scc
      + %2:sreg_32 = S_ADD_U32 %1, 1000, implicit-def $scc`));

  it('tests a second slice again once the first has taken the literal', () =>
    checkFold(`
        %0:sreg_64 = S_MOV_B64_IMM_PSEUDO 8589934593000
      - %1:sreg_32 = S_ADD_U32 %0.sub0, %0.sub1, implicit-def $scc
      + %1:sreg_32 = S_ADD_U32 1000, %0.sub1, implicit-def $scc`));

  it('extends the sign of a slice', () =>
    checkFold(`
      - %0:sreg_64 = S_MOV_B64_IMM_PSEUDO 34359738367
      - %1:sreg_32 = S_MUL_I32 %0.sub0, %0.sub1
      + %1:sreg_32 = S_MUL_I32 -1, 7`));

  it('swaps the sources and reverses the opcode', () =>
    checkFold(`
        %0:vgpr_32 = IMPLICIT_DEF
      - %1:vgpr_32 = V_MOV_B32_e32 1234, implicit $exec
      - %2:vgpr_32 = V_SUB_U32_e32 %0, %1, implicit $exec
      + %2:vgpr_32 = V_SUBREV_U32_e32 1234, %0, implicit $exec`));

  it('narrows the class of a folded register and clears its kill flags', () =>
    checkFold(`
      - %0:sreg_64 = IMPLICIT_DEF
      - %1:sreg_64_xexec = COPY %0
      - S_NOP 0, implicit killed %0
      - %2:vgpr_32 = V_CNDMASK_B32_e64 0, 0, 0, 1, %1, implicit $exec
      + %0:sreg_64_xexec = IMPLICIT_DEF
      + S_NOP 0, implicit %0
      + %2:vgpr_32 = V_CNDMASK_B32_e64 0, 0, 0, 1, %0, implicit $exec`));

  it('takes blocks depth first and does not scan an unreachable one', () =>
    checkFold(`
        bb.0:
          S_BRANCH %bb.3
        bb.1:
          %2:sreg_32 = S_MOV_B32 9
          S_ENDPGM 0
        bb.2:
      -   %1:sreg_32 = COPY %0
      -   %3:sreg_32 = S_BREV_B32 %1
      +   %3:sreg_32 = S_BREV_B32 5
          S_ENDPGM 0
        bb.3:
      -   %0:sreg_32 = S_MOV_B32 5
          S_BRANCH %bb.2`));

  it('leaves an optnone function alone', () =>
    checkUnchanged(`
      --- |
        define void @f() noinline optnone { ret void }
      ...
      ---
      name: f
      body: |
        bb.0:
          %0:sreg_32 = S_MOV_B32 5
      ...`));

  it('erases a dead chain up to its sequence, but no lone copy of a physical register', () =>
    checkFold(`
        liveins: $vgpr0, $vgpr1
        %0:vgpr_32 = COPY $vgpr0
        %1:vgpr_32 = COPY $vgpr1
      - %2:vreg_64 = REG_SEQUENCE %0, %subreg.sub0, %0, %subreg.sub1
      - %3:vreg_64 = COPY %2
      - %4:vgpr_32 = COPY %3.sub1`));

  it('erases a repeated write of $m0 until something else writes it', () =>
    checkFold(`
        $m0 = S_MOV_B32 -1
      - $m0 = S_MOV_B32 -1
        S_NOP 0, implicit-def $m0
        $m0 = S_MOV_B32 -1`));

  describe('copies', () => {
    it('turns the copy of a constant into a move', () =>
      checkFold(`
        - %0:sreg_64 = S_MOV_B64 5
        - %1:vreg_64 = COPY %0
        - $vgpr0 = COPY %0.sub0
        + %1:vreg_64 = V_MOV_B64_PSEUDO 5, implicit $exec
        + $vgpr0 = V_MOV_B32_e32 5, implicit $exec
          S_ENDPGM 0, implicit %1`));

    it('keeps the move that cannot hold the constant, if it may read the register', () =>
      checkFold(
        `
          %0:vgpr_32 = V_MOV_B32_e32 999, implicit $exec
        - %1:agpr_32 = COPY %0
        + %1:agpr_32 = V_ACCVGPR_WRITE_B32_e64 %0, implicit $exec
          %2:sreg_32 = S_MOV_B32 999
          %3:agpr_32 = COPY %2
          S_ENDPGM 0, implicit %1, implicit %3`,
        { cpu: 'gfx908' },
      ));

    it('reads through a copy of a copy', () =>
      checkFold(`
          %0:sreg_64 = IMPLICIT_DEF
        - %1:sreg_32 = COPY %0.sub1
        - %2:vgpr_32 = COPY killed %1
        + %2:vgpr_32 = COPY %0.sub1
          S_ENDPGM 0, implicit %2`));

    it('turns a read of a uniform lane into a move or a copy', () =>
      checkFold(`
          %0:sreg_32 = IMPLICIT_DEF
        - %1:vgpr_32 = COPY %0
        - %2:vgpr_32 = V_MOV_B32_e32 123, implicit $exec
        - %3:sreg_32_xm0 = V_READFIRSTLANE_B32 %1, implicit $exec
        - %4:sreg_32_xm0 = V_READLANE_B32 %2, 3
        + %3:sreg_32_xm0 = COPY %0
        + %4:sreg_32_xm0 = S_MOV_B32 123
          S_ENDPGM 0, implicit %3, implicit %4`));
  });

  describe('sequences', () => {
    it('folds once into each reader of a sequence that names its source twice', () =>
      checkFold(`
          %0:vgpr_32 = IMPLICIT_DEF
          %1:vgpr_32 = V_MOV_B32_e32 9, implicit $exec
          %2:vreg_64 = REG_SEQUENCE %1, %subreg.sub0, %1, %subreg.sub1
        - %3:vgpr_32 = V_SUB_U32_e32 %0, %2.sub1, implicit $exec
        + %3:vgpr_32 = V_SUBREV_U32_e32 9, %0, implicit $exec`));

    it('folds a splat of zero whole, through a copy', () =>
      checkFold(`
          %0:sreg_32 = S_MOV_B32 0
        - %1:sreg_64 = REG_SEQUENCE %0, %subreg.sub0, %0, %subreg.sub1
        - %2:vreg_64 = COPY %1
        - %3:vreg_64 = V_LSHLREV_B64_e64 1, %2, implicit $exec
        + %3:vreg_64 = V_LSHLREV_B64_e64 1, 0, implicit $exec`));

    it('unties a matrix instruction whose accumulator is a splat', () => {
      const parts = Array.from({ length: 16 }, (_, index) => `%1, %subreg.sub${index}`).join(', ');
      checkFold(
        `
          %0:vgpr_32 = IMPLICIT_DEF
          %1:agpr_32 = V_ACCVGPR_WRITE_B32_e64 1065353216, implicit $exec
          %2:areg_512_align2 = REG_SEQUENCE ${parts}
        - %3:areg_512_align2 = V_MFMA_F32_16X16X1F32_mac_e64 %0, %0, %2, 0, 0, 0, implicit $mode, implicit $exec
        + early-clobber %3:areg_512_align2 = V_MFMA_F32_16X16X1F32_e64 %0, %0, 1065353216, 0, 0, 0, implicit $mode, implicit $exec`,
        { cpu: 'gfx90a' },
      );
    });
  });

  describe('other opcodes', () => {
    it('frees the addend of a mac', () =>
      checkFold(`
          %0:vgpr_32 = IMPLICIT_DEF
        - %1:vgpr_32 = V_MOV_B32_e32 1065353216, implicit $exec
        - %2:vgpr_32 = V_MAC_F32_e64 0, %0, 0, %0, 0, %1, 0, 0, implicit $mode, implicit $exec
        + %2:vgpr_32 = V_MAD_F32_e64 0, %0, 0, %0, 0, 1065353216, 0, 0, implicit $mode, implicit $exec`));

    it('gives S_FMAC_F32 and S_SETREG_B32 their literal forms', () =>
      checkFold(
        `
          %0:sreg_32 = IMPLICIT_DEF
        - %1:sreg_32 = S_MOV_B32 1234
        - %2:sreg_32 = S_FMAC_F32 %0, %0, %1, implicit $mode
        - S_SETREG_B32 %1, 2177, implicit-def $mode, implicit $mode
        + %2:sreg_32 = S_FMAAK_F32 %0, %0, 1234, implicit $mode
        + S_SETREG_IMM32_B32 1234, 2177, implicit-def $mode, implicit $mode`,
        { cpu: 'gfx1150' },
      ));

    const packed = (value: number, opcode: string, source: string) => () =>
      checkFold(`
          %0:vgpr_32 = IMPLICIT_DEF
        - %1:sreg_32 = S_MOV_B32 ${value}
        - %2:vgpr_32 = V_PK_ADD_U16 8, %0, 8, %1, 0, 0, 0, 0, 0, implicit $exec
        + %2:vgpr_32 = ${opcode} 8, %0, ${source}, 0, 0, 0, 0, 0, implicit $exec`);
    it('reads equal halves from one inline constant', packed(0x00050005, 'V_PK_ADD_U16', '0, 5'));
    it('exchanges the halves of a packed constant', packed(0x00050000, 'V_PK_ADD_U16', '4, 5'));
    it('subtracts the negated halves', packed(0xffc0ffc0, 'V_PK_SUB_U16', '0, 64'));

    it('shrinks an add with a carry, and leaves the constant to a second run', () =>
      checkFold(`
          %0:sreg_32 = S_MOV_B32 1000
          %1:vgpr_32 = IMPLICIT_DEF
        - %2:vgpr_32, %3:sreg_64 = V_ADD_CO_U32_e64 %0, %1, 0, implicit $exec
        + %2:vgpr_32 = V_ADD_CO_U32_e32 %0, %1, implicit-def $vcc, implicit $exec
        + %3:sreg_64 = COPY killed $vcc
        + %4:vgpr_32 = IMPLICIT_DEF
          S_ENDPGM 0, implicit %2, implicit %3`));
  });

  describe('frame indices', () => {
    it('become the address of a stack access', () =>
      checkFold(
        `
        - %0:vgpr_32 = V_MOV_B32_e32 %stack.0, implicit $exec
        - %1:vgpr_32 = BUFFER_LOAD_DWORD_OFFEN %0, $sgpr0_sgpr1_sgpr2_sgpr3, 0, 0, 0, 0, implicit $exec
        - %2:vgpr_32 = SCRATCH_LOAD_DWORD %0, 4, 0, implicit $exec, implicit $flat_scr
        + %1:vgpr_32 = BUFFER_LOAD_DWORD_OFFEN %stack.0, $sgpr0_sgpr1_sgpr2_sgpr3, 0, 0, 0, 0, implicit $exec
        + %2:vgpr_32 = SCRATCH_LOAD_DWORD_SADDR %stack.0, 4, 0, implicit $exec, implicit $flat_scr`,
        { header: STACK },
      ));

    it('join an add, which then moves to the vector unit', () =>
      checkFold(
        `
        - %0:sreg_32 = S_MOV_B32 %stack.0
        - %1:sreg_32 = S_ADD_I32 %0, 128, implicit-def dead $scc
        - %2:vgpr_32 = COPY %1
        + %2:vgpr_32 = V_ADD_U32_e32 128, %stack.0, implicit $exec
          S_ENDPGM 0, implicit %2`,
        { header: STACK },
      ));

    it('get a dead carry where every add has one', () =>
      checkFold(
        `
        - %0:sreg_32 = S_ADD_I32 %stack.0, 4, implicit-def dead $scc
        - %1:vgpr_32 = COPY %0
        + %1:vgpr_32, dead %2:sreg_64 = V_ADD_CO_U32_e64 4, %stack.0, 0, implicit $exec
          S_ENDPGM 0, implicit %1`,
        { header: STACK, cpu: 'fiji' },
      ));
  });

  describe('in LLVM 11', () => {
    const options = { llvm: '11', header: STACK };

    it('writes its opcodes', () =>
      checkFold(
        `
          %0:vgpr_32 = IMPLICIT_DEF
        - %1:vgpr_32 = V_MOV_B32_e32 1065353216, implicit $exec
        - %2:vgpr_32 = V_MAC_F32_e64 0, %0, 0, %0, 0, %1, 0, 0, implicit $mode, implicit $exec
        + %2:vgpr_32 = V_MAD_F32 0, %0, 0, %0, 0, 1065353216, 0, 0, implicit $mode, implicit $exec`,
        options,
      ));

    it('writes no literal twice', () =>
      checkFold(
        `
          %0:sreg_32 = S_MOV_B32 1234
        - %1:sreg_32 = S_MUL_I32 %0, %0
        + %1:sreg_32 = S_MUL_I32 1234, %0`,
        options,
      ));

    it('counts a frame index, and a float in a packed integer, as a literal', () =>
      checkUnchanged(
        `
        %0:sreg_32 = S_MOV_B32 %stack.0
        %1:sreg_32 = S_ADD_I32 %0, 128, implicit-def dead $scc
        %2:vgpr_32 = IMPLICIT_DEF
        %3:sreg_32 = S_MOV_B32 1065353216
        %4:vgpr_32 = V_PK_MAX_I16 8, %3, 8, %2, 0, 0, 0, 0, 0, implicit $exec`,
        options,
      ));
  });
});
