import assert from 'node:assert/strict';
import { passNamed, runPass } from '../../../../server/ide/passes';
import { finish } from '../../../../server/ir/steps';
import { checkBlocked, checkPass, checkRule } from '../../../support/checks';
import { EXEC, load } from '../../../support/fixture';
import { checkFold, checkUnchanged, sides } from '../fold/support';
import { body, cursor, globalLoad, globalStore, typedLoad } from '../merge/accesses';

const [MERGE, SHRINK] = ['si-load-store-opt', 'si-shrink-instructions'];
const FP = `implicit $mode, ${EXEC}`;
const UNTRACKED = { header: 'tracksRegLiveness: false' };

for (const label of ['pre-instr-symbol <mcsymbol .La>', 'post-instr-symbol <mcsymbol .La>', 'debug-instr-number 1']) {
  describe(`an instruction with ${label}`, () => {
    it('hands it to its short form', () =>
      checkPass(SHRINK, {
        ...UNTRACKED,
        ...sides(`
          - $vgpr0 = V_XOR_B32_e64 $vgpr0, $vgpr1, ${EXEC}, ${label}
          + $vgpr0 = V_XOR_B32_e32 $vgpr0, $vgpr1, ${EXEC}, ${label}`),
      }));

    it('stays when its constant is folded', () =>
      checkFold(`
          %0:sreg_32 = S_MOV_B32 7, ${label}
        - %1:sreg_32 = S_BREV_B32 %0
        + %1:sreg_32 = S_BREV_B32 7`));

    it('stays as a clamp', () =>
      checkUnchanged(`
        %1:vgpr_32 = nofpexcept V_RCP_F32_e64 0, undef $vgpr0, 0, 0, ${FP}
        %2:vgpr_32 = nofpexcept V_MAX_F32_e64 0, %1, 0, %1, 1, 0, ${FP}, ${label}`));

    it('is not swapped away', () =>
      void checkBlocked(
        'labelled',
        `$vgpr2 = ‸COPY $vgpr0\n$vgpr0 = COPY $vgpr1\n$vgpr1 = COPY $vgpr2, ${label}`,
        UNTRACKED,
      ));

    it('is not merged', () => {
      const before = body(cursor(globalLoad(6, 0)), globalLoad(7, 4).replace(' ::', `, ${label} ::`));
      checkPass(MERGE, { before });
      checkBlocked('labelled', before);
    });
  });
}

describe('comments of erased instructions', () => {
  it('follow stores to the merged one', () =>
    checkPass(MERGE, {
      before: body(`${globalStore('%0', 0)} ; x`, '%6:vgpr_32 = COPY %0', `${globalStore('%5', 4)} ; y`),
      after: body(`
        %6:vgpr_32 = COPY %0
        %7:vreg_64 = REG_SEQUENCE %0, %subreg.sub0, %5, %subreg.sub1
        ; x
        GLOBAL_STORE_DWORDX2 %1, killed %7, 0, 0, ${EXEC} :: (store (s64), align 4) ; y`),
    }));

  it('keep their order at a swap', () =>
    checkPass(SHRINK, {
      ...UNTRACKED,
      ...sides(`
          $vgpr2 = COPY $vgpr0 ; one
        - $vgpr0 = COPY $vgpr1 ; two
        - $vgpr1 = COPY $vgpr2 ; three
        + ; two
        + $vgpr0, $vgpr1 = V_SWAP_B32 $vgpr1, $vgpr0, ${EXEC} ; three`),
    }));

  it('lose the directives that would silence the next statement', () =>
    checkFold(`
        S_NOP 0 ; mir-lsp: disable=all
        ; a note
      - ; mir-lsp: disable=missed-fold -- on purpose
      - %0:sreg_32 = S_MOV_B32 7 ; mir-lsp: disable=all
      - %1:sreg_32 = S_MOV_B32 8 ; eight ; mir-lsp: dead-move=off
      - %2:sreg_32 = S_MOV_B32 9 ; mir-lsp: llvm=22 disable=all stage=unfinished
      + ; eight
      + ; mir-lsp: llvm=22 stage=unfinished
        S_ENDPGM 0`));
});

describe('a directive on a line of its own', () => {
  it('stays with its statement when a pass inserts before that', () =>
    checkPass(MERGE, {
      before: body(globalStore('%0', 0), '; a note', '; mir-lsp: disable=multi-mmo', globalStore('%5', 4)),
      after: body(`
        ; a note
        %6:vreg_64 = REG_SEQUENCE %0, %subreg.sub0, %5, %subreg.sub1
        ; mir-lsp: disable=multi-mmo
        GLOBAL_STORE_DWORDX2 %1, killed %6, 0, 0, ${EXEC} :: (store (s64), align 4)`),
    }));
});

describe('the module flag for bounds of typed buffers', () => {
  const file = (mode: number) => `
    --- |
      define void @f() { ret void }
      !llvm.module.flags = !{!0}
      !0 = !{i32 7, !"amdgpu.tbuffer.oob.mode", i32 ${mode}}
    ...
    ---
    name: f
    body: |
      bb.0:
        %2:sgpr_128 = IMPLICIT_DEF
        ${typedLoad(6, 0, 116).replace(/TB\w+/, mode === 2 ? '‸$&' : '«$&»')}
        ${typedLoad(7, 4, 116)}
    ...`;
  it('keeps them apart if strict', () => void checkBlocked('strict-bounds', file(2)));
  it('lets them merge if relaxed', () => void checkRule('missed-merge', file(1)));
});

describe('a word that sed replaces', () => {
  const file = (constant: number) => `
    # RUN: sed 's/777/8/' %s | llc -x mir -mtriple=amdgcn -mcpu=gfx900 -run-pass=none
    ---
    name: f
    body: |
      bb.0:
        %0:sreg_32 = S_MOV_B32 ${constant} ; not 777
        %1:sreg_32 = S_BREV_B32 %0
    ...`;
  const fold = (constant: number) => {
    const { snapshot } = load(file(constant));
    return finish(runPass(snapshot, passNamed('si-fold-operands')!, snapshot.functions()));
  };

  it('keeps the passes and their hints from its function', () => {
    const refusals = ["a RUN line's sed replaces `777` on line 6, so llc reads another function"];
    assert.deepEqual(fold(777), { edits: [], refusals, failed: false });
    checkRule('missed-fold', file(777));
  });

  it('does not count in a comment', () => assert.notDeepEqual(fold(5).edits, []));
});
