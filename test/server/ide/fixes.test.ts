import assert from 'node:assert/strict';
import { quickFixes } from '../../../server/ide/actions';
import { safeEdits } from '../../../server/ide/fixes';
import { finish } from '../../../server/ir/steps';
import { applyEdits } from '../../../server/syntax/span';
import { checkFix, errorsOf } from '../../support/checks';
import { EXEC, load } from '../../support/fixture';

/** The titles at the cursor; a preferred one ends in `!`, a disabled one is in brackets. */
function offered(fixture: string, options = {}) {
  const { snapshot, cursor } = load(fixture, options);
  return finish(quickFixes(snapshot, { start: cursor, end: cursor }))
    .filter(({ finding, title }) => finding !== undefined && !title.includes('trunk'))
    .map(({ title, preferred, disabled }) => (disabled ? `[${title}]` : title + (preferred ? '!' : '')));
}

const VALUES = '%0:vgpr_32 = IMPLICIT_DEF\n%1:vreg_64 = IMPLICIT_DEF\n%2:sgpr_64 = IMPLICIT_DEF\n';
const FLOAT = `implicit $mode, ${EXEC}`;

describe('the fixes that are offered', () => {
  const cases = [
    [`%3:vgpr_32 = ‸V_MOV_B32 7, ${EXEC}`, ['Change to `V_MOV_B32_e32`', 'Change to `V_MOV_B32_e64`']],
    [`%3:vgpr_32 = ‸V_ADD_U32 %0, %0, 0, ${EXEC}`, ['Change to `V_ADD_U32_e64`!']],
    ['%3:vgpr_32 = ‸V_ADD_U32 %0, %0', ['Change to `V_ADD_U32_e32`, and add `implicit $exec`!']],
    [`%3:vgpr_32 = ‸V_ADD_I32_e32 %0, %0, implicit-def $vcc, ${EXEC}`, ['Change to `V_ADD_CO_U32_e32`!']],
    ['%3:sreg_32_xm0_xexec = ‸S_LOAD_DWORD %2, 0, 0', ['Change to `S_LOAD_DWORD_IMM`!']],
    [`%3:vgpr_32 = ‸V_NADN_B32_e32 %0, %0, ${EXEC}`, []],
    [`%3:vgpr_32 = ‸V_ADN_B32_e32 %0, %0, ${EXEC}`, ['Change to `V_AND_B32_e32`!']],
    [`%3:vgpr_32 = ‸V_NAND_B32_e32 %0, %0, ${EXEC}`, []],
    [`%3:vgpr_32 = ‸V_ADD_NC_U32_e32 %0, %0, ${EXEC}`, ['Change to `V_ADD_U32_e32`!']],
    [`%3:vgpr_32 = ‸V_MAX_NUM_F32_e64 0, %0, 0, %0, 0, 0, ${FLOAT}`, ['Change to `V_MAX_F32_e64`!']],
    [`%3:vgpr_32 = ‸V_ADD_CO_CI_U32_e32 %0, %0, implicit-def $vcc, implicit $vcc, ${EXEC}`, []],
    [`%3:vgpr_32 = ‸V_MUL_HI_F32_e32 %0, %0, ${FLOAT}`, []],
    [`%3:vgpr_32 = ‸V_MU__F32_e32 %0, %0, ${FLOAT}`, ['Change to `V_MUL_F32_e32`!']],
    [`%3:vgpr_32 = ‸V_MUL_U32 %0, %0, ${EXEC}`, ['Change to `V_MUL_U32_U24_e32`']],
    [`%3:vgpr_32 = ‸V_RSQRT_F32_e32 %0, ${FLOAT}`, ['Change to `V_SQRT_F32_e32`']],
    [`%3:vgpr_32 = ‸V_SQRTT_F32_e32 %0, ${FLOAT}`, ['Change to `V_SQRT_F32_e32`!']],
    [`%3:vgpr_32 = ‸V_MUL_U32_e32 %0, %0, ${EXEC}`, []],
    [`%3:vgpr_32 = ‸V_DIV_F32_e32 %0, %0, ${FLOAT}`, []],
    [`%3:vgpr_32 = ‸V_POW_F32_e32 %0, ${FLOAT}`, []],
    ['%3:sreg_32 = ‸S_AND_U32 1, 2, implicit-def $scc', ['Change to `S_AND_B32`']],
    ['%3:vgpr_32 = ‸V_MOV_B32_e32 0, implicit %exec', []],
    [`%3:vgpr_32 = ‸nofpexept V_ADD_F32_e32 %0, %0, ${FLOAT}`, ['Change to `nofpexcept`!']],
    [`%3:vgpr_32 = nofpexept V_ADD_F32_e32 ‸%0, %0, ${FLOAT}`, []],
    ['%3:vgpr_32 = V_MOV_B32_e32 0, ‸implict $exec', ['Change to `implicit`!']],
    ['‸undf %3.sub0:vreg_64 = COPY %0', ['Change to `undef`!']],
    [`%3:vgpr_32 = GLOBAL_LOAD_DWORD %1, 0, 0, ${EXEC} :: (‸laod (s32))`, ['Change to `load`!']],
    ['%3:vgpr_32 = V_MOV_B32_e32 0, implicit ‸$exe c', ['Change to `$exec`']],
    ['%3:‸vgpr_64 = COPY %1', ['Change to `vreg_64`!']],
    ['‸$v0 = COPY %0', ['Change to `$vgpr0`!']],
    ['%3:sreg_64 = COPY ‸$flat_scratch', ['Change to `$flat_scr`!']],
    ['%3:sreg_64 = S_MOV_B64 ‸$shared_base', ['Change to `$src_shared_base`!']],
    ['‸$s4_5 = COPY %2', ['Change to `$sgpr4_sgpr5`!']],
    [`%3:vgpr_32 = ‸V_ADD_F32_e64 %0, 0, %0, 0, 0, ${FLOAT}`, ['Add 0 for `src0_modifiers`']],
    [`%3:vgpr_32 = ‸V_ADD_F32_e64 0, %0, 0, %0, 1, ${FLOAT}`, ['Add 0 for `omod`', 'Add 0 for `clamp`']],
    [`%3:vgpr_32 = V_ADD_U32_e32 %0, %0, ‸0, ${EXEC}`, ['Remove the operand `0`', 'Change to `V_ADD_U32_e64`']],
    ['%3:sreg_32 = S_MOV_B32 1, ‸1', ['Remove the operand `1`!']],
    ['%3:sreg_32 = S_MOV_B32 1, ‸2', ['Remove the operand `2` after `src0`', 'Remove the operand `1` at the start']],
    [`%3:vgpr_32 = GLOBAL_LOAD_DWORD %1, 1, 1, ‸0, ${EXEC}`, ['Upgrade this line from LLVM 8']],
    // LLVM 11's `glc`, `slc` and `dlc`.
    [`%3:vgpr_32 = GLOBAL_LOAD_DWORD %1, 16, 0, ‸1, 0, ${EXEC}`, ['Upgrade this line from LLVM 9 to 12!']],
    [
      '%3:vgpr_32 = ‸V_MOV_B32_e32 0, implicit-def $exec',
      ['Change `implicit-def $exec` to `implicit $exec`', 'Add `implicit $exec`'],
    ],
    ['%3:sreg_32 = ‸S_CSELECT_B32 1, 2', ['[Add `implicit $scc`]']],
    ['%3:vgpr_32 = COPY ‸%9:vgpr_32', ['Mark `%9` as `undef`']],
    ['%3:sreg_32 = S_ADD_U32 ‸0x10, 0x20, implicit-def $scc', ['Write 16, and write 32!']],
  ];
  for (const [line, titles] of cases) it(line, () => assert.deepEqual(offered(VALUES + line), titles));

  it('suit the processor', () => {
    const line = `%0:‸vgpr_64 = IMPLICIT_DEF\n%1:vgpr_32 = GLOBAL_LOAD_DWORD %0, 0, 0, ${EXEC}`;
    assert.deepEqual(offered(line, { cpu: 'gfx90a' }), ['Change to `vreg_64_align2`!']);
  });

  it('know the null register by its name in assembly', () =>
    assert.deepEqual(offered('$sgpr0 = S_MOV_B32 ‸$null', { cpu: 'gfx1030' }), ['Change to `$sgpr_null`!']));

  it("put a comma after an operand's comment", () =>
    checkFix(/comma/, { before: 'INLINEASM &"", 1 /* a */ ‸13, 0', after: 'INLINEASM &"", 1 /* a */, 13, 0' }));

  it('mark an operand as implicit where it stands', () =>
    checkFix(/implicit/, {
      before: '%0:vgpr_32 = V_RCP_F32_e32 0, implicit $mode, ‸$exec',
      after: `%0:vgpr_32 = V_RCP_F32_e32 0, ${FLOAT}`,
    }));

  it('complete a key that is cut short', () => {
    const header = 'stack: [ { id: 0, size: 4, ‸align: 4 } ]';
    assert.deepEqual(offered('S_NOP 0', { header }), ['Change to `alignment`!']);
  });

  it('do not rename what trunk may have', () => {
    assert.deepEqual(offered('$sgpr0 = ‸S_MOVE_B32 0', { llvm: 'trunk' }), []);
  });

  it('name trunk only for what may be new', () => {
    const namesTrunk = (line: string) => {
      const { snapshot, cursor } = load(line, { options: { llvm: undefined } });
      return finish(quickFixes(snapshot, { start: cursor, end: cursor })).some(({ title }) => title.includes('trunk'));
    };
    const lines = ['‸S_BRAND_NEW 0', '‸$s0 = S_MOV_B32 0', `$vgpr0 = ‸V_MOV_B32 0, ${EXEC}`];
    assert.deepEqual(lines.map(namesTrunk), [true, false, false]);
  });

  it("put back the comma of a block's list", () => {
    const block = (successors: string, liveIns: string) =>
      `bb.0:\n  successors: ${successors}\n  liveins: ${liveIns}\n  S_CBRANCH_SCC0 %bb.2, implicit undef $scc\nbb.1:\nbb.2:`;
    const after = block('%bb.1, %bb.2', '$vgpr0, $vgpr1');
    checkFix(/comma/, { before: block('%bb.1 ‸%bb.2', '$vgpr0, $vgpr1'), after });
    checkFix(/comma/, { before: block('%bb.1, %bb.2', '$vgpr0 ‸$vgpr1'), after });
  });

  it('do not prefer a register with another number', () => {
    assert.ok(offered('‸$sgpr1_sgpr2 = S_MOV_B64 0').every((title) => /`\$sgpr\d_sgpr\d`$/.test(title)));
  });

  it('leave out of fix-all what would leave an error', () => {
    const { text, snapshot } = load('%0:sreg_32 = S_CSELECT_B32 1, 2\n%1:vgpr_32 = V_MOV_B32_e32 0');
    assert.equal(applyEdits(text, finish(safeEdits(snapshot))), text.replace('e32 0', `e32 0, ${EXEC}`));
  });
});

describe('a deleted label', () => {
  const whole = `
    bb.0:
      successors: %bb.1
      S_BRANCH %bb.1

    bb.1:
      successors: %bb.1, %bb.2
      %0:sreg_32 = PHI undef %0, %bb.0, %0, %bb.1
      S_CBRANCH_SCC0 %bb.1, implicit undef $scc

    bb.2:
      S_ENDPGM 0`;
  const without = whole.replace('    bb.1:\n', '');

  it('gives three errors, whose one fix puts it back', () => {
    const { snapshot } = load(without);
    const errors = errorsOf(snapshot);
    assert.equal(errors.length, 3);
    for (const error of errors) {
      const fixes = finish(quickFixes(snapshot, error)).filter(({ edits }) => edits !== undefined);
      assert.deepEqual(
        fixes.map(({ edits, preferred }) => [applyEdits(snapshot.text, edits), preferred]),
        [[load(whole).text, true]],
      );
    }
  });

  it('is not assumed where a branch only has the wrong number', () => {
    checkFix(/./, { before: whole.replace('S_BRANCH %bb.1', 'S_BRANCH ‸%bb.7'), after: whole });
  });
});
