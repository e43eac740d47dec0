import assert from 'node:assert/strict';
import { checkFix, checkNoFix, checkRule } from '../../../support/checks';

describe('missing-class', () => {
  it('reports a register once, however often it is used', () => {
    checkRule('missing-class', '«%0» = S_MOV_B32 1\nS_NOP 0, implicit %0\nS_NOP 0, implicit %0', {
      message: /`%0:sreg_32`/,
    });
    checkRule('missing-class', '$vgpr0 = COPY «%7»\n$vgpr1 = COPY %7', { message: /never defined/ });
  });

  it('takes a class from any operand or from the header, but not from a type', () => {
    checkRule('missing-class', '%0 = S_MOV_B32 1\nS_NOP 0, implicit %0:sreg_32');
    checkRule('missing-class', '%0 = S_MOV_B32 1', { header: 'registers: [{ id: 0, class: sreg_32 }]' });
    checkRule('missing-class', '«%0(s32)» = G_IMPLICIT_DEF');
  });

  it("covers a register that only the function's live-ins name", () => {
    checkRule('missing-class', 'S_NOP 0', { header: "liveins: [{ reg: '$sgpr0', virtual-reg: «'%0'» }]" });
  });

  it('needs no tables', () => {
    checkRule('missing-class', '«%0» = MOVi 1, 14, $noreg, $noreg', { mtriple: 'armv7' });
  });

  it('offers the class that the operands or a COPY call for', () => {
    checkFix(/class `vreg_64_align2`/, {
      cpu: 'gfx90a',
      before: '‸%0 = IMPLICIT_DEF\n%1:vgpr_32 = GLOBAL_LOAD_DWORD %0, 0, 0, implicit $exec',
      after: '%0:vreg_64_align2 = IMPLICIT_DEF\n%1:vgpr_32 = GLOBAL_LOAD_DWORD %0, 0, 0, implicit $exec',
    });
    checkFix(/class `sreg_64`/, { before: '‸%0 = COPY $exec', after: '%0:sreg_64 = COPY $exec' });
    checkFix(/generic/, { before: '‸%0(s32) = G_IMPLICIT_DEF', after: '%0:_(s32) = G_IMPLICIT_DEF' });
  });

  it('recognises the old spelling of a physical register', () => {
    checkFix(/\$sgpr0/, {
      before: '‸%sgpr0 = S_MOV_B32 1\nS_NOP 0, implicit %sgpr0',
      after: '$sgpr0 = S_MOV_B32 1\nS_NOP 0, implicit $sgpr0',
    });
  });
});

describe('conflicting-class', () => {
  it('reports the first disagreement alone, and links the annotation that it contradicts', () => {
    const [found] = checkRule(
      'conflicting-class',
      `
      %0:vreg_64 = V_MOV_B32_e32 0, implicit $exec
      %1:vgpr_32 = V_MOV_B32_e32 %0:«vgpr_32», implicit $exec
      %2:vgpr_32 = V_MOV_B32_e32 %0:vgpr_32, implicit $exec`,
    );
    assert.deepEqual(
      found.related.map(({ message }) => message),
      ['`%0` is `vreg_64`'],
    );
  });

  it('sets classes, banks and `_` against each other', () => {
    checkRule('conflicting-class', '%0:sreg_32 = IMPLICIT_DEF\nS_NOP 0, implicit %0:«_»');
    checkRule('conflicting-class', '%0:«sgpr»(s32) = G_IMPLICIT_DEF', { header: 'registers: [{ id: 0, class: _ }]' });
  });

  it('does not offer a class that an operand rejects', () => {
    checkNoFix(/`vgpr_32` everywhere/, '%0:sreg_32 = S_MOV_B32 0\nKILL %0:‸vgpr_32');
    checkNoFix(/`_` everywhere/, '%0:sreg_32 = S_MOV_B32 0\nKILL %0:‸_');
  });

  it('can settle on either class', () => {
    const before = 'name: f\nregisters: [{ id: 0, class: sreg_32 }]\nbody: |\n  bb.0:\n    %0:‸sgpr_32 = IMPLICIT_DEF';
    checkFix(/`sreg_32` everywhere/, { before, after: before.replace('‸sgpr', 'sreg') });
    checkFix(/`sgpr_32` everywhere/, { before, after: before.replace('sreg', 'sgpr') });
  });
});

describe('unallocatable-class', () => {
  it('starts with LLVM 16, and allows vreg_1', () => {
    checkRule('unallocatable-class', '%0:«vs_32» = IMPLICIT_DEF', { llvm: '16' });
    checkRule('unallocatable-class', '%0:vs_32 = IMPLICIT_DEF', { llvm: '15' });
    checkRule('unallocatable-class', '%0:vreg_1 = IMPLICIT_DEF');
  });

  it('offers an allocatable class', () => {
    checkFix(/vgpr_32/, { before: '%0:‸vs_32 = IMPLICIT_DEF', after: '%0:vgpr_32 = IMPLICIT_DEF' });
  });
});

describe('missing-type', () => {
  it('wants a type on each def, once the register is known to be generic', () => {
    checkRule('missing-type', '%0:sgpr(s32) = G_IMPLICIT_DEF\n«%0» = COPY undef $sgpr0');
    checkRule('missing-type', '%0 = COPY undef $vgpr0\n$vgpr0 = COPY %0:_(s32)');
  });

  it('reports a register that has only uses and no type', () => {
    checkRule('missing-type', '$vgpr0 = COPY «%0:_»', { header: 'tracksRegLiveness: false' });
  });

  it('copies the type from a use', () => {
    checkFix(/type `s32`/, {
      before: '‸%0:_ = G_IMPLICIT_DEF\n$vgpr0 = COPY %0(s32)',
      after: '%0:_(s32) = G_IMPLICIT_DEF\n$vgpr0 = COPY %0(s32)',
    });
  });
});

describe('conflicting-type', () => {
  it('tells types of one size apart, and reports a register once', () => {
    checkRule('conflicting-type', '%0:_(s32) = G_IMPLICIT_DEF\n$vgpr0 = COPY %0(«p3»)\n$vgpr1 = COPY %0(p3)');
  });

  it('offers either type', () => {
    checkFix(/p3/, {
      before: '%0:_(s32) = G_IMPLICIT_DEF\n$vgpr0 = COPY %0(‸p3)',
      after: '%0:_(p3) = G_IMPLICIT_DEF\n$vgpr0 = COPY %0(p3)',
    });
    checkFix(/s32/, {
      before: '%0:_(s32) = G_IMPLICIT_DEF\n$vgpr0 = COPY %0(‸p3)',
      after: '%0:_(s32) = G_IMPLICIT_DEF\n$vgpr0 = COPY %0(s32)',
    });
  });
});
