import assert from 'node:assert/strict';
import { checkBlocked, checkFix, checkPass, checkRule } from '../../../support/checks';
import { dedent } from '../../../support/fixture';

const PASS = 'si-shrink-instructions';
const SWAP = /^Replace with V_SWAP_B32$/;
const LIVE = 'liveins: $vgpr0, $vgpr1, $vgpr2, $vgpr3, $vgpr4, $vgpr5, $sgpr0_sgpr1, $m0';
const physical = (body: string) => `${LIVE}\n${dedent(body)}`;
const virtual = (className: string, body: string) =>
  `%0:${className} = IMPLICIT_DEF\n%1:${className} = IMPLICIT_DEF\n${dedent(body)}`;

describe('swaps', () => {
  it('stands on the first move and links the other two', () => {
    const [found] = checkRule(
      'missed-swap',
      physical(`
        «$vgpr2 = COPY $vgpr0»
        $vgpr0 = V_MOV_B32_e32 $vgpr1, implicit $exec
        $vgpr1 = COPY $vgpr2`),
      { message: /exchange `\$vgpr0` and `\$vgpr1`/ },
    );
    assert.equal(found!.related.length, 2);
  });

  for (const move of [0, 1, 2]) {
    it(`offers the fix on move ${move + 1}, and keeps a physical temporary`, () => {
      const moves = ['$vgpr2 = COPY killed $vgpr0', '$vgpr0 = COPY $vgpr1 ; stays', '$vgpr1 = COPY killed $vgpr2'];
      checkFix(SWAP, {
        before: physical(moves.with(move, `‸${moves[move]}`).join('\n')),
        after: physical(`
          $vgpr2 = COPY $vgpr0
          $vgpr0, $vgpr1 = V_SWAP_B32 $vgpr1, $vgpr0, implicit $exec ; stays`),
      });
    });
  }

  it('swaps each dword of wide parts, and removes an unused virtual temporary', () => {
    checkPass(PASS, {
      before: virtual(
        'vreg_128',
        `
        %2:vreg_64 = COPY %0.sub2_sub3
        %0.sub2_sub3 = COPY %1.sub0_sub1
        %1.sub0_sub1 = COPY %2`,
      ),
      after: virtual(
        'vreg_128',
        `
        %0.sub2:vreg_128, %1.sub0:vreg_128 = V_SWAP_B32 %1.sub0, %0.sub2, implicit $exec
        %0.sub3:vreg_128, %1.sub1:vreg_128 = V_SWAP_B32 %1.sub1, %0.sub3, implicit $exec`,
      ),
    });
  });

  it('keeps a virtual temporary that is read again', () => {
    checkPass(PASS, {
      before: virtual('vgpr_32', '%2:vgpr_32 = COPY %0\n%0 = COPY %1\n%1 = COPY %2\nS_ENDPGM 0, implicit %2'),
      after: virtual(
        'vgpr_32',
        '%2:vgpr_32 = COPY %0\n%0:vgpr_32, %1:vgpr_32 = V_SWAP_B32 %1, %0, implicit $exec\nS_ENDPGM 0, implicit %2',
      ),
    });
  });

  it('finds interleaved exchanges of tuples and of single registers', () => {
    checkPass(PASS, {
      before: physical(`
        $vgpr6_vgpr7 = COPY $vgpr0_vgpr1
        $vgpr8 = COPY $vgpr4
        $vgpr0_vgpr1 = COPY $vgpr2_vgpr3
        $vgpr4 = COPY $vgpr5
        $vgpr2_vgpr3 = COPY $vgpr6_vgpr7
        $vgpr5 = COPY $vgpr8`),
      after: physical(`
        $vgpr6_vgpr7 = COPY $vgpr0_vgpr1
        $vgpr8 = COPY $vgpr4
        $vgpr0, $vgpr2 = V_SWAP_B32 $vgpr2, $vgpr0, implicit $exec
        $vgpr1, $vgpr3 = V_SWAP_B32 $vgpr3, $vgpr1, implicit $exec
        $vgpr4, $vgpr5 = V_SWAP_B32 $vgpr5, $vgpr4, implicit $exec`),
    });
  });

  it('swaps halves', () => {
    checkFix(/V_SWAP_B16/, {
      cpu: 'gfx1100',
      before: physical(
        '‸$vgpr2_lo16 = COPY $vgpr0_hi16\n$vgpr0_hi16 = COPY $vgpr1_lo16\n$vgpr1_lo16 = COPY $vgpr2_lo16',
      ),
      after: physical(`
        $vgpr2_lo16 = COPY $vgpr0_hi16
        $vgpr0_hi16, $vgpr1_lo16 = V_SWAP_B16 $vgpr1_lo16, $vgpr0_hi16, implicit $exec`),
    });
  });

  it('keeps what the moves define implicitly, and what they read as undefined', () => {
    checkPass(PASS, {
      before: physical(`
        $vgpr2 = COPY undef $vgpr9, implicit killed $vgpr0
        $vgpr9 = COPY $vgpr1, implicit-def $vgpr7
        $vgpr1 = COPY $vgpr2, implicit-def $vgpr8
        S_ENDPGM 0, implicit $vgpr7, implicit $vgpr8`),
      after: physical(`
        $vgpr2 = COPY undef $vgpr9, implicit killed $vgpr0
        $vgpr9, $vgpr1 = V_SWAP_B32 $vgpr1, undef $vgpr9, implicit $exec, implicit-def $vgpr7
        $vgpr8 = IMPLICIT_DEF
        S_ENDPGM 0, implicit $vgpr7, implicit $vgpr8`),
    });
  });

  const padded = (count: number, filler: string) =>
    physical(`‸$vgpr2 = COPY $vgpr0\n${`${filler}\n`.repeat(count)}$vgpr0 = COPY $vgpr1\n$vgpr1 = COPY $vgpr2`);

  it('looks 16 instructions ahead, debug instructions aside', () => {
    const swapped = (text: string) =>
      text.replace(/\$vgpr0 = COPY[^]*/, '$vgpr0, $vgpr1 = V_SWAP_B32 $vgpr1, $vgpr0, implicit $exec');
    for (const before of [padded(14, 'S_NOP 0'), padded(40, 'DBG_PHI $vgpr0, 1')]) {
      checkPass(PASS, { before, after: swapped(before) });
    }
    checkPass(PASS, { before: padded(15, 'S_NOP 0') });
    checkBlocked('too-far', padded(15, 'S_NOP 0'), { message: /comes 17 instructions after the first/ });
  });

  it('keeps the temporary of a snippet, whose other uses are not in sight', () => {
    checkFix(SWAP, {
      verbatim: true,
      before: '‸%2:vgpr_32 = COPY %0:vgpr_32\n%0 = V_MOV_B32_e32 %1:vgpr_32, implicit $exec\n%1 = COPY %2',
      after: '%2:vgpr_32 = COPY %0:vgpr_32\n%0:vgpr_32, %1:vgpr_32 = V_SWAP_B32 %1, %0, implicit $exec',
    });
  });
});

describe('exchanges that stay moves', () => {
  const between = (line: string) =>
    physical(`‸$vgpr2 = COPY $vgpr0\n$vgpr0 = COPY $vgpr1\n${line}\n$vgpr1 = COPY $vgpr2`);
  const untracked = { header: 'tracksRegLiveness: false' };
  const cases: [reason: string, fixture: string, options?: object][] = [
    ['no-swap-instruction', between('S_NOP 0'), { cpu: 'gfx803', message: /gfx803 has no V_SWAP_B32/ }],
    [
      'no-swap-instruction',
      physical('‸$vgpr2_lo16 = COPY $vgpr0_lo16\n$vgpr0_lo16 = COPY $vgpr1_lo16\n$vgpr1_lo16 = COPY $vgpr2_lo16'),
    ],
    ['not-vgpr', physical('‸$sgpr2 = COPY «$sgpr0»\n$sgpr0 = COPY $sgpr1\n$sgpr1 = COPY $sgpr2')],
    [
      'other-move',
      physical('‸$vgpr2 = COPY $vgpr0\n$vgpr0 = «V_MOV_B32_e64» $vgpr1, implicit $exec\n$vgpr1 = COPY $vgpr2').replace(
        LIVE,
        `${LIVE}\n%0:vgpr_32 = IMPLICIT_DEF`,
      ),
      { cpu: 'gfx1010' },
    ],
    ['bundled', physical('‸$vgpr2 = COPY $vgpr0\nBUNDLE {\n  $vgpr0 = «COPY» $vgpr1\n}\n$vgpr1 = COPY $vgpr2')],
    [
      'other-block',
      'bb.0:\n  ‸$vgpr2 = COPY $vgpr0\n  $vgpr0 = COPY $vgpr1\nbb.1:\n  $vgpr1 = «COPY» $vgpr2',
      untracked,
    ],
    ['other-part', physical('‸$vgpr4_vgpr5 = COPY $vgpr0_vgpr1\n«$vgpr0» = COPY $vgpr2\n$vgpr2 = COPY $vgpr4')],
    [
      'overlapping-registers',
      physical(
        '‸$vgpr4_vgpr5 = COPY $vgpr0_vgpr1\n$vgpr0_vgpr1 = COPY «$vgpr1_vgpr2»\n$vgpr1_vgpr2 = COPY $vgpr4_vgpr5',
      ),
    ],
    ['unequal-sizes', virtual('vreg_64', '‸%2:vgpr_32 = COPY «%0»\n%0 = COPY %1\n%1 = COPY %2')],
    [
      'half-not-encodable',
      virtual('vgpr_16', '‸%2:vgpr_16 = COPY «%0»\n%0 = COPY %1\n%1 = COPY %2'),
      { cpu: 'gfx1100' },
    ],
    [
      'half-not-encodable',
      '‸$vgpr2_lo16 = COPY $vgpr0_lo16\n$vgpr0_lo16 = COPY $vgpr128_lo16\n«$vgpr128_lo16» = COPY $vgpr2_lo16',
      { cpu: 'gfx1100', ...untracked },
    ],
    [
      'implicit-on-wide-copy',
      virtual('vreg_64', '‸%2:vreg_64 = COPY %0\n%0 = COPY %1, «implicit $exec»\n%1 = COPY %2'),
    ],
    [
      'indexed-move',
      physical(
        '‸$vgpr2 = V_MOV_B32_e32 $vgpr0, implicit $exec, «implicit $m0»\n$vgpr0 = COPY $vgpr1\n$vgpr1 = COPY $vgpr2',
      ),
    ],
    [
      'result-redefined',
      virtual('vreg_64', '‸%2:vgpr_32 = COPY %0.sub0\n%0.sub0 = COPY %1.sub0\n%1.sub0 = COPY %2, «implicit-def %1»'),
    ],
    ['exec-changes', between('«$exec_lo» = S_MOV_B32 1'), { message: /line 9 writes \$exec_lo/ }],
    ['clobbered-by-call', between('$sgpr30_sgpr31 = SI_CALL $sgpr0_sgpr1, 0, «csr_amdgpu»'), untracked],
    ['read-between', between('S_NOP 0, «implicit $vgpr0_vgpr1»')],
    ['read-between', between('$vgpr3 = COPY «$vgpr1»')],
    ['written-between', between('«$vgpr1» = V_MOV_B32_e32 0, implicit $exec')],
    [
      'written-between',
      virtual(
        'vreg_64',
        '‸%2:vgpr_32 = COPY %0.sub0\n%0.sub0 = COPY %1.sub0\n«undef %1.sub1» = IMPLICIT_DEF\n%1.sub0 = COPY %2',
      ),
    ],
    ['temporary-overwritten', between('«$vgpr2» = V_MOV_B32_e32 0, implicit $exec')],
    ['temporary-redefined', between('S_NOP 0, «implicit-def $vgpr2_vgpr3»')],
    ['temporary-killed', between('S_NOP 0, «implicit killed $vgpr2»'), untracked],
  ];
  for (const [reason, fixture, options] of cases) {
    it(reason, () => {
      assert.match(
        checkBlocked(reason, fixture, options),
        /^the exchange of \S+ and \S+ from line \d+ is not made a swap: /,
      );
      checkRule('missed-swap', fixture.replace(/[«»]/g, ''), { ...options, message: undefined });
      checkPass(PASS, { ...options, before: fixture });
    });
  }

  it('swaps across a call that preserves all three registers', () => {
    const call = '$sgpr30_sgpr31 = SI_CALL $sgpr0_sgpr1, 0, csr_amdgpu';
    checkPass(PASS, {
      ...untracked,
      before: `$vgpr42 = COPY $vgpr40\n${call}\n$vgpr40 = COPY $vgpr41\n$vgpr41 = COPY $vgpr42`,
      after: `$vgpr42 = COPY $vgpr40\n${call}\n$vgpr40, $vgpr41 = V_SWAP_B32 $vgpr41, $vgpr40, implicit $exec`,
    });
  });
});
