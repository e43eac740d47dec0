import assert from 'node:assert/strict';
import { extracted } from '../../../server/ide/log/extract';
import { Snapshot } from '../../../server/ide/snapshot';
import { errorsOf } from '../../support/checks';
import { EXEC } from '../../support/fixture';
import { after, ALLOCATED, loadLog } from '../../support/logs';

/** The file of a log's first dump, which must have no error. */
function extract(text: string, options?: object) {
  const { log } = loadLog(text, options);
  const { text: file } = extracted(log, log.index.dumps[0]) as { text: string };
  assert.deepEqual(
    errorsOf(new Snapshot(file)).map(({ message }) => message),
    [],
    file,
  );
  return file;
}

const has = (file: string, ...lines: string[]) =>
  lines.forEach((line) => assert.ok(file.includes(line), `${line}\n${file}`));

describe('a dump as a file', () => {
  it('runs the next pass that is no analysis, and says what is missing', () => {
    const file = extract(
      ['a', 'slotindexes', 'regallocscoringpass', 'greedy'].map((pass) => after(pass, 'S_ENDPGM 0')).join(''),
    );
    has(
      file,
      '# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=greedy -verify-machineinstrs -o - %s | FileCheck %s\n',
    );
    has(file, '# The log does not tell:', 'isSSA: true\nnoPhis: false', 'define amdgpu_kernel void @f()');
    has(extract(after('a', 'S_ENDPGM 0'), {}), '-run-pass=none', '#   - the next pass', '#   - the processor');
    has(extract(after('a', 'S_ENDPGM 0')), '#   - the release, so this file is for LLVM 22');
  });

  it('has a label for FileCheck, without a name that llc would quote', () => {
    has(extract(after('a', 'S_ENDPGM 0')), 'body: |\n  ; CHECK-LABEL: name: f\n');
    has(extract(after('a', 'S_ENDPGM 0', { name: 'a [[b]]' })), '; CHECK-LABEL: name:\n');
  });

  it('gives a chain function its own scratch descriptor', () => {
    const module = "*** IR Dump After X ***\n; ModuleID = 'a'\ndefine amdgpu_cs_chain void @f() {\n}\n";
    has(extract(module + after('a', 'S_ENDPGM 0')), "scratchRSrcReg: '$sgpr48_sgpr49_sgpr50_sgpr51'");
  });

  it('reserves a whole-wave register that lives across blocks', () => {
    const body = `bb.0:
  successors: %bb.1
  $sgpr4_sgpr5 = S_OR_SAVEEXEC_B64 -1, implicit-def $exec, implicit-def $scc, ${EXEC}
  $vgpr1 = V_MOV_B32_e32 0, ${EXEC}
bb.1:
  $vgpr0 = COPY $vgpr1
  S_ENDPGM 0`;
    has(extract(after('a', body, { properties: ALLOCATED })), "wwmReservedRegs: [ '$vgpr1' ]", 'whole-wave code');
  });

  it("keeps lit from a command in the log's text", () => {
    const file = extract(after('a', 'INLINEASM &"; RUN: true" [attdialect]\nS_ENDPGM 0'));
    assert.match(file, /^# END\.$[^]*RUN: true/m);
  });

  it('lists a callee-saved register that the prologue reads', () => {
    const body = '$sgpr4 = S_MOV_B32 $sgpr35\nSI_RETURN';
    has(extract(after('a', body, { properties: ALLOCATED })), 'liveins: $sgpr35\n', '$sgpr35 became live-in');
  });

  it('leaves out a dead object of a diff in colour', () => {
    const lines = after('a', 'S_ENDPGM 0', { preamble: 'Frame Objects:\n  fi#0: dead\n' }).split('\n');
    const diff = lines.slice(1, -2).map((line) => `\x1b[32m+${line}\x1b[0m\n`);
    assert.doesNotMatch(extract(`*** IR Dump After A (a) on f ***\n${diff.join('')}`), /^stack:/m);
  });

  it('keeps the numbers of registers and the frame, and drops the IR', () => {
    const preamble = `Frame Objects:
  fi#-1: size=4, align=16, fixed, at location [SP]
  fi#0: id=1 dead
  fi#1: size=8, align=4, at location [SP+12]
Function Live Ins: $vgpr0 in %2, $vgpr1 in %9\n`;
    const body = `0B\tbb.0.entry (align 64):
\t  successors: %bb.3(0x80000000); %bb.3(100.00%)
\t  liveins: $vgpr0
16B\t  %2:vgpr_32 = COPY $vgpr0, debug-location !7; k.cl:1:2
\t  DBG_VALUE %2:vgpr_32, $noreg, !"t", !DIExpression(), debug-location !7; k.cl:1:2 line no:1
32B\t  %3:vgpr_32 = V_MOV_B32_e32 %stack.1.buf, ${EXEC}

48B\tbb.3 (%ir-block.9):
\t; predecessors: %bb.0
64B\t  DS_WRITE_B32_gfx9 %2:vgpr_32, %3:vgpr_32, 0, 0, ${EXEC} :: (store (s32) into %ir.p + 4, basealign 8, !tbaa !3, addrspace 3)
80B\t  SI_RETURN`;
    has(
      extract(after('a', body, { preamble })),
      '{ id: 0, class: vgpr_32 }',
      "  - { reg: '$vgpr0', virtual-reg: '%2' }\n  - { reg: '$vgpr1' }",
      'fixedStack:\n  - { id: 0, offset: 0, size: 4, alignment: 16 }\nstack:\n  - { id: 1, offset: 12, size: 8, alignment: 4 }',
      "stackPtrOffsetReg: '$sgpr32'",
      `  bb.0 (align 64):
    successors: %bb.3(0x80000000)
    liveins: $vgpr0

    %2:vgpr_32 = COPY $vgpr0
    %3:vgpr_32 = V_MOV_B32_e32 %stack.1, ${EXEC}

  bb.3:
    DS_WRITE_B32_gfx9 %2, %3, 0, 0, ${EXEC} :: (store (s32), addrspace 3)
    SI_RETURN
`,
    );
  });

  it('declares globals and names masks', () => {
    const body = `$sgpr4 = S_MOV_B32 target-flags(amdgpu-abs32-lo) @0
$sgpr30_sgpr31 = SI_CALL undef $sgpr6_sgpr7, @"a b", <regmask $sgpr30 and 955 more...>
$vgpr8 = V_MOV_B32_e32 0, ${EXEC}
$sgpr30_sgpr31 = SI_CALL undef $sgpr6_sgpr7, @g, <regmask $sgpr30 and 5000 more...>
S_ENDPGM 0, implicit $vgpr8`;
    has(
      extract(after('a', body, { properties: ALLOCATED })),
      '@unnamed.0 = external addrspace(3) global i32',
      'declare void @"a b"()',
      'hasCalls: true',
      '@"a b", csr_amdgpu\n',
      '@g, CustomRegMask($sgpr30,$vgpr8,',
      "#   - all of a call's own register mask",
    );
  });

  it("gives a kernel's placeholder a register", () => {
    const load = `%0:vgpr_32 = BUFFER_LOAD_DWORD_OFFSET $private_rsrc_reg, 0, 0, 0, 0, ${EXEC}\nS_ENDPGM 0`;
    has(
      extract(after('a', load)),
      'OFFSET $sgpr96_sgpr97_sgpr98_sgpr99,',
      "scratchRSrcReg: '$sgpr96_sgpr97_sgpr98_sgpr99'",
    );
    has(extract(after('a', load), { mcpu: 'gfx1030' }), 'OFFSET $sgpr100_sgpr101_sgpr102_sgpr103,');
    has(extract(after('a', load), { mcpu: 'tonga' }), 'OFFSET $sgpr88_sgpr89_sgpr90_sgpr91,');
  });

  it('encodes the operands of inline assembly', () => {
    const asm =
      'INLINEASM &"; $0" [sideeffect] [mayload] [attdialect], $0:[regdef], implicit-def $vgpr1, $1:[reguse tiedto:$0], undef $vgpr1(tied-def 3), $2:[imm], 7, !4';
    has(
      extract(after('a', `${asm}\nS_ENDPGM 0`, { properties: ALLOCATED })),
      'INLINEASM &"; $0", 9, 10, implicit-def $vgpr1, 2147483657, undef $vgpr1(tied-def 3), 13, 7\n',
    );
  });

  it('numbers a memory constraint as its release does', () => {
    const asm = 'INLINEASM &"; $0" [mayload] [attdialect], $0:[mem:m], undef $vgpr0_vgpr1';
    const log = after('a', `${asm}\nS_ENDPGM 0`, { properties: ALLOCATED });
    has(extract(log, { mcpu: 'gfx900', llvm: '14' }), '8, 196622, undef');
    has(extract(log, { mcpu: 'gfx900', llvm: '22' }), '8, 262158, undef');
  });

  it('keeps bundles and dead ends, and widens `$vcc_lo`', () => {
    const body = `bb.0:
  BUNDLE debug-location !7; k.cl:9:2 {
    V_CMP_EQ_U32_e32 0, undef $vgpr0, implicit-def $vcc_lo, ${EXEC}
  }

bb.1:
  S_ENDPGM 0`;
    has(
      extract(after('a', body, { properties: ALLOCATED }), { mcpu: 'gfx1030' }),
      'successors:\n',
      'BUNDLE {\n',
      'implicit-def $vcc,',
      '\n    }\n',
    );
  });

  it('quotes an odd name, and has only the keys of its release', () => {
    const file = extract(after('a', 'S_ENDPGM 0', { name: `it's "é"` }), { mcpu: 'gfx900', llvm: '11' });
    has(file, `name: 'it''s "é"'`, '@"it\'s \\22\\C3\\A9\\22"()', '# mir-lsp: llvm=11');
    assert.doesNotMatch(file, /isSSA/);
  });

  it('is refused if the dump is cut short', () => {
    const { log } = loadLog(after('a', 'S_ENDPGM 0').replace(/# End.*/, ''));
    assert.match((extracted(log, log.index.dumps[0]) as { reason: string }).reason, /cut short/);
  });
});
