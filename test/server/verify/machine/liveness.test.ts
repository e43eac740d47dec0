import assert from 'node:assert/strict';
import { checkFix, checkNoFix, checkRule } from '../../../support/checks';

const BRANCH = 'implicit undef $scc';

describe('undefined-physical-register', () => {
  const check = (fixture: string, options = {}) => checkRule('undefined-physical-register', fixture, options);

  it('reports the first read of a register in a block, and only with liveness', () => {
    check('$vgpr1 = COPY «$vgpr0»\n$vgpr2 = COPY $vgpr0');
    check('$vgpr1 = COPY $vgpr0', { header: 'tracksRegLiveness: false' });
  });

  it("takes nothing from predecessors or from the function's live-ins", () => {
    check('bb.0:\n  $vgpr0 = IMPLICIT_DEF\nbb.1:\n  $vgpr1 = COPY «$vgpr0»');
    check('$vgpr1 = COPY «$vgpr0»', { header: "liveins: [{ reg: '$vgpr0' }]" });
  });

  it('is content with any live part, or an implicit operand that contains the register', () => {
    check('liveins: $vgpr0\n$vgpr2_vgpr3 = COPY $vgpr0_vgpr1');
    check('liveins: $vgpr0_vgpr1\n$vgpr2 = COPY $vgpr1');
    check('$vgpr4 = COPY $vgpr1, implicit-def $vgpr0_vgpr1');
    check('$vgpr4 = COPY «$vgpr1», implicit-def $vgpr1');
  });

  it('ends a register with its parts, but not the tuples that hold it', () => {
    check('liveins: $vgpr0_vgpr1\nKILL killed $vgpr0_vgpr1\nKILL «$vgpr1»', { message: /it was killed/ });
    check('liveins: $vgpr0_vgpr1\nKILL killed $vgpr0, killed $vgpr1\nKILL $vgpr0_vgpr1');
    check('liveins: $vgpr0\ndead $vgpr0 = IMPLICIT_DEF\nKILL «$vgpr0»', { message: /`dead`/ });
  });

  it('lets a mask end what it does not preserve, but not the results of the call', () => {
    check('liveins: $vgpr1, $vgpr40\nS_NOP 0, csr_amdgpu, implicit-def $vgpr0\nKILL $vgpr0, «$vgpr1», $vgpr40');
  });

  it('skips undef reads and debug instructions', () => {
    check('KILL undef $vgpr0\nDBG_VALUE $vgpr0, $noreg');
  });

  it('knows what is reserved', () => {
    check('KILL $exec, $m0, $flat_scr, $ttmp0, «$vcc», «$scc», «$sgpr32»');
    check('KILL $sgpr32', { header: "machineFunctionInfo: { stackPtrOffsetReg: '$sgpr32' }" });
    check('KILL $vgpr10', { header: "machineFunctionInfo: { wwmReservedRegs: ['$vgpr10'] }" });
    check('KILL $sgpr4, «$sgpr6»', { llvm: '8' });
  });

  it('is silent beyond the smallest budget that the function can have', () => {
    check('KILL «$vgpr59», $vgpr64, $agpr0');
    check(`
      --- |
        define amdgpu_kernel void @f() "amdgpu-waves-per-eu"="10,10" { ret void }
      ---
      name: f
      tracksRegLiveness: true
      body: |
        bb.0:
          KILL «$vgpr8», $vgpr24, $sgpr79`);
  });

  it('takes callee-saved registers for live once their information is valid', () => {
    check('KILL $vgpr40, «$vgpr0»', { header: 'frameInfo: { isCalleeSavedInfoValid: true }' });
  });

  it('narrows an implicit $vcc in wave32', () => {
    const fixture = 'S_NOP 0, implicit-def $vcc\nKILL $vcc_lo, «$vcc_hi»';
    check(fixture, { cpu: 'gfx1030' });
    check(fixture.replace(/[«»]/g, ''), { cpu: 'gfx1030', llvm: '18' });
  });

  it('covers only the ordinary registers of other targets', () => {
    check('KILL «$edi», $rsp, $rbp', { mtriple: 'x86_64' });
    check('KILL «$x0», $xzr, $x18', { mtriple: 'aarch64' });
  });

  it('takes what a faulty line may define for defined', () => {
    checkRule('unknown-register', '«$vgp0» = IMPLICIT_DEF\nKILL $vgpr0');
    checkRule('unknown-register', 'liveins: «$vgp0»\nKILL $vgpr0');
    checkRule('missing-implicit-operand', '«S_CMP_EQ_U32 0, 0»\nKILL $scc');
  });

  it('adds the live-in to the list, or starts a list', () => {
    checkFix(/live-ins/, {
      before: 'liveins: $vgpr1 ; stays\nKILL ‸$vgpr0',
      after: 'liveins: $vgpr1, $vgpr0 ; stays\nKILL $vgpr0',
    });
    checkFix(/live-ins/, {
      before: 'bb.0: ; stays\n  KILL ‸$vgpr0',
      after: 'bb.0: ; stays\n  liveins: $vgpr0\n  KILL $vgpr0',
    });
    checkFix(/live-ins/, {
      before: 'bb.0:\n  successors: %bb.1\n\n  KILL ‸$vgpr0\nbb.1:',
      after: 'bb.0:\n  successors: %bb.1\n  liveins: $vgpr0\n\n  KILL $vgpr0\nbb.1:',
    });
  });

  it('adds all that a block lacks at once', () => {
    checkFix(/all 2 missing/, {
      before: 'KILL ‸$vgpr0, $exec\nKILL $sgpr0_sgpr1, $sgpr1',
      after: 'liveins: $vgpr0, $sgpr0_sgpr1\nKILL $vgpr0, $exec\nKILL $sgpr0_sgpr1, $sgpr1',
    });
  });

  it('offers no live-in that PHIs forbid', () => {
    checkNoFix(/live-ins/, 'bb.0:\nbb.1:\n  %0:vgpr_32 = PHI undef %1:vgpr_32, %bb.0\n  KILL ‸$vgpr0');
  });

  it('removes a stale flag, and marks a read within a bundle', () => {
    checkFix(/Remove `killed`/, {
      before: 'liveins: $vgpr0\nKILL killed $vgpr0\nKILL ‸$vgpr0',
      after: 'liveins: $vgpr0\nKILL $vgpr0\nKILL $vgpr0',
    });
    checkFix(/internal/, {
      before: 'BUNDLE {\n  $vgpr0 = IMPLICIT_DEF\n  KILL ‸$vgpr0\n}',
      after: 'BUNDLE {\n  $vgpr0 = IMPLICIT_DEF\n  KILL internal $vgpr0\n}',
    });
  });
});

describe('live-in-not-provided', () => {
  it('is only for registers without aliases, from LLVM 10', () => {
    checkRule('live-in-not-provided', 'bb.0:\nbb.1:\n  liveins: $vgpr0, $vcc, «$scc»', { llvm: '10' });
    checkRule('live-in-not-provided', 'bb.0:\nbb.1:\n  liveins: $scc', { llvm: '9' });
    checkRule('live-in-not-provided', 'bb.0:\nbb.1:\n  liveins: «$eflags»', { mtriple: 'x86_64' });
  });

  it('revives a dead def', () => {
    const fixture = 'bb.0:\n  S_CMP_EQ_U32 0, 0, implicit-def dead $scc\nbb.1:\n  liveins: ‸$scc';
    checkFix(/Remove `dead`/, { before: fixture, after: fixture.replace('dead ', '') });
  });
});

describe('allocatable-live-in', () => {
  const fixture = (liveIns: string) =>
    `bb.0:\nbb.1:\n  liveins: ${liveIns}\n  %0:vgpr_32 = PHI undef %1:vgpr_32, %bb.0`;

  it('allows reserved registers, and any in a function without PHIs', () => {
    checkRule('allocatable-live-in', fixture('$exec, «$vcc», $vgpr0'));
    checkRule('allocatable-live-in', fixture('$exec'));
    checkRule('allocatable-live-in', 'bb.0:\nbb.1:\n  liveins: $vgpr0');
    checkRule('allocatable-live-in', 'bb.0:\nbb.1:\n  liveins: «$vgpr0»', { header: 'noPhis: false' });
  });
});

describe('undefined-virtual-register', () => {
  it('reports the first read, and only with liveness', () => {
    checkRule('undefined-virtual-register', 'KILL undef %0:vgpr_32\nKILL «%0»\nKILL %0');
    checkRule('undefined-virtual-register', 'KILL %0:vgpr_32', { header: 'tracksRegLiveness: false' });
  });

  it('needs no tables', () => {
    checkRule('undefined-virtual-register', '%1:gpr = MOVr «%0:gpr», 14, $noreg, $noreg', { mtriple: 'armv7' });
  });

  it('counts the def on a line with an unknown opcode', () => {
    checkRule('unknown-opcode', '%0:vgpr_32 = «V_MOOV» 0\nKILL %0');
  });

  it('offers undef for a lone read', () => {
    checkFix(/undef/, { before: 'KILL ‸%0:vgpr_32', after: 'KILL undef %0:vgpr_32' });
  });
});

describe('read-after-kill', () => {
  const DEF = '%0:vreg_64 = IMPLICIT_DEF';

  it('kills the whole register, until the next def', () => {
    checkRule('read-after-kill', `${DEF}\nKILL killed %0.sub0\nKILL «%0.sub1»\nKILL %0`);
    checkRule('read-after-kill', `${DEF}\nKILL killed %0, %0\n${DEF}\nKILL %0`);
    checkRule('read-after-kill', `${DEF}\nKILL killed undef %0\nKILL %0`);
  });

  it('reports the kill where a later block reads the register, and links the read', () => {
    const [found] = checkRule('read-after-kill', `bb.0:\n  ${DEF}\n  KILL «killed %0»\nbb.1:\nbb.2:\n  KILL %0`, {
      message: /`%bb.2` still reads it/,
    });
    assert.equal(found.related.length, 1);
  });

  it('sees the next round of a loop', () => {
    const loop = (body: string) => `bb.0:\n  ${DEF}\nbb.1:\n  ${body}\n  S_BRANCH %bb.1`;
    checkRule('read-after-kill', loop('KILL «killed %0»'), { message: /next round/ });
    checkRule('read-after-kill', loop('%0 = KILL killed %0'));
  });

  it('allows a kill on each arm of a branch', () => {
    checkRule(
      'read-after-kill',
      `bb.0:\n  ${DEF}\n  S_CBRANCH_SCC0 %bb.2, ${BRANCH}\nbb.1:\n  S_ENDPGM 0, implicit killed %0\nbb.2:\n  KILL killed %0`,
    );
  });

  it('removes the flag', () => {
    checkFix(/Remove `killed`/, { before: `${DEF}\nKILL killed %0\nKILL ‸%0`, after: `${DEF}\nKILL %0\nKILL %0` });
  });
});

describe('undominated-read', () => {
  const diamond = (left: string, right: string, join: string) => `
    bb.0:
      S_CBRANCH_SCC0 %bb.2, ${BRANCH}
    bb.1:
      ${left}
      S_BRANCH %bb.3
    bb.2:
      ${right}
    bb.3:
      ${join}`;
  const DEF = '%0:vgpr_32 = IMPLICIT_DEF';

  it('is content with a def on each path', () => {
    checkRule('undominated-read', diamond(DEF, DEF, 'KILL %0'));
    checkRule('undominated-read', diamond(DEF, '', 'KILL «%0», %0'));
  });

  it('passes over the entry block and unreachable ones, as llc does', () => {
    checkRule('undominated-read', `KILL %0\n${DEF}`);
    checkRule('undominated-read', `bb.0:\n  S_ENDPGM 0\nbb.1:\n  KILL %0\n  ${DEF}`);
  });

  it('reads the input of a PHI at the end of its block', () => {
    checkRule('undominated-read', diamond(DEF, '', '%1:vgpr_32 = PHI %0, %bb.1, undef %0, %bb.2'));
    checkRule('undominated-read', diamond(DEF, '', '%1:vgpr_32 = PHI %0, %bb.1, «%0», %bb.2'), {
      message: /end of `%bb.2`/,
    });
  });

  it('keeps many registers apart', () => {
    const numbers = [...Array(70).keys()];
    const isBad = (number: number) => number % 31 === 0;
    const defs = (bad: boolean) =>
      numbers.filter((number) => isBad(number) === bad).map((number) => `%${number}:vgpr_32`);
    const reads = numbers.map((number) => (isBad(number) ? `«%${number}»` : `%${number}`));
    const both = `${defs(false)} = KILL`;
    checkRule('undominated-read', diamond(`${defs(true)}, ${both}`, both, `KILL ${reads}`));
  });

  it('does not follow edges that are in doubt', () => {
    const fixture = `bb.0:\n  S_BRANCH «%bb.9»\n  S_BRANCH %bb.2\nbb.1:\n  ${DEF}\nbb.2:\n  KILL %0`;
    checkRule('undefined-block', fixture);
  });

  it('removes `dead`, and marks a first def of a part as undef', () => {
    checkFix(/Remove `dead`/, {
      before: `bb.0:\n  dead ${DEF}\nbb.1:\n  KILL ‸%0`,
      after: `bb.0:\n  ${DEF}\nbb.1:\n  KILL %0`,
    });
    checkFix(/undef/, {
      before: 'bb.0:\nbb.1:\n  ‸%0.sub0:vreg_64 = IMPLICIT_DEF',
      after: 'bb.0:\nbb.1:\n  undef %0.sub0:vreg_64 = IMPLICIT_DEF',
    });
  });
});

describe('empty-live-in', () => {
  it('is quiet where liveness is not tracked', () => {
    checkRule('empty-live-in', 'liveins: $noreg\nS_ENDPGM 0', { header: 'tracksRegLiveness: false' });
  });
});
