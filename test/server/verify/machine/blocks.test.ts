import { checkFix, checkRule } from '../../../support/checks';

const IF_TO_2 = 'S_CBRANCH_SCC0 %bb.2, implicit undef $scc';
/** A first block with these lines, and two empty ones. */
const blocks = (...lines: string[]) => ['bb.0:', ...lines.map((line) => `  ${line}`), 'bb.1:', 'bb.2:'].join('\n');

describe('code-after-terminator', () => {
  it('reports the first such instruction, even a debug one', () => {
    checkRule('code-after-terminator', 'S_ENDPGM 0\n«DBG_VALUE» $noreg, $noreg\nS_NOP 0');
    checkRule('code-after-terminator', 'RET64\n«NOOP»', { mtriple: 'x86_64' });
  });

  it('takes a bundle for one instruction', () => {
    checkRule('code-after-terminator', 'BUNDLE {\n  S_ENDPGM 0\n  S_NOP 0\n}');
    checkRule('code-after-terminator', 'BUNDLE {\n  S_ENDPGM 0\n}\n«S_NOP» 0');
  });

  it('wants a barrier last after S_BRANCH', () => {
    checkRule(
      'code-after-terminator',
      blocks('successors: %bb.1', 'S_BRANCH %bb.1', '«S_CBRANCH_SCC0» %bb.2, implicit undef $scc'),
    );
    checkRule('code-after-terminator', blocks('successors: %bb.1', 'S_BRANCH %bb.1', 'S_BRANCH %bb.2'));
  });

  it('does not blame what follows a misspelt opcode', () => {
    checkRule('unknown-opcode', blocks(IF_TO_2, '«S_BRANCHE» %bb.1'));
  });
});

describe('empty-bundle', () => {
  it('takes a comment for nothing, and leaves an open brace to its own rule', () => {
    checkRule('empty-bundle', 'S_NOP 0 «{»\n  ; S_NOP 1\n}');
    checkRule('unbalanced-bundle', 'BUNDLE «{»');
  });
});

describe('branch-target', () => {
  it('reports either branch of an ending', () => {
    checkRule('branch-target', blocks('S_CBRANCH_SCC0 «2», implicit undef $scc'));
    checkRule('branch-target', blocks(IF_TO_2, 'S_BRANCH «&away»'));
  });

  it('spares the branches that llc does not analyse', () => {
    checkRule('branch-target', 'S_CBRANCH_SCC0 2, implicit undef $scc\nS_ENDPGM 0');
    checkRule('branch-target', 'BUNDLE {\n  S_BRANCH 0\n}');
  });

  it('offers the block of that number', () => {
    checkFix(/%bb.2/, { before: blocks('S_BRANCH ‸2'), after: blocks('S_BRANCH %bb.2') });
  });
});

describe('duplicate-successor', () => {
  it('looks across lines', () => {
    checkRule('duplicate-successor', blocks('successors: %bb.1', 'successors: «%bb.1»'));
  });

  it('removes the repeat with its weight', () => {
    checkFix(/Remove/, { before: blocks('successors: %bb.1(2), ‸%bb.1(3)'), after: blocks('successors: %bb.1(2)') });
  });
});

describe('missing-successor', () => {
  it('wants the next block after a conditional branch, but not after none', () => {
    checkRule('missing-successor', blocks('successors: %bb.2', '«S_CBRANCH_SCC0» %bb.2, implicit undef $scc'), {
      message: /falls through/,
    });
    checkRule('missing-successor', blocks('successors:', 'S_NOP 0'));
  });

  it('looks past mask operations, and leaves other endings alone', () => {
    checkRule('missing-successor', blocks('successors:', '$exec = S_MOV_B64_term 0', 'S_BRANCH «%bb.2»'));
    checkRule('missing-successor', blocks('successors:', 'S_CBRANCH_CDBGSYS %bb.1', 'S_BRANCH %bb.2'));
  });

  it('gives one error for a wrong entry, and none for the PHIs behind it', () => {
    checkRule(
      'missing-successor',
      `${blocks('successors: %bb.1', 'S_BRANCH «%bb.2»')}\n  %0:vgpr_32 = PHI undef %1:vgpr_32, %bb.0, undef %1, %bb.1`,
    );
  });

  it('can send the branch to the listed successor', () => {
    checkFix(/Branch to/, {
      before: blocks('successors: %bb.1', 'S_BRANCH ‸%bb.2'),
      after: blocks('successors: %bb.1', 'S_BRANCH %bb.1'),
    });
  });

  it('adds the successor, or puts it in the place of a stale one', () => {
    checkFix(/Add/, {
      before: blocks('successors: %bb.1', IF_TO_2.replace('%', '‸%')),
      after: blocks('successors: %bb.1, %bb.2', IF_TO_2),
    });
    checkFix(/Replace/, {
      before: blocks('successors: %bb.1(0x80000000)', 'S_BRANCH ‸%bb.2'),
      after: blocks('successors: %bb.2(0x80000000)', 'S_BRANCH %bb.2'),
    });
  });
});

describe('unexpected-successor', () => {
  it('says where the block goes', () => {
    checkRule('unexpected-successor', blocks('successors: %bb.1, «%bb.2»'), {
      message: /only falls through to `%bb.1`/,
    });
  });

  it('stands on the operand that an inferred successor comes from', () => {
    checkRule('unexpected-successor', blocks('S_BRANCH %bb.1', 'S_BRANCH «%bb.2»'));
  });

  it('allows targets of inline assembly, and anything after a return', () => {
    checkRule(
      'unexpected-successor',
      blocks('successors: %bb.1, %bb.2').replace('bb.2:', 'bb.2 (inlineasm-br-indirect-target):'),
    );
    checkRule('unexpected-successor', blocks('successors: %bb.2', 'S_ENDPGM 0'));
  });

  it('checks a last block without a branch from LLVM 11', () => {
    checkRule('unexpected-successor', 'bb.0:\nbb.1:\n  successors: %bb.0', { llvm: '10' });
    checkRule('unexpected-successor', 'bb.0:\nbb.1:\n  successors: «%bb.0»', { llvm: '11' });
  });

  it('removes it', () => {
    checkFix(/Remove/, { before: blocks('successors: ‸%bb.2, %bb.1'), after: blocks('successors: %bb.1') });
  });
});

describe('falls-off-function', () => {
  it('allows a last block without any terminator, or with two branches', () => {
    checkRule('falls-off-function', 'S_NOP 0');
    checkRule('falls-off-function', 'S_CBRANCH_SCC0 %bb.0, implicit undef $scc\nS_BRANCH %bb.0');
  });
});

describe('PHIs', () => {
  /** `%bb.2` has the predecessors `%bb.0` and `%bb.1`. */
  const join = (...lines: string[]) => [blocks('%0:vgpr_32 = IMPLICIT_DEF', IF_TO_2), ...lines].join('\n  ');

  it('are a virtual def and pairs', () => {
    checkRule('malformed-phi', join('«$vgpr0» = PHI %0, %bb.0, %0, %bb.1'));
    checkRule('malformed-phi', join('%1:vgpr_32 = PHI %0, %bb.0, «%0»'), { message: /needs the block/ });
    checkRule('malformed-phi', join('%1:vgpr_32 = PHI %0, «%0», %0, %bb.1'));
    checkRule('malformed-phi', join('%1:vgpr_32 = PHI %0, %bb.0, %0, %bb.1, «implicit $exec»'));
  });

  it('give one error when a run of them is misplaced', () => {
    checkRule(
      'misplaced-phi',
      join('S_NOP 0', '%1:vgpr_32 = «PHI» %0, %bb.0, %0, %bb.1', '%2:vgpr_32 = PHI %0, %bb.0, %0, %bb.1'),
    );
  });

  it('need an input for each predecessor, and may repeat one', () => {
    checkRule('phi-predecessors', join('%1:vgpr_32 = «PHI» %0, %bb.0', '%2:vgpr_32 = PHI %0, %bb.0'), {
      message: /no input for `%bb.1`/,
    });
    checkRule('phi-predecessors', join('%1:vgpr_32 = PHI %0, %bb.0, %0, %bb.1, %0, %bb.1'));
  });

  it('may lack inputs in an unreachable block', () => {
    checkRule('phi-predecessors', 'bb.0:\n  S_ENDPGM 0\nbb.1:\nbb.2:\n  %0:vgpr_32 = PHI');
  });

  it('get the missing predecessor in the place of a stray block, or lose the pair', () => {
    const after = join('%1:vgpr_32 = PHI %0, %bb.0, %0, %bb.1');
    checkFix(/Change to `%bb.1`/, { before: join('%1:vgpr_32 = PHI %0, %bb.0, %0, ‸%bb.2'), after });
    checkFix(/Remove the input/, { before: join('%1:vgpr_32 = PHI %0, %bb.0, %0, ‸%bb.2, %0, %bb.1'), after });
  });

  it('are mended together', () => {
    checkFix(/Change to `%bb.1`/, {
      before: join('%1:vgpr_32 = PHI %0, %bb.0, %0, ‸%bb.2', '%2:vgpr_32 = PHI %0, %bb.2, %0, %bb.0'),
      after: join('%1:vgpr_32 = PHI %0, %bb.0, %0, %bb.1', '%2:vgpr_32 = PHI %0, %bb.1, %0, %bb.0'),
    });
  });

  it('need liveness, unless every input is undef', () => {
    const header = 'tracksRegLiveness: false';
    checkRule('phi-without-liveness', join('%1:vgpr_32 = PHI undef %0, %bb.0, «%0», %bb.1'), { header });
    checkRule('phi-without-liveness', join('%1:vgpr_32 = PHI undef %0, %bb.0, undef %0, %bb.1'), { header });
  });

  it('can turn liveness on', () => {
    const body = 'body: |\n  bb.0:\n    %0:vgpr_32 = IMPLICIT_DEF\n  bb.1:\n    %1:vgpr_32 = PHI ‸%0, %bb.0';
    const after = `name: f\ntracksRegLiveness: true\n${body}`;
    checkFix(/Set/, { before: `name: f\n${body}`, after });
    checkFix(/Set/, { before: after.replace('true', 'false'), after });
  });
});

describe('call frames', () => {
  const up = (size: number) => `ADJCALLSTACKUP ${size}, 0, implicit-def $scc`;
  const down = (size: number) => `ADJCALLSTACKDOWN ${size}, 0, implicit-def $scc`;
  const marked = (line: string) => line.replace(/\w+/, '«$&»');

  it('are neither nested nor unpaired', () => {
    checkRule('unbalanced-call-frame', [up(0), marked(up(0)), down(0), down(0)].join('\n'));
    checkRule('unbalanced-call-frame', marked(down(0)));
    checkRule('unbalanced-call-frame', `${up(0)}\n«SI_RETURN»`);
  });

  it('add both sizes of the opening instruction', () => {
    checkRule('unbalanced-call-frame', `ADJCALLSTACKUP 4, 4, implicit-def $scc\n${down(8)}`);
  });

  it('are the same on every path into a block', () => {
    checkRule('unbalanced-call-frame', `bb.0:\n  ${IF_TO_2}\nbb.1:\n  ${up(0)}\n«bb.2»:`);
  });

  it('are stated on a label that they span, from LLVM 18', () => {
    const spanning = (label: string) => `bb.0:\n  ${up(4)}\n${label}:\n  ${down(4)}`;
    checkRule('unbalanced-call-frame', spanning('bb.1'), { llvm: '17' });
    checkRule('unbalanced-call-frame', spanning('«bb.1»'), { llvm: '18' });
    checkRule('unbalanced-call-frame', spanning('bb.1 (call-frame-size 4)'));
  });

  it('open downward on other targets', () => {
    const operands = '0, 0, implicit-def $sp, implicit $sp';
    checkRule('unbalanced-call-frame', `ADJCALLSTACKDOWN ${operands}\nADJCALLSTACKUP ${operands}`, {
      mtriple: 'aarch64',
    });
  });

  it('need adjustsStack outside SSA form, from LLVM 19', () => {
    const fixture = `undef %0.sub0:vreg_64 = IMPLICIT_DEF\n${marked(up(0))}\n${down(0)}`;
    checkRule('adjusts-stack-unset', fixture, { llvm: '19' });
    checkRule('adjusts-stack-unset', fixture.replace(/[«»]/g, ''), { llvm: '18' });
    checkRule('adjusts-stack-unset', `${up(0)}\n${down(0)}`);
  });

  it('can set adjustsStack', () => {
    const before = `name: f\nisSSA: false\nframeInfo: { adjustsStack: false }\nbody: |\n  bb.0:\n    ‸${up(0)}\n    ${down(0)}`;
    checkFix(/adjustsStack/, { before, after: before.replace('Stack: false', 'Stack: true') });
  });
});
