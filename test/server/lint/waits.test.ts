import assert from 'node:assert/strict';
import { inlayHints } from '../../../server/ide/annotations';
import { explainLine } from '../../../server/ide/explain';
import { hoverAt } from '../../../server/ide/hover/index';
import { passNamed, runPass } from '../../../server/ide/passes';
import { Snapshot } from '../../../server/ide/snapshot';
import { finish } from '../../../server/ir/steps';
import { applyEdits } from '../../../server/syntax/span';
import { generateWaitFunction, WAIT_PROCESSORS } from '../../../tools/generators/waits';
import { checkFix, checkNoFix, checkRule, diagnosticsOf } from '../../support/checks';
import { EXEC, load } from '../../support/fixture';

const header = 'tracksRegLiveness: false\nmachineFunctionInfo: { isEntryFunction: true }';
const on = (cpu = 'gfx900') => ({ cpu, header, options: { stage: 'finished' } });
const LOAD = (n: number) => `$vgpr${n} = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, ${EXEC}`;
const LDS = (n: number) => `$vgpr${n} = DS_READ_B32_gfx9 $vgpr0, 0, 0, ${EXEC}`;
const SCALAR = '$sgpr2 = S_LOAD_DWORD_IMM $sgpr0_sgpr1, 0, 0';
const STORE = `GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr8, 0, 0, ${EXEC}`;
const USE = (operand: string) => `$vgpr9 = V_NOT_B32_e32 ${operand}, ${EXEC}`;
const ASM = (text: string) => `INLINEASM &"${text}", 1`;
const BRANCH = (block: number) => `S_CBRANCH_SCC1 %bb.${block}, implicit $scc`;
const VM = (count: number) => `S_WAITCNT ${3952 + count}`;
const body = (lines: string[]) =>
  lines.map((line) => (lines[0].startsWith('bb.') && !line.startsWith('bb.') ? `  ${line}` : line)).join('\n');

describe('missing-wait', () => {
  const check = (lines: string[], message?: RegExp, cpu?: string) =>
    checkRule('missing-wait', body(lines), { ...on(cpu), message });

  it('names the register, the access and the weakest wait, once', () => {
    const message = /^this reads `\$vgpr2`, but GLOBAL_LOAD_DWORD may not have written it yet; wait for `vmcnt\(1\)`/;
    const [{ related }] = check([LOAD(2), LOAD(3), USE('«$vgpr2»'), USE('$vgpr2')], message);
    assert.deepEqual(
      related.map((each) => each.message),
      ['the access that writes `$vgpr2`'],
    );
  });
  it('finds a wait that is too weak', () =>
    void check([LOAD(2), LOAD(3), VM(1), USE('$vgpr2'), USE('«$vgpr3»')], /vmcnt\(0\)/));
  it('gives scalar loads no order', () =>
    void check([SCALAR, LDS(3), 'S_WAITCNT 49535', USE('«$sgpr2»')], /lgkmcnt\(0\)/));
  it('keeps the order of LDS accesses beside a scalar load', () =>
    void check([LDS(2), SCALAR, LDS(3), 'S_WAITCNT 49535', USE('$vgpr2')]));
  it('knows that a full counter stalls', () => {
    const later = (count: number) => Array(count).fill(LDS(3));
    check([LDS(2), ...later(15), USE('$vgpr2')]);
    check([LDS(2), ...later(14), USE('«$vgpr2»')], /lgkmcnt\(14\)/);
  });
  it('still follows a load after hundreds of stores that nothing waits for', () => {
    const guarded = Array.from({ length: 300 }, (_, n) => [
      `bb.${2 * n}:`,
      BRANCH(2 * n + 2),
      `bb.${2 * n + 1}:`,
      STORE,
    ]);
    check([...guarded.flat(), 'bb.600:', LOAD(2), USE('«$vgpr2»'), 'S_ENDPGM 0'], /vmcnt\(0\)/, 'gfx1030');
  });
  it('reports nothing wrongly past the accesses that it can follow', () => {
    const optional = Array.from({ length: 300 }, (_, n) => [
      `bb.${2 * n}:`,
      BRANCH(2 * n + 2),
      `bb.${2 * n + 1}:`,
      n < 299 ? LOAD(2) : LDS(3),
    ]);
    const lines = [...optional.flat(), 'bb.600:', VM(0), 'S_WAITCNT 49279', USE('$vgpr2'), USE('$vgpr3'), 'S_ENDPGM 0'];
    check(lines);
    checkRule('needless-wait', body(lines), on());
  });
  it('follows every path, and back edges', () => {
    check(['bb.0:', LOAD(2), BRANCH(2), 'bb.1:', VM(0), 'bb.2:', USE('«$vgpr2»'), 'S_ENDPGM 0']);
    check(['bb.0:', 'bb.1:', USE('«$vgpr2»'), LOAD(2), BRANCH(1), 'bb.2:', 'S_ENDPGM 0']);
  });
  it('allows a second load of a register only where results come in order', () => {
    check([LOAD(2), LOAD(2)]);
    check([LOAD(2), LOAD(2).replace('$vgpr2', '«$vgpr2»')], /overwrites.*loadcnt\(0\)/, 'gfx1200');
  });
  it('guards sources on gfx1250', () =>
    void check([STORE, `«$vgpr8» = V_MOV_B32_e32 0, ${EXEC}`], /may still read it; wait for `xcnt\(0\)`/, 'gfx1250'));
  it('wants results to have arrived at a return', () => void check([LOAD(2), '«SI_RETURN»'], /returns with `\$vgpr2`/));
  it('ignores what the hardware does not read', () =>
    void check([LOAD(2), USE('undef $vgpr2'), 'S_NOP 0, implicit $vgpr2']));
  it('trusts inline assembly that waits', () => {
    check([LOAD(2), ASM('s_waitcnt vmcnt(0)'), USE('$vgpr2')]);
    check([LOAD(2), ASM('s_nop 0'), USE('«$vgpr2»')]);
  });
  it('is quiet while a wait is half typed', () => {
    const { snapshot } = load(body([LOAD(2), 'S_WAITC', USE('$vgpr2')]), on());
    assert.deepEqual(
      diagnosticsOf(snapshot).map(({ code }) => code),
      ['unknown-opcode'],
    );
  });
  it('rests on no guess of the processor', () => {
    const guessed = { ...on(), options: { stage: 'finished', mcpu: undefined, mtriple: undefined } };
    checkRule('missing-wait', body([LOAD(2), 'S_WAITCNT 1015', USE('$vgpr2')]), guessed);
    checkRule('missing-wait', body([LOAD(2), USE('«$vgpr2»')]), guessed);
    checkNoFix(/Wait/, body([LOAD(2), USE('‸$vgpr2')]), guessed);
  });

  const fix = (before: string[], after: string[], cpu?: string) =>
    checkFix(/^Wait for/, { ...on(cpu), before: body(before), after: body(after) });
  it('inserts the weakest wait', () =>
    fix([LOAD(2), LOAD(3), USE('‸$vgpr2')], [LOAD(2), LOAD(3), VM(1), USE('$vgpr2')]));
  it('tightens the wait above', () =>
    fix([LOAD(2), 'S_WAITCNT 49279 ; lds', USE('‸$vgpr2')], [LOAD(2), 'S_WAITCNT 112 ; lds', USE('$vgpr2')]));
  it('does not count on a cache control', () =>
    fix(
      [LOAD(2), `BUFFER_WBINVL1 ${EXEC}`, USE('‸$vgpr2')],
      [LOAD(2), `BUFFER_WBINVL1 ${EXEC}`, VM(0), USE('$vgpr2')],
    ));
  it('keeps the wait out of a bundle', () => {
    const clause = (source: string) => ['BUNDLE {', `  ${LOAD(4)}`, `  ${STORE.replace('$vgpr8', source)}`, '}'];
    fix([LOAD(2), ...clause('‸$vgpr2')], [LOAD(2), VM(0), ...clause('$vgpr2')]);
  });

  it('is quiet after the pass, on generated functions that had it', () => {
    for (const processor of WAIT_PROCESSORS) {
      const text = Array.from({ length: 10 }, (_, seed) =>
        generateWaitFunction(processor, seed, { hasWaits: false }),
      ).join('');
      const before = new Snapshot(text, { llvm: '22', mtriple: 'amdgcn', mcpu: processor.name, stage: 'finished' });
      const { edits } = finish(runPass(before, passNamed('si-insert-waitcnts')!, before.functions()));
      const warns = (snapshot: Snapshot) => diagnosticsOf(snapshot).some(({ code }) => code === 'missing-wait');
      assert.deepEqual(
        [before, new Snapshot(applyEdits(text, edits), before.options)].map(warns),
        [true, false],
        processor.name,
      );
    }
  });
});

describe('needless-wait', () => {
  const check = (lines: string[], options = on()) => void checkRule('needless-wait', body(lines), options);

  it('reports a count that holds already', () => check([LOAD(2), `«${VM(1)}»`, VM(0), `«${VM(0)}»`]));
  it('spares a wait that finishes only a store', () => check([STORE, VM(0)]));
  it('spares one that some path needs', () =>
    check(['bb.0:', LOAD(2), BRANCH(2), 'bb.1:', STORE, 'bb.2:', VM(1), 'S_ENDPGM 0']));
  it('spares one that a later round of a loop needs', () =>
    check(['bb.0:', 'bb.1:', STORE, VM(5), BRANCH(1), 'bb.2:', 'S_ENDPGM 0']));
  it('spares one on entry, and after inline assembly', () => {
    check(['S_WAITCNT 0'], { ...on(), header: 'tracksRegLiveness: false' });
    check([ASM('s_waitcnt 0'), VM(0)]);
  });
  it('spares one that is the wait state of a hazard', () => {
    const [write, read] = ['$m0 = S_MOV_B32 0', `S_SENDMSG 1, ${EXEC}, implicit $m0`];
    check([write, VM(0), read]);
    check([write, 'S_NOP 0', `«${VM(0)}»`, read]);
  });
  it('is removed by its fix', () =>
    checkFix(/Remove the wait/, { ...on(), before: `‸${VM(0)}\nS_ENDPGM 0`, after: 'S_ENDPGM 0' }));
});

describe('what is said of waits', () => {
  // The first instruction is on line 7.
  const explain = (lines: string[]) => {
    const { snapshot, cursor } = load(body(lines), on());
    return finish(explainLine(snapshot, snapshot.lines.lineOf(cursor)))!.sentences.filter(
      (each) => !each.endsWith(']'),
    );
  };

  it('lists what a wait finishes, who needs it and what stays', () =>
    assert.deepEqual(explain([STORE, LOAD(2), LOAD(3), `‸${VM(1)}`, 'S_NOP 0', USE('$vgpr2')]), [
      '`vmcnt(1)` finishes `GLOBAL_STORE_DWORD` on line 7',
      '`vmcnt(1)` finishes `GLOBAL_LOAD_DWORD` on line 8: `V_NOT_B32_e32` on line 12 reads `$vgpr2`',
      'still in flight: on vmcnt, the access on line 9',
    ]));
  it('gives another ground where no register needs it', () => {
    assert.match(explain([STORE, `‸${VM(0)}`, 'S_BARRIER']).join(), /ahead of the barrier/);
    assert.match(explain([STORE, `‸${VM(0)}`, STORE]).join(), /may order memory/);
  });
  it('follows virtual registers and soft waits', () =>
    assert.match(
      explain([LOAD(2).replace('$vgpr2', '%0:vgpr_32'), '‸S_WAITCNT_soft 3952', USE('%0')]).join(),
      /reads `%0`/,
    ));
  it("names a load's wait and the distance", () => {
    assert.deepEqual(explain([`‸${LOAD(2)}`, LOAD(3), 'S_NOP 0', VM(1)]), [
      'on vmcnt, `S_WAITCNT` on line 10 finishes it, with 2 instructions between',
    ]);
    const loop = ['bb.0:', 'bb.1:', 'S_NOP 0', VM(0), `‸${LOAD(2)}`, BRANCH(1), 'bb.2:', 'S_ENDPGM 0'];
    assert.match(explain(loop).join(), /line 9 finishes it, with at least 2 instructions between/);
  });
  it('shows in the hovers of the opcode and the count', () => {
    for (const wait of ['S_WA‸ITCNT 3952', 'S_WAITCNT 39‸52']) {
      const { snapshot, cursor } = load(body([LOAD(2), wait, USE('$vgpr2')]), on());
      assert.match(
        finish(hoverAt(snapshot, cursor))!.markdown,
        /- `vmcnt\(0\)` finishes `GLOBAL_LOAD_DWORD` on line 7/,
      );
    }
  });
  it('decodes packed counts in an inlay hint', () => {
    const hints = (text: string, options) => {
      const { snapshot } = load(text, options);
      return finish(inlayHints(snapshot, { start: 0, end: snapshot.text.length })).map(({ label }) => label);
    };
    assert.deepEqual(hints('S_WAITCNT 113', on()), ['vmcnt(1) lgkmcnt(0)']);
    assert.deepEqual(hints('S_WAIT_LOADCNT_DSCNT 258\nS_WAIT_KMCNT 0', on('gfx1200')), ['loadcnt(1) dscnt(2)']);
    assert.deepEqual(hints('S_WAITCNT 113', { options: { inlayHints: { waits: false } } }), []);
  });
});

describe('what a wait is said to do', () => {
  const explainLast = (lines: string[], wait: string, cpu?: string) => {
    const { snapshot } = load(body(lines), on(cpu));
    const line = snapshot.text.split('\n').findLastIndex((each) => each.includes(wait));
    return finish(explainLine(snapshot, line))!.sentences.join('\n');
  };

  it('on `xcnt` is to free sources, while the access goes on', () =>
    assert.match(
      explainLast([LOAD(2), 'S_WAIT_XCNT 0'], 'S_WAIT_XCNT', 'gfx1250'),
      /^`xcnt\(0\)` frees the sources of `GLOBAL_LOAD_DWORD`.*\nstill in flight: on loadcnt/,
    ));
  it('is not that no register needs it, where one does that is not listed or not known', () => {
    assert.match(explainLast([STORE, VM(0)], VM(0)), /no register needs it/);
    for (const above of [[LOAD(2), ...Array(16).fill(STORE)], [ASM('global_load_dword v2, v[0:1], off')]])
      assert.doesNotMatch(explainLast([...above, VM(0), USE('$vgpr2')], VM(0)), /no register needs it/);
  });
});
