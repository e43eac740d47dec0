import assert from 'node:assert/strict';
import { quickFixes, sourceActions } from '../../../server/ide/actions';
import { safeEdits } from '../../../server/ide/fixes';
import { Snapshot } from '../../../server/ide/snapshot';
import { tidy, whyNotTidy } from '../../../server/ide/tidy/index';
import { finish } from '../../../server/ir/steps';
import { applyEdits } from '../../../server/syntax/span';
import { diagnosticsOf, errorsOf } from '../../support/checks';
import { dedent } from '../../support/fixture';

const run = (pass = 'none', cpu = 'gfx900') =>
  `# RUN: llc -mtriple=amdgcn -mcpu=${cpu} -run-pass=${pass} -o - %s | FileCheck %s\n`;
const indented = (text: string) => dedent(text).replace(/^(?=.)/gm, '  ');
const ir = (text: string) => `--- |\n${indented(text)}\n...\n`;
const fn = (body: string, header = '', name = 'f') =>
  `---\nname: ${name}\n${header && `${dedent(header)}\n`}body: |\n${indented(/^\s*bb\./m.test(body) ? body : `bb.0:\n${indented(body)}`)}\n...\n`;

function attempt(text: string, { name, keepIr }: { name?: string; keepIr?: boolean } = {}) {
  const snapshot = new Snapshot(text);
  const only = snapshot.functions().find(({ model }) => name !== undefined && model.document.name?.text === name);
  const refusal = finish(whyNotTidy(snapshot, { only }));
  if (refusal !== undefined) return { text, notes: refusal };
  const { edits, notes } = finish(tidy(snapshot, { only, keepIr }));
  return { text: applyEdits(text, edits), notes: notes.join('\n') };
}

/** The result must have no error, and be tidy. */
function tidied(text: string, options: { name?: string; keepIr?: boolean } = {}) {
  const result = attempt(text, options).text;
  assert.deepEqual(
    errorsOf(new Snapshot(result)).map(({ message }) => message),
    [],
  );
  assert.equal(attempt(result, options).text, result);
  return result;
}

const DUMP = `--- |
  ; ModuleID = 'k.ll'
  source_filename = "k.ll"
  target datalayout = "e-p:64:64-p3:32:32-p5:32:32-A5"
  target triple = "amdgcn-amd-amdhsa"
  
  @unused = addrspace(1) global i32 0
  
  ; Function Attrs: nounwind
  define amdgpu_kernel void @k(ptr addrspace(1) %p) #0 !kernel_arg_type !2 {
  entry:
    %slot = alloca i32, align 4, addrspace(5)
    store i32 1, ptr addrspace(1) %p, align 16, !tbaa !1
    br label %0
  
  0:                                                ; preds = %entry
    ret void
  }
  
  declare i32 @llvm.amdgcn.workitem.id.x() #1
  
  attributes #0 = { nounwind "target-cpu"="gfx906" }
  attributes #1 = { speculatable }
  
  !llvm.ident = !{!0}
  
  !0 = !{!"clang"}
  !1 = !{!"int"}
  !2 = !{!"int*"}
...
---
name:            k
alignment:       1
legalized:       false
tracksRegLiveness: true
noPhis:          true
isSSA:           true
noVRegs:         false
registers:
  - { id: 0, class: sgpr_64, preferred-register: '', flags: [  ] }
  - { id: 1, class: sreg_32, preferred-register: '', flags: [  ] }
  - { id: 2, class: vgpr_32, preferred-register: '', flags: [  ] }
liveins:         []
frameInfo:
  maxAlignment:    1
  stackProtector:  ''
  maxCallFrameSize: 4294967295
stack:
  - { id: 0, name: slot, type: default, offset: 0, size: 4, alignment: 4, 
      stack-id: default, callee-saved-register: '', callee-saved-restored: true }
machineFunctionInfo:
  isEntryFunction: true
  frameOffsetReg:  '$fp_reg'
  mode:
    ieee:            true
body:             |
  bb.0.entry:
    successors: %bb.3(0x80000000)
  
    %2:vgpr_32 = V_MOV_B32_e32 %stack.0.slot, implicit $exec
    %0:sgpr_64 = IMPLICIT_DEF
    GLOBAL_STORE_DWORD_SADDR %2, %2, %0, 8, 0, implicit $exec :: (store (s32) into %ir.p + 8, align 8, basealign 16, !tbaa !1, addrspace 1)
  
  bb.3 (%ir-block.0, align 8):
    S_ENDPGM 0
...
`;

const TEST = `# RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx906 -run-pass=none -verify-machineinstrs -o - %s | FileCheck %s

--- |
  define amdgpu_kernel void @k(ptr addrspace(1) %p) #0 {
    ret void
  }

  attributes #0 = { nounwind "target-cpu"="gfx906" }
...
---
name: k
tracksRegLiveness: true
stack:
  - { id: 0, size: 4, alignment: 4 }
machineFunctionInfo:
  isEntryFunction: true
body: |
  ; CHECK-LABEL: name: k
  bb.0:
    successors: %bb.1(0x80000000)

    %0:vgpr_32 = V_MOV_B32_e32 %stack.0, implicit $exec
    %1:sgpr_64 = IMPLICIT_DEF
    GLOBAL_STORE_DWORD_SADDR %0, %0, %1, 8, 0, implicit $exec :: (store (s32), align 8, addrspace 1)

  bb.1 (align 8):
    S_ENDPGM 0
...
`;

describe('tidy', () => {
  it('turns a dump into a test', () => assert.equal(tidied(DUMP), TEST));
  it('drops the instruction sets that the processor has anyway', () => {
    const withFeatures = (text: string, list: string) =>
      text.replace('"gfx906" }', `"gfx906" "target-features"="${list}" }`);
    assert.equal(tidied(withFeatures(DUMP, '+16-bit-insts,+dpp,+gfx9-insts')), TEST);
    const needed = '+mai-insts,+own-insts,+wavefrontsize64,-dpp,+dpp';
    assert.equal(tidied(withFeatures(DUMP, `+ci-insts,${needed}`)), withFeatures(TEST, needed));
  });
  it('keeps line ends and a byte order mark', () => {
    const saved = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    assert.equal(tidied(saved(DUMP)), saved(TEST));
    assert.equal(tidied(DUMP.trimEnd()), TEST.trimEnd());
  });
  it('is one source action, which keeps the function at the cursor', () => {
    const text = run() + fn('S_NOP 0') + fn('S_NOP 1', '', 'g');
    const after = (offset: number) => {
      const actions = finish(sourceActions(new Snapshot(text), offset)).filter(({ kind }) => kind === 'source.tidy');
      return actions.map(({ edits }) => applyEdits(text, finish(edits())));
    };
    assert.deepEqual(after(text.indexOf('S_NOP 1')), [run() + fn('S_NOP 1', '', 'g')]);
    assert.deepEqual(after(0), [text]);
  });
  it('refuses what llc cannot read, but not what only its verifier rejects', () => {
    assert.match(attempt(run() + fn('S_NOP "')).notes, /^line 6 has an error/);
    assert.match(attempt('%0:vgpr_32 = IMPLICIT_DEF\n').notes, /without the header/);
    assert.match(attempt('').notes, /no machine function/);
    assert.equal(attempt(run() + fn('S_NOP 0, 1', 'legalized: false')).text, run() + fn('S_NOP 0, 1'));
  });

  describe('of the header', () => {
    const check = (before: [string, string], after: [string, string], pass?: string) =>
      assert.equal(tidied(run(pass) + fn(...before)), run(pass) + fn(...after));
    const stays = (body: string, header: string) => check([body, header], [body, header]);

    it('keeps what differs from what llc would compute or assume', () => {
      stays('S_NOP 0', 'isSSA: false\nnoPhis: false\nnoVRegs: false\ncalleeSavedRegisters: []');
      stays('S_NOP 0', 'machineFunctionInfo:\n  returnsVoid: false\n  mode:\n    ieee: false');
      stays('S_NOP 0', 'registers:\n  - { id: 0, class: vgpr_32 }');
    });
    it('keeps comments, and a default that has one', () =>
      check(
        ['S_NOP 0 ; why', '# one\nselected: false # two\nframeInfo:\n  # three\n  hasCalls: false\nlegalized: false'],
        ['S_NOP 0 ; why', '# one\nselected: false # two\n  # three'],
      ));
    it('moves classes to the defs, or to a use without one', () =>
      check(
        [
          'undef %7.sub0 = IMPLICIT_DEF\n%7.sub1 = COPY undef %3',
          'registers: [ { id: 3, class: vgpr_32 }, { id: 7, class: vreg_64 } ]',
        ],
        ['undef %0.sub0:vreg_64 = IMPLICIT_DEF\n%0.sub1:vreg_64 = COPY undef %1:vgpr_32', ''],
      ));
    it('keeps an entry with a hint or a flag, or of a live-in that the body lacks', () =>
      stays(
        '%0:vgpr_32 = IMPLICIT_DEF\n%1:vgpr_32 = IMPLICIT_DEF',
        `registers:
  - { id: 0, class: vgpr_32, preferred-register: '%1' }
  - { id: 1, class: vgpr_32, flags: [ WWM_REG ] }
  - { id: 2, class: sgpr_32 }
liveins:
  - { reg: '$sgpr0', virtual-reg: '%2' }`,
      ));
    it('keeps the order of the registers for an allocator', () => {
      const entries = (...ids: number[]) =>
        `registers:${ids.map((id) => `\n  - { id: ${id}, class: vgpr_32 }`).join('')}`;
      const body = (first: number, second: number) =>
        `%${first}:vgpr_32 = IMPLICIT_DEF\n%${second}:vgpr_32 = IMPLICIT_DEF`;
      check([body(9, 4), entries(2, 4, 9)], [body(1, 0), entries(0, 1)], 'greedy');
      check([body(4, 9), entries(2, 4, 9)], [body(0, 1), ''], 'greedy');
      check([body(9, 4), entries(2, 4, 9)], [body(0, 1), ''], 'machine-cse');
    });
    it('names the release if the dropped keys were all that showed it', () => {
      // From LLVM 19 on, llc rejects a call frame without `adjustsStack` outside SSA form.
      const body =
        'ADJCALLSTACKUP 0, 0, implicit-def $scc\nADJCALLSTACKDOWN 0, 0, implicit-def $scc\nundef %0.sub0:vreg_64 = IMPLICIT_DEF';
      assert.match(
        tidied(run() + fn(body, 'machineFunctionInfo:\n  scratchWaveOffsetReg: $scratch_wave_offset_reg')),
        /^# mir-lsp: llvm=(?:9|10)$/m,
      );
      assert.equal(tidied(run() + fn('S_NOP 0', 'hasEHCatchret: false')), run() + fn('S_NOP 0'));
    });
  });

  describe('of the IR', () => {
    const reads = (first: string, second: string) => `
      %0:vgpr_32 = IMPLICIT_DEF
      %1:vgpr_32 = IMPLICIT_DEF
      %2:vgpr_32 = DS_READ_B32_gfx9 %0, 0, 0, implicit $exec :: (load (s32)${first}, addrspace 3)
      DS_WRITE_B32_gfx9 %1, %1, 0, 0, implicit $exec :: (store (s32)${second}, addrspace 3)
      %3:vgpr_32 = DS_READ_B32_gfx9 %0, 4, 0, implicit $exec :: (load (s32)${first}, addrspace 3)`;
    const module = (noalias: string) =>
      ir(`define amdgpu_kernel void @f(ptr addrspace(3) ${noalias}%a, ptr addrspace(3) %b) {\n  ret void\n}`);
    const withPointers = fn(reads(' from %ir.a', ' into %ir.b'));

    it('drops all of it where the built-in pass does the same', () =>
      assert.equal(
        tidied(run('si-load-store-opt') + module('') + withPointers),
        run('si-load-store-opt') + fn(reads('', '')),
      ));
    it('keeps it where the pass needs it, or may', () => {
      for (const [pass, why] of [
        ['si-load-store-opt', /would do something else/],
        ['machine-scheduler', /`machine-scheduler` may read it/],
        ['my-new-pass', /`my-new-pass` may read it/],
      ] as const) {
        const text = run(pass) + module('noalias ') + withPointers;
        assert.equal(tidied(text), text);
        assert.match(attempt(text).notes, why);
      }
    });
    it('keeps it on request, and for a CHECK line that names it', () => {
      const text = run() + module('') + withPointers;
      assert.equal(tidied(text, { keepIr: true }), text);
      assert.equal(tidied(`${text}# CHECK: from %ir.a\n`), `${text}# CHECK: from %ir.a\n`);
    });
    it('keeps debug info', () => {
      const result = tidied(
        run() +
          ir(`
            define void @f() !dbg !1 {
              ret void, !dbg !2
            }
            !llvm.dbg.cu = !{!0}
            !0 = distinct !DICompileUnit(language: DW_LANG_C, file: !3)
            !1 = distinct !DISubprogram(name: "f", unit: !0)
            !2 = !DILocation(line: 1, scope: !1)
            !3 = !DIFile(filename: "a.c", directory: "/")
            !4 = !{}`) +
          fn('S_NOP 0, debug-location !2'),
      );
      assert.deepEqual(result.match(/!\S+(?= =)/g), ['!llvm.dbg.cu', '!0', '!1', '!2', '!3']);
    });
    it('writes out the address space, and drops the source location of inline assembly', () =>
      assert.equal(
        tidied(
          run() +
            ir('define void @f(ptr addrspace(3) %a) {\n  ; mine\n  ret void\n}\n!0 = !{i64 9}') +
            fn(
              'INLINEASM &"; a, b", 1, !0\n$vgpr0 = DS_READ_B32_gfx9 $vgpr0, 0, 0, implicit $exec :: (load (s32) from %ir.a)',
            ),
        ),
        `${run()}# mine\n${fn('INLINEASM &"; a, b", 1\n$vgpr0 = DS_READ_B32_gfx9 $vgpr0, 0, 0, implicit $exec :: (load (s32), addrspace 3)')}`,
      ));
    it('leaves IR whose brackets do not match', () => {
      const text = run() + ir('declare void @g(\ndefine void @f() {\n  ret void\n}') + fn('S_NOP 0');
      assert.equal(tidied(text), text);
    });
    it('keeps a processor that only the IR names', () => {
      const text = run() + ir('define void @f() "target-cpu"="gfx906" {\n  ret void\n}') + fn('S_NOP 0');
      assert.equal(tidied(text), text);
    });
    it('keeps the globals that the function names, and declares a callee that has gone', () => {
      const caller = fn(
        '$sgpr0 = S_MOV_B32 target-flags(amdgpu-abs32-lo) @g\n$sgpr1 = S_MOV_B32 target-flags(amdgpu-abs32-lo) @v',
      );
      const variable = '%T = type { i32 }\n@v = addrspace(1) global %T zeroinitializer\n';
      const definition = 'define i32 @f() {\n  unreachable\n}\n';
      assert.equal(
        tidied(
          run() +
            ir(
              `${variable}@w = global i8 0\n${definition}define internal void @g() comdat {\n  ret void\n}\n$g = comdat any`,
            ) +
            caller +
            fn('S_NOP 0', '', 'g'),
          { name: 'f' },
        ),
        run() + ir(`${variable}${definition}declare hidden void @g()`) + caller,
      );
    });
  });

  describe('of CHECK lines', () => {
    const header =
      'registers:\n  - { id: 0, class: sreg_32 }\n  - { id: 1, class: vgpr_32 }\n  - { id: 2, class: vgpr_32 }';
    const body = '%2:vgpr_32 = IMPLICIT_DEF\n%1:vgpr_32 = COPY %2';

    it('follows the numbers that llc will print, those of new registers too', () =>
      assert.equal(
        tidied(`${run()}# CHECK: %1:vgpr_32 = COPY %2\n# CHECK: %3.sub0 = {{%[0-9]+}} %bb.0\n${fn(body, header)}`),
        `${run()}# CHECK: %1:vgpr_32 = COPY %0\n# CHECK: %2.sub0 = {{%[0-9]+}} %bb.0\n${fn('%0:vgpr_32 = IMPLICIT_DEF\n%1:vgpr_32 = COPY %0')}`,
      ));
    it('keeps what llc prints where a line cannot follow', () => {
      const text = `${run()}# CHECK: COPY %{{[12]}}\n${fn(body, header)}`;
      assert.deepEqual(tidied(text).match(/id: \d/g), ['id: 2', 'id: 1', 'id: 0']);
      assert.match(attempt(text).notes, /could not follow/);
    });
    const section = (name: string, prefix = 'CHECK') =>
      `\n# About ${name}.\n# ${prefix}-LABEL: name: ${name}\n# ${prefix}: S_NOP\n${fn('S_NOP 0', '', name)}`;
    it("removes another function's comments and checks with it, wherever they stand", () => {
      assert.equal(
        tidied(run() + fn('S_NOP 0', '', 'a') + section('b') + section('c') + '# RUN: true\n' + section('d'), {
          name: 'c',
        }),
        `${run()}${section('c')}# RUN: true\n`,
      );
      const labels = (...names: string[]) =>
        names.map((name) => `# CHECK-LABEL: name: ${name}\n# CHECK: S_NOP\n`).join('');
      assert.equal(
        tidied(run() + labels('f', 'g') + fn('S_NOP 0') + fn('S_NOP 1', '', 'g'), { name: 'g' }),
        run() + labels('g') + fn('S_NOP 1', '', 'g'),
      );
    });
    it('refuses to remove functions that the checks need', () => {
      const two = fn('S_NOP 0') + fn('S_NOP 1', '', 'g');
      assert.match(attempt(`${run()}# CHECK: S_NOP 0\n${two}`, { name: 'g' }).notes, /^line 2 has no LABEL/);
      assert.match(
        attempt(run() + section('a') + two, { name: 'g' }).notes,
        /^line 1 needs a line with the prefix `CHECK`/,
      );
      const counting = '# CHECK-LABEL: g:\n# CHECK: .LBB1_1:\n';
      assert.match(attempt(run() + counting + two, { name: 'g' }).notes, /^line 3 has a label whose number/);
      const shared = '# CHECK-LABEL: name: f\n# CHECK: [[OP:S_NOP]]\n# CHECK-LABEL: name: g\n# CHECK: [[OP]]\n';
      assert.match(attempt(run() + shared + two, { name: 'g' }).notes, /^line 5 uses `OP`/);
    });
  });
});

it('tidy tells an editor what the command would say', () => {
  const warnings: string[] = [];
  const action = finish(sourceActions(new Snapshot(DUMP), 0)).find(({ title }) => title === 'Tidy into a test');
  finish(action!.edits((message) => warnings.push(message)));
  assert.match(warnings.join(), /dropped the IR pointers/);
});

describe('what llc prints but cannot read', () => {
  const frame = (list: string, index: string, [a, b] = [0, 3]) =>
    run() +
    fn(
      'S_NOP 0',
      `${list}:\n  - { id: ${a}, size: 4 }\n  - { id: ${b}, size: 4 }\nmachineFunctionInfo:\n  scavengeFI: '${index}'`,
    );
  const compare = (vcc: string) =>
    run('none', 'gfx1030') + fn(`V_CMP_EQ_U32_e32 0, $vgpr0, implicit-def ${vcc}, implicit $exec`);

  for (const [title, printed, mended] of [
    ['a stale `scavengeFI`', frame('stack', '%stack.3'), frame('stack', '%stack.1')],
    [
      'a stale fixed `scavengeFI`',
      frame('fixedStack', '%fixed-stack.3'),
      frame('fixedStack', '%fixed-stack.0', [3, 0]),
    ],
    ["wave32's `$vcc_lo`", compare('$vcc_lo'), compare('$vcc')],
  ] as const) {
    it(`${title} is blamed on llc, and mended by fix-all and by tidy`, () => {
      const snapshot = new Snapshot(printed);
      assert.equal(diagnosticsOf(snapshot).filter(({ message }) => /^llc (?:wrote|prints)/.test(message)).length, 1);
      assert.equal(applyEdits(printed, finish(safeEdits(snapshot))), mended);
      assert.equal(tidied(printed), mended);
    });
  }

  const objects = (list: string, ids: number[], index: string, mention: string) =>
    run() +
    fn(
      `$vgpr0 = V_MOV_B32_e32 ${mention}, implicit $exec`,
      `${list}:\n${ids.map((id) => `  - { id: ${id}, size: 4 }\n`).join('')}machineFunctionInfo:\n  scavengeFI: '${index}'`,
    );
  const atIndex = (text: string) => diagnosticsOf(new Snapshot(text)).filter(({ code }) => code === 'header-reference');

  it('a mended `scavengeFI` does not look like the id of another object', () => {
    const mended = tidied(objects('stack', [1, 3], '%stack.3', '%stack.1'));
    assert.equal(mended, objects('stack', [3, 1], '%stack.1', '%stack.3'));
    assert.deepEqual(atIndex(mended), []);
  });
  for (const [printed, taken, mended] of [
    [
      objects('stack', [0, 2, 3], '%stack.2', '%stack.2'),
      '%stack.3',
      objects('stack', [0, 2, 3], '%stack.1', '%stack.2'),
    ],
    [
      objects('fixedStack', [0, 1], '%fixed-stack.0', '%fixed-stack.0'),
      '%fixed-stack.1',
      objects('fixedStack', [1, 0], '%fixed-stack.1', '%fixed-stack.1'),
    ],
  ] as const) {
    it(`a \`scavengeFI\` that llc reads as ${taken} is a warning, and only the user can choose the fix`, () => {
      const [finding] = atIndex(printed);
      assert.deepEqual([finding!.severity, finding!.message.endsWith(`takes \`${taken}\``)], ['warning', true]);
      assert.deepEqual(finish(safeEdits(new Snapshot(printed))), []);
      const [fix] = finish(quickFixes(new Snapshot(printed), finding!));
      assert.equal(applyEdits(printed, fix!.edits!), mended);
      assert.deepEqual(atIndex(mended), []);
    });
  }
  it('is not any `scavengeFI` that names no object', () =>
    assert.match(attempt(frame('stack', '%stack.2')).notes, /has no object at position 2/));
});
