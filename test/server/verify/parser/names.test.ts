import assert from 'node:assert/strict';
import { checkClean, checkFix, checkRule, diagnosticsOf, errorsOf } from '../../../support/checks';
import { load } from '../../../support/fixture';

const withModule = (body: string) => `
--- |
  @g = global i32 0
  define void @f(ptr %p, i32 %n, ptr) {
    br label %next
  next:
    ret void
  }
  !0 = !{}
...
---
name: f
body: |
  ${body}
...`;
const load32 = (pointer: string) =>
  withModule(
    `bb.0:\n    $vgpr0 = FLAT_LOAD_DWORD $vgpr0_vgpr1, 0, 0, implicit $exec, implicit $flat_scr :: (load (s32) from ${pointer})`,
  );

describe('unknown names', () => {
  it('are all reported at once, each on its token', () => {
    const { text, snapshot } = load('%0:vgpr_33 = V_MOVE %1.sub99, $vgpr9999, %bb.7\n%1:vreg_64 = IMPLICIT_DEF');
    const found = errorsOf(snapshot).map(({ start, end, code }) => `${text.slice(start, end)} ${code}`);
    assert.deepEqual(found, [
      'vgpr_33 unknown-class',
      'V_MOVE unknown-opcode',
      'sub99 unknown-subregister',
      '$vgpr9999 unknown-register',
      '%bb.7 undefined-block',
    ]);
  });

  for (const [before, after] of [
    ['$sgpr0 = ‸s_mov_b32 0', '$sgpr0 = S_MOV_B32 0'],
    ['‸$vpgr10 = IMPLICIT_DEF', '$vgpr10 = IMPLICIT_DEF'],
    ['%0:‸vreg128 = IMPLICIT_DEF', '%0:vreg_128 = IMPLICIT_DEF'],
    ['%0:vreg_64 = IMPLICIT_DEF\nS_NOP 0, implicit %0.‸sbu1', '%0:vreg_64 = IMPLICIT_DEF\nS_NOP 0, implicit %0.sub1'],
    ['bb.0:\n  S_BRANCH ‸%bb.13\nbb.12:', 'bb.0:\n  S_BRANCH %bb.12\nbb.12:'],
    [load32('‸%ir.pp'), load32('%ir.p')],
  ] as const) {
    it(`get a spelling fix: ${/‸\S+/.exec(before)}`, () => checkFix(/^Change to/, { before, after }));
  }

  it('say which releases have an opcode', () =>
    void checkRule('unknown-opcode', '«SI_MASK_BRANCH»', { message: /in LLVM up to 12/ }));
  it('are found in live-ins', () => void checkRule('unknown-register', 'bb.0:\n  liveins: $vgpr0, «$vgpr0_vgpr2»'));
  it('are found in CFI', () =>
    void checkRule('unknown-register', 'CFI_INSTRUCTION undefined «$scc»', { message: /DWARF/ }));
  it('are found in REG_SEQUENCE', () =>
    void checkRule('unknown-subregister', '%0:vreg_64 = REG_SEQUENCE undef %1:vgpr_32, «%subreg.lo»'));
  it('include masks', () => void checkRule('unknown-target-name', 'S_NOP 0, «csr_amdgpus»'));
  it('include intrinsics', () =>
    void checkRule('unknown-target-name', 'G_INTRINSIC intrinsic(«@llvm.amdgcn.nothing»)'));
  it('include a second direct flag', () =>
    void checkRule('unknown-target-name', '$sgpr0 = S_MOV_B32 target-flags(amdgpu-rel32-lo, «amdgpu-rel32-hi») &a'));
  it('do not include banks', () => checkClean('%0:vgpr(s32) = G_IMPLICIT_DEF'));

  it('are a note on trunk, which a fix selects', () => {
    const file = '# RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s\n---\nname: f\nbody: |\n  bb.0:\n    ‸S_BRAND_NEW 0\n...';
    checkFix(/trunk/, { before: file, after: `# mir-lsp: llvm=trunk\n${file}` });
    assert.deepEqual(
      diagnosticsOf(load(file, { llvm: 'trunk' }).snapshot).map(({ severity }) => severity),
      ['info'],
    );
  });

  it('are not reported for a target without tables', () => {
    assert.deepEqual(errorsOf(load('%0:gpr = tMOVi8 1, $r0', { mtriple: 'thumbv7' }).snapshot), []);
  });
});

describe('references', () => {
  it('to a block must use its name', () => {
    checkRule('undefined-block', withModule('bb.0:\n    S_BRANCH «%bb.1.other»\n  bb.1.next:'));
    checkClean(withModule('bb.0:\n    S_BRANCH %bb.1.next\n  bb.1 (%ir-block.next):'));
  });
  it('to a block are not judged while a label is half typed', () =>
    void checkRule('syntax-error', 'bb.0:\n  S_BRANCH %bb.1\n«bb.»'));
  it('to header objects need an entry', () => {
    checkRule('undefined-object', '$sgpr0 = S_MOV_B32 «%fixed-stack.0»\nS_NOP «%const.1»\nS_NOP «%jump-table.2»');
    checkRule('undefined-object', '$sgpr0 = S_MOV_B32 «%stack.0.x»', { header: 'stack:\n  - { id: 0, size: 4 }' });
  });
  for (const pointer of ['%ir.p', '%ir.0', '@g, !range !0'])
    it(`resolve ${pointer}`, () => checkClean(load32(pointer)));
  for (const pointer of ['«%ir.n»', '«%ir.1»', '«@h»', '@g, !range «!1»']) {
    it(`do not resolve ${pointer}`, () => void checkRule('undefined-ir-name', load32(pointer)));
  }
  it('without a module reach only stubs', () => {
    checkClean('bb.0.entry:\n  $sgpr0 = S_MOV_B32 @f');
    checkRule('undefined-ir-name', 'bb.0.«start»:\n  $sgpr0 = S_MOV_B32 «@g»');
  });
  it('in a snippet are not judged', () => {
    assert.deepEqual(
      errorsOf(load('%1:vgpr_32 = V_MOV_B32_e32 %0, implicit $exec\nS_BRANCH %bb.3', { verbatim: true }).snapshot),
      [],
    );
  });
  it('align was that of the base up to LLVM 14', () => {
    checkClean('$vgpr0 = DS_READ_B32_gfx9 undef $vgpr1, 0, 0, implicit $exec :: (load 4 from stack + 4, align 8)', {
      llvm: '14',
    });
  });
});

describe('syntax fixes', () => {
  it('insert a comma', () =>
    checkFix(/comma/, { before: 'S_ENDPGM 0 ‸implicit $exec', after: 'S_ENDPGM 0, implicit $exec' }));
  it('write hex in decimal', () =>
    checkFix(/255/, { before: '$sgpr0 = S_MOV_B32 ‸0xff', after: '$sgpr0 = S_MOV_B32 255' }));
});
