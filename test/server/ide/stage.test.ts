import assert from 'node:assert/strict';
import { parseCommand } from '../../../server/cli/arguments';
import { diagnoseOnce } from '../../../server/ide/diagnostics';
import { Snapshot } from '../../../server/ide/snapshot';
import { stageOf } from '../../../server/ide/stage';
import { statusAt } from '../../../server/ide/status';
import { finish } from '../../../server/ir/steps';
import { readTargetOptions } from '../../../server/lsp/settings';
import { diagnosticsOf } from '../../support/checks';
import { EXEC } from '../../support/fixture';

const TARGET = { llvm: '22', mtriple: 'amdgcn', mcpu: 'gfx900' };
const LOAD = `$vgpr2 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, 0, 0, ${EXEC}`;
const USE = `$vgpr3 = V_NOT_B32_e32 $vgpr2, ${EXEC}`;
const AWAITED = [LOAD, 'S_WAITCNT 3952', USE];
const BARE = [LOAD, USE];
const PADDED = ['$m0 = S_MOV_B32 0', 'S_NOP 0', `S_SENDMSG 1, ${EXEC}, implicit $m0`];

const fn = (name: string, lines: string[], isEntry = true) =>
  `---\nname: ${name}\nmachineFunctionInfo: { isEntryFunction: ${isEntry} }\nbody: |\n  bb.0:\n${lines.map((line) => `    ${line}\n`).join('')}...\n`;
const file = (...bodies: string[][]) => bodies.map((lines, index) => fn(`f${index}`, lines)).join('');
const warnings = (diagnostics) => diagnostics.filter(({ code }) => code === 'missing-wait').map(({ start }) => start);

function stages(text: string, options = {}) {
  const snapshot = new Snapshot(text, { ...TARGET, ...options });
  return snapshot.functions().map((placed) => finish(stageOf(snapshot, placed)).stage);
}

describe('the stage', () => {
  it('is unfinished with a sign of an earlier pass', () => {
    for (const sign of ['%0:vgpr_32 = IMPLICIT_DEF', 'S_WAITCNT_soft 0', '$vgpr4 = COPY $vgpr5'])
      assert.deepEqual(stages(file([...AWAITED, ...PADDED, sign])), ['unfinished'], sign);
  });

  it('has its waits if results are waited for, and is finished if a nop covers a hazard', () => {
    assert.deepEqual(stages(file(BARE)), ['unfinished']);
    assert.deepEqual(stages(file([...AWAITED, ...BARE])), ['waits']);
    assert.deepEqual(stages(file([...AWAITED, 'S_NOP 0'])), ['waits']);
    assert.deepEqual(stages(file(BARE, PADDED)), ['finished', 'finished']);
    assert.deepEqual(stages(file([...AWAITED, 'SI_RETURN'], PADDED)), ['waits', 'finished']);
  });

  it('takes no nop for evidence that has further operands', () =>
    assert.deepEqual(stages(file(PADDED.with(1, 'S_NOP 0, implicit $m0'))), ['unfinished']));

  describe('with its IR', () => {
    const stageWith = (ir: string[], lines: string[], options = {}) => {
      const module = ['define amdgpu_kernel void @f0() {', ...ir, 'ret void', '}'];
      return stages(`--- |\n${module.map((line) => `  ${line}\n`).join('')}...\n${file(lines)}`, options)[0];
    };

    it("has its waits if a fence's soft wait is gone, though all are deleted", () => {
      const fence = 'fence syncscope("workgroup") release';
      const lines = [...BARE, 'S_BARRIER'];
      assert.equal(stageWith([fence], lines), 'waits');
      assert.equal(stageWith([fence], ['S_WAITCNT_soft 0', ...lines]), 'unfinished');
      assert.equal(stageWith([fence], BARE), 'unfinished');
      assert.equal(stageWith([fence], lines, { llvm: '17' }), 'unfinished');
      for (const weak of ['fence syncscope("wavefront") release', `${fence}, !mmra !0`, `; ${fence}`])
        assert.equal(stageWith([weak], lines), 'unfinished', weak);
    });

    it('takes no wait or nop for evidence that an intrinsic asks for', () => {
      const wait = 'call void @llvm.amdgcn.s.waitcnt(i32 3952)';
      assert.equal(stageWith([wait], [...AWAITED, ...BARE]), 'unfinished');
      assert.equal(stageWith([wait], [...AWAITED, ...AWAITED, ...BARE]), 'waits');
      assert.equal(stageWith(['call void @llvm.amdgcn.s.nop(i16 0)'], PADDED), 'unfinished');
    });
  });

  it('of a called function goes by its first instruction', () =>
    assert.deepEqual(stages(fn('a', ['S_WAITCNT 0', ...BARE], false) + fn('b', AWAITED, false)), [
      'waits',
      'unfinished',
    ]));

  it("of a doubtful function goes by the file's majority", () => {
    assert.deepEqual(stages(file(BARE, AWAITED)), ['unfinished', 'waits']);
    assert.deepEqual(stages(file(BARE, AWAITED, AWAITED)), ['waits', 'waits', 'waits']);
    assert.equal(
      stages(`# RUN: split-file %s %t\n#--- a.mir\n${file(BARE)}#--- b.mir\n${file(AWAITED, AWAITED)}`)[0],
      'unfinished',
    );
  });

  it("is unfinished in a test's input, unless a comment or an option says otherwise", () => {
    const run = (flag: string) => `# RUN: llc ${flag} %s\n${file(PADDED)}`;
    assert.deepEqual(
      ['-run-pass=none', '-run-pass=x', '-passes=x', '-start-after=x'].flatMap((flag) => stages(run(flag))),
      ['finished', 'unfinished', 'unfinished', 'unfinished'],
    );
    const told = `${run('-run-pass=x')}# mir-lsp: stage=finished\n`;
    assert.deepEqual(stages(told), ['finished']);
    assert.deepEqual(stages(told, { stage: 'unfinished' }), ['unfinished']);
  });

  it('gives way to a comment that names a rule, within its scope', () => {
    const text = file([LOAD, `${USE} ; mir-lsp: missing-wait=error`, ...BARE]);
    assert.deepEqual(warnings(diagnoseOnce(new Snapshot(text, TARGET))), [text.indexOf('$vgpr2, implicit')]);
    assert.deepEqual(warnings(diagnoseOnce(new Snapshot(text, { ...TARGET, stage: 'unfinished' }))), []);
  });

  it('is read from the flag and from the setting', () => {
    assert.equal(parseCommand(['--stage', 'finished'], {}).options.stage, 'finished');
    assert.throws(() => parseCommand(['--stage=late'], {}), /unknown stage 'late'/);
    const problems: string[] = [];
    const read = (stage: string) => readTargetOptions({ stage }, (problem) => problems.push(problem)).stage;
    assert.deepEqual(['unfinished', '', 'late'].map(read), ['unfinished', undefined, undefined]);
    assert.deepEqual(problems, ['the stage must be finished or unfinished']);
  });

  it('must be one of the two', () => {
    const [fault] = diagnoseOnce(new Snapshot(`# mir-lsp: stage=late\n${file(BARE)}`, TARGET));
    assert.deepEqual([fault.code, fault.message], ['bad-directive', '`stage=` takes `finished` or `unfinished`']);
  });

  it("changes with an edit elsewhere as in a fresh check, and keeps the function's results", () => {
    const before = new Snapshot(file(BARE, AWAITED, BARE), TARGET);
    assert.deepEqual(warnings(diagnosticsOf(before)), []);
    const after = new Snapshot(file(BARE, AWAITED, AWAITED), TARGET, before);
    assert.equal(warnings(diagnosticsOf(after)).length, 1);
    assert.deepEqual(warnings(diagnosticsOf(after)), warnings(diagnoseOnce(new Snapshot(after.text, TARGET))));
    assert.equal(after.functions()[0].model, before.functions()[0].model);
  });

  describe('in a log', () => {
    const UNPADDED = PADDED.filter((line) => line !== 'S_NOP 0');
    const dump = (pass: string) =>
      [`# *** IR Dump After Pass ${pass} (${pass}) ***:`, '# Machine code for function f: NoPHIs, NoVRegs', '', 'bb.0:']
        .concat(
          [...BARE, ...UNPADDED, 'S_ENDPGM 0'].map((line) => `  ${line}`),
          '',
          '# End machine code for function f.',
          '',
          '',
        )
        .join('\n');
    /** Each finding's code, with the number of the dump that it stands in. */
    const findings = (...passes: string[]) => {
      const text = passes.map(dump).join('');
      return diagnosticsOf(new Snapshot(text, TARGET))
        .filter(({ rule }) => rule?.finishedOnly !== undefined)
        .map(({ code, start }) => `${code} ${text.slice(0, start).split('IR Dump').length - 1}`);
    };

    it('comes for waits and for hazards each with its own pass', () => {
      const passes = [
        'si-memory-legalizer',
        'si-insert-waitcnts',
        'si-pre-emit-peephole',
        'post-RA-hazard-rec',
        'branch-relaxation',
      ];
      assert.deepEqual(findings(...passes), ['missing-wait 2', 'unresolved-hazard 4']);
      assert.deepEqual(findings(...passes.slice(0, 3)), ['missing-wait 2']);
      assert.deepEqual(findings(passes[0]), []);
    });

    it('is finished after a later pass, if the log leaves out one that changed nothing', () =>
      assert.deepEqual(findings('si-insert-waitcnts', 'branch-relaxation'), ['missing-wait 1', 'unresolved-hazard 2']));
  });

  it('is in the status, with its reason', () =>
    assert.deepEqual(finish(statusAt(new Snapshot(file(BARE), TARGET), 0))!.stage, {
      stage: 'unfinished',
      origin: 'text',
      reason:
        'most of its loads have no wait; if they were deleted, switch the stage or add `# mir-lsp: stage=finished`',
    }));
});
