import assert from 'node:assert/strict';
import { definitionsAt } from '../../../../server/ide/navigation/definitions';
import { stageOf } from '../../../../server/ide/stage';
import { finish } from '../../../../server/ir/steps';
import { MAX_DUMP_LENGTH } from '../../../../server/syntax/log/model';
import { diagnosticsOf } from '../../../support/checks';
import { EXEC, mark } from '../../../support/fixture';
import { after, ALLOCATED, dump, loadLog } from '../../../support/logs';

/** The errors and warnings stand exactly on the marked ranges. */
function check(marked: string, options?: object) {
  const { text, ranges, snapshot } = loadLog(marked, options);
  assert.ok(snapshot.log);
  const found = diagnosticsOf(snapshot).filter(({ severity }) => severity === 'error' || severity === 'warning');
  assert.equal(mark(text, found), mark(text, ranges), found.map(({ message }) => message).join('\n'));
  return found;
}

const MOVE = `%0:vgpr_32 = V_MOV_B32_e32 0, ${EXEC}`;
const allocated = { properties: ALLOCATED };

describe('verifying a log', () => {
  it('reports a fault once, after the pass that made it, through renaming', () => {
    const body = (number, first, second) =>
      `%${number}:vgpr_32 = V_MOV_B32_e32 0, ${EXEC}\nS_NOP 0, implicit ${first}%${number}:vgpr_32\nS_ENDPGM 0, ${second}`;
    const [found] = check(
      after('a', body(0, '', 'implicit %0:vgpr_32')) +
        after('b', body(0, 'killed ', '«implicit %0:vgpr_32»')) +
        after('c', body(0, 'killed ', 'implicit %0:vgpr_32')) +
        after('d', body(7, 'killed ', 'implicit %7:vgpr_32')),
    );
    assert.match(found.message, /\(first seen after b\)$/);
  });

  it('speaks of no RUN line when it assumes a processor', () => {
    const found = diagnosticsOf(loadLog(after('a', MOVE), {}).snapshot);
    const note = found.find(({ code }) => code === 'assumed-subtarget');
    assert.match(note.message, /^neither the log nor a setting names a processor: /);
  });

  it("passes over another program's indented lines, but not over a misspelt instruction", () => {
    const foreign = ['CC       lib/a.o', 'Compiling the kernel', 'at main (run.js:3)', '\t45% done', '3 | x = $y;'];
    check(after('a', [MOVE, ...foreign, '«S_NOPP» 0', 'S_ENDPGM 0'].join('\n')));
  });

  it('reads slot indexes whose tabs have become blanks', () => {
    const plain = 'bb.0:\n  successors: %bb.1\nbb.1:\n; predecessors: %bb.0\n  S_ENDPGM 0';
    const spaced =
      '0B      bb.0:\n          successors: %bb.1\n16B     bb.1:\n        ; predecessors: %bb.0\n32B       S_ENDPGM 0';
    const text = after('a', plain) + after('b', spaced);
    check(text);
    const { log } = loadLog(text);
    assert.equal(log.isChanged(log.index.dumps[1]), false);
  });

  it('reads a register mask that is printed whole', () => {
    check(after('a', `S_NOP 0, <regmask${' $vgpr0_vgpr1_vgpr2_vgpr3'.repeat(50_000)}>\nS_ENDPGM 0`, allocated));
  });

  it('takes what a back end without tables has printed for its syntax', () => {
    check(after('a', '%0:intregs = SETHIi target-flags(<unknown>) @x'), { mtriple: 'sparc' });
  });

  it('reports a second fault of the same kind, and one that comes back', () => {
    const read = (register) => `S_NOP 0, ${register}`;
    check(
      after('a', `${read('«implicit $vgpr1»')}\nS_ENDPGM 0`, allocated) +
        after('b', `${read('implicit $vgpr1')}\nS_ENDPGM 0, «implicit $vgpr2»`, allocated) +
        after('c', 'S_ENDPGM 0', allocated) +
        after('d', `${read('«implicit $vgpr1»')}\nS_ENDPGM 0`, allocated),
    );
  });

  it('holds each dump to the properties that it names', () => {
    const twice = (def) => `${MOVE}\n${def} = V_MOV_B32_e32 1, ${EXEC}\nS_ENDPGM 0`;
    check(after('a', twice('«%0:vgpr_32»')));
    check(after('a', twice('%0:vgpr_32'), { properties: 'NoPHIs, TracksLiveness' }));
    check(after('a', 'S_ENDPGM 0, implicit $vgpr3', { properties: 'NoPHIs' }));
  });

  it('looks only at single lines of a diff that has only blocks', () => {
    const lines = ' bb.0:\n-  S_NOPE 0\n+  «S_NIP» 0\n   S_ENDPGM 0, implicit %3:vgpr_32\n\n';
    const [found] = check(`*** IR Dump After SIFoldOperandsPass on f ***\n${lines}`);
    assert.match(found.message, /first seen after si-fold-operands/);
  });

  it('is silent on what a log omits', () => {
    const preamble = 'Frame Objects:\n  fi#0: size=4, align=4, at location [SP]\nFunction Live Ins: $vgpr0 in %9\n';
    check(
      after(
        'a',
        `bb.0.entry:
  %1:vgpr_32 = BUFFER_LOAD_DWORD_OFFEN %stack.0.buf, $private_rsrc_reg, 0, 0, 0, 0, ${EXEC} :: (load (s32) from %ir.p, !tbaa !3, addrspace 5)
  %2:vgpr_32 = BUFFER_LOAD_DWORD_OFFSET $sgpr96_sgpr97_sgpr98_sgpr99, $sgpr32, 0, 0, 0, ${EXEC}, debug-location !7; k.cl:1:2
  BUNDLE debug-location !7; k.cl:9:2 @[ k.cl:4:7 ] {
    %3:sreg_32 = S_MOV_B32 target-flags(amdgpu-abs32-lo) @tile
  }

bb.2 (%ir-block.9):
  S_ENDPGM 0`,
        { preamble },
      ),
    );
  });

  it('knows a mask by its size, and trusts one that it does not know', () => {
    const call = (more, read) =>
      after(
        'a',
        `$vgpr8 = V_MOV_B32_e32 0, ${EXEC}\nS_NOP 0, <regmask $sgpr30 and ${more} more...>\nS_ENDPGM 0, ${read}`,
        allocated,
      );
    check(call(955, '«implicit $vgpr8»'));
    check(call(5000, 'implicit $vgpr8'));
  });

  it('takes noise and a dump that is cut short for no error', () => {
    const noisy = after('a', `bb.0:\n  ${MOVE}\nk.cl:3:1: warning: unused\n    3 | int x;\n      | ^\n  S_ENDPGM 0`);
    const cut = after('b', `${MOVE}\nS_BRANCH %bb.7\n%1:vgpr_32 = V_AD`).replace(/\n\n# End[^]*/, '');
    check(`make: entering\n*** IR Dump After X ***define void @f() {\n}\n${noisy}${cut}`);
  });

  it('reads the new side of a diff', () => {
    check(`*** IR Dump After A (a) on f ***
 # Machine code for function f: ${ALLOCATED}
 
 bb.0:
-  S_ENDPGM 0, implicit $vgpr1
\x1b[32m+  S_ENDPGM 0, «implicit $vgpr2»\x1b[0m
 
 # End machine code for function f.
`);
  });

  it('refuses a dump past the limit, and goes on with the next', () => {
    const large = after('a', 'S_ENDPGM 0', { name: '«f»' })
      .replace('\n\nbb', `\n;${'x'.repeat(MAX_DUMP_LENGTH)}\nbb`)
      .replace('«f».', 'f.');
    const [refusal] = check(large + after('b', 'S_ENDPGM 0, «implicit $vgpr1»', allocated));
    assert.match(refusal.message, /larger than the limit of 8 MiB/);
  });
});

describe("the verifier's reports in a log", () => {
  const report = (instruction, operand) =>
    `*** Bad machine code: Too odd ***\n- function:    f\n- basic block: %bb.0  (0x55d0)\n- instruction: ${instruction}\n- operand ${operand}:   x\n`;

  it('stand on their operands, and lead there', () => {
    const marked = `# After SI Fold Operands\n${dump(`%0:vgpr_32 = V_MOV_B32_e32 «0», ${EXEC}\nS_ENDPGM 0`)}${report(`‸${MOVE}`, 1)}LLVM ERROR: x\n`;
    const [found] = check(marked);
    assert.equal(found.message, "llc's verifier reports: Too odd (after si-fold-operands)");
    const { snapshot, cursor, ranges } = loadLog(marked);
    assert.deepEqual(finish(definitionsAt(snapshot, cursor)), ranges);
  });

  it('join the finding on the same instruction, also in an earlier dump', () => {
    const read = (operand) => `S_ENDPGM 0, ${operand}`;
    const log =
      after('a', read('«implicit $vgpr1»'), allocated) +
      `# After A\n${dump(read('implicit $vgpr1'), allocated)}` +
      report(read('implicit $vgpr1'), 1);
    assert.deepEqual(
      check(log)[0].related.map(({ message }) => message),
      ["llc's verifier reports: Too odd"],
    );
  });

  it('tell equal instructions apart by their slot indexes, or admit the doubt', () => {
    check(dump('0B\tbb.0:\n16B\t  S_NOP 0\n32B\t  S_NOP «0»\n48B\t  S_ENDPGM 0') + report('32B\tS_NOP 0', 0));
    assert.match(check(dump('S_NOP «0»\nS_NOP 0\nS_ENDPGM 0') + report('S_NOP 0', 0))[0].message, /may mean a later/);
  });
});

describe("a log's target", () => {
  const contextOf = (text, index = 0) => {
    const { file, subtargets, guessed } = loadLog(text, {}).snapshot.functions()[index].model.context;
    return `${file.target.release} ${subtargets[0].cpu}${guessed ? '?' : ''}`;
  };
  const module = (cpu) =>
    `*** IR Dump After X ***\n; ModuleID = 'a'\ntarget triple = "amdgcn-amd-amdhsa"\ndefine amdgpu_kernel void @f(i32 %n) #0 {\n  ret void\n}\nattributes #0 = { "target-cpu"="${cpu}" }\n`;
  const END = after('a', 'S_ENDPGM 0');

  it('comes from the module of each compilation', () => {
    const text = module('gfx1030') + END + module('gfx942') + END;
    assert.deepEqual([contextOf(text, 0), contextOf(text, 1)], ['22 gfx1030', '22 gfx942']);
  });

  it('has the release whose data layout the log prints', () => {
    const withLayout = (layout) => module('gfx900').replace('target triple', `target datalayout = "${layout}"\n$&`);
    assert.equal(contextOf(withLayout('e-p:64:64-p8:128:128-A5-G1') + END), '17 gfx900');
    assert.equal(contextOf(withLayout('e-m:e-p:64:64-p8:128:128:128:48-A5-G1') + END), '22 gfx900');
  });

  it("comes from a crash's command line, or the first line's", () => {
    assert.equal(
      contextOf(`${END}Stack dump:\n0.\tProgram arguments: llc -mtriple=amdgcn -mcpu=gfx1100 a.ll\n`),
      '22 gfx1100',
    );
    assert.equal(contextOf(`$ clang -target amdgcn -mcpu=gfx908 a.cl\n${END}`), '22 gfx908');
  });

  it('is what comments at the top say, as are the levels of rules', () => {
    assert.equal(contextOf(`# RUN: llc -mtriple=amdgcn -mcpu=fiji %s\n# mir-lsp: llvm=19\n\n${END}`), '19 fiji');
    check(`# mir-lsp: disable=undefined-physical-register\n${after('a', 'S_ENDPGM 0, implicit $vgpr1', allocated)}`);
  });

  it('is at least gfx90a with aligned classes', () => {
    assert.equal(contextOf(after('a', '%0:vreg_64_align2 = IMPLICIT_DEF\nS_ENDPGM 0')), '22 gfx90a?');
  });

  it('is of LLVM 12 at most if the banners have no argument', () => {
    assert.equal(contextOf(`# *** IR Dump After SI Fold Operands ***:\n${dump('S_ENDPGM 0')}`), '12 gfx900?');
  });

  it("is not the device's for the host's functions", () => {
    const host = after('a', '$eax = MOV32ri 1\nRET64 implicit $eax', { name: 'main', ...allocated });
    check(after('a', `${MOVE}\nS_ENDPGM 0`) + host, {});
  });
});

describe("a dump's IR values", () => {
  const ir = (pass, name) =>
    `*** IR Dump After ${pass} ***\ndefine void @${name}(ptr %p) {\n  %1 = load ptr, ptr %p\n}\n`;
  const load = after('amdgpu-isel', 'S_NOP 0 :: (load (s32) from %ir.‸1)');
  const definitions = (marked) => {
    const { snapshot, cursor, ranges } = loadLog(marked);
    assert.deepEqual(finish(definitionsAt(snapshot, cursor)), ranges);
  };

  it('lead to the IR that was selected', () => {
    const last = ir('Module Verifier (verify)', 'f');
    definitions(last + last.replace('%1', '«%1»') + ir('Module Verifier (verify)', 'g') + load);
  });

  it('lead to no earlier IR, whose numbers may differ', () => definitions(ir('Early CSE (early-cse)', 'f') + load));
});

describe("a dump's stage", () => {
  it('follows the passes that have run', () => {
    const passes = ['postrapseudos', 'si-insert-waitcnts', 'si-mode-register', 'post-RA-hazard-rec'];
    const { snapshot } = loadLog(passes.map((pass) => after(pass, 'S_ENDPGM 0', allocated)).join(''));
    assert.deepEqual(
      snapshot.functions().map((placed) => finish(stageOf(snapshot, placed)).stage),
      ['unfinished', 'waits', 'waits', 'finished'],
    );
  });
});
