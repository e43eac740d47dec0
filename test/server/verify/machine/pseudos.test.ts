import assert from 'node:assert/strict';
import { checkFix, checkRule } from '../../../support/checks';

describe('copy-mismatch', () => {
  it('wants equal types where both sides have one', () => {
    checkRule('copy-mismatch', '%0:_(s32) = G_IMPLICIT_DEF\n%1:_(p3) = COPY «%0»', { message: /same type/ });
    checkRule('copy-mismatch', '%0:_(s32) = G_IMPLICIT_DEF\n%1:_(s64) = COPY «%0»', { mtriple: 'armv7' });
  });

  it('wants equal sizes where one side has, unless an index is in play', () => {
    checkRule('copy-mismatch', '%0:_(p1) = COPY «undef %1:vgpr_32»', { message: /`p1` \(64 bits\), `%1` has 32 bits/ });
    checkRule('copy-mismatch', '%0:_(p1) = COPY undef %1.sub0:vreg_64');
    checkRule('copy-mismatch', '%0:vreg_64 = COPY undef $vgpr0');
  });

  it('only warns of `$noreg`, which llc may let through', () => {
    assert.equal(checkRule('copy-mismatch', '%0:vgpr_32(s32) = COPY «$noreg»')[0]?.severity, 'warning');
    checkRule('copy-mismatch', '%0:vgpr_32 = COPY $noreg');
  });

  it('lets a register hold a narrower type where llc does', () => {
    checkRule('copy-mismatch', '%0:_(s1) = COPY $exec');
    checkRule('copy-mismatch', '%0:_(s16) = COPY undef $vgpr0');
    checkRule('copy-mismatch', '%0:_(s16) = COPY «undef $vgpr0»', { llvm: '21' });
  });
});

describe('vector-to-scalar-copy', () => {
  const header = 'isSSA: false';

  it('is allowed in SSA form, from an AV class, and before LLVM 20', () => {
    checkRule('vector-to-scalar-copy', '$sgpr0 = COPY «undef $vgpr0»', { header, llvm: '20' });
    checkRule('vector-to-scalar-copy', '$sgpr0 = COPY undef $vgpr0');
    checkRule('vector-to-scalar-copy', '$sgpr0 = COPY undef %0:av_32', { header });
    checkRule('vector-to-scalar-copy', 'undef %0.sub0:sreg_64 = COPY undef $vgpr0', { llvm: '19' });
  });
});

describe('malformed-reg-sequence', () => {
  const check = (fixture: string, options = {}) => checkRule('malformed-reg-sequence', fixture, options);

  it('wants a whole virtual def and pairs', () => {
    check('«$vgpr0_vgpr1» = REG_SEQUENCE undef $vgpr0, %subreg.sub0');
    check('%0:vreg_64 = REG_SEQUENCE undef $vgpr0, «undef $vgpr1»');
    check('%0:vreg_64 = REG_SEQUENCE undef $vgpr0, %subreg.sub0, «undef $vgpr1»');
  });

  it('takes the number of an index', () => {
    check('%0:vreg_64 = REG_SEQUENCE undef $vgpr0, 3');
    check('%0:vreg_64 = REG_SEQUENCE undef $vgpr0, «0»');
  });

  it('allows an implicit operand before LLVM 16', () => {
    check('%0:vreg_64 = REG_SEQUENCE undef $vgpr0, %subreg.sub0, implicit $exec', { llvm: '15' });
    check('%0:vreg_64 = REG_SEQUENCE undef $vgpr0, %subreg.sub0, «implicit $exec»', { llvm: '16' });
  });
});

describe('oversized-insert', () => {
  const insert = (value: string) => `%0:vreg_128 = INSERT_SUBREG undef %1:vreg_128, ${value}, %subreg.sub0_sub1`;

  it('measures the part that is inserted, from LLVM 13', () => {
    checkRule('oversized-insert', insert('undef %1.sub0'));
    checkRule('oversized-insert', insert('«undef %1»'), { llvm: '13' });
    checkRule('oversized-insert', insert('undef %1'), { llvm: '12' });
  });
});

describe('memory-direction', () => {
  const READ = '$vgpr0 = DS_READ_B32_gfx9 undef $vgpr0, 0, 0, implicit $exec';

  it("gives a bundle its members' abilities, and inline assembly those of its flags", () => {
    checkRule('memory-direction', `BUNDLE :: (load (s32)), «(store (s32))» {\n  ${READ}\n}`);
    checkRule('memory-direction', 'INLINEASM &"", 8 :: (load (s32)), «(store (s32))»');
  });

  it('turns the access round, or removes it', () => {
    checkFix(/a load/, {
      before: `${READ} :: ‸(volatile store (s32) into stack + 4, addrspace 3)`,
      after: `${READ} :: (volatile load (s32) from stack + 4, addrspace 3)`,
    });
    checkFix(/Remove/, { before: '$sgpr0 = S_MOV_B32 0 :: ‸(load (s32))', after: '$sgpr0 = S_MOV_B32 0' });
  });
});

describe('missing-debug-location', () => {
  it('starts with LLVM 11', () => {
    checkRule('missing-debug-location', 'DBG_VALUE $vgpr0, $noreg, 0, 0', { llvm: '10' });
    checkRule('missing-debug-location', '«DBG_VALUE» $vgpr0, $noreg, 0, 0', { llvm: '11' });
  });
});

describe('needless-noconvergent', () => {
  it('allows the flag on a convergent opcode', () => {
    checkRule('needless-noconvergent', 'noconvergent S_BARRIER');
  });

  it('removes it', () => {
    checkFix(/Remove/, { before: '$sgpr0 = nsw ‸noconvergent S_MOV_B32 0', after: '$sgpr0 = nsw S_MOV_B32 0' });
  });
});

describe('malformed-inline-asm', () => {
  const check = (fixture: string, options = {}) => checkRule('malformed-inline-asm', fixture, options);

  it('wants the text and known flags', () => {
    check('«INLINEASM» &""');
    check('INLINEASM «0», 0');
    check('INLINEASM &"", 64');
    check('INLINEASM &"", «64»', { llvm: '21' });
  });

  it('lets only implicit registers follow the groups', () => {
    check('INLINEASM &"", 1, 9, undef $sgpr0, 12, implicit-def early-clobber $vcc, implicit $exec');
    check('INLINEASM &"", 1, 9, undef $sgpr0, «undef $sgpr1»');
  });
});
