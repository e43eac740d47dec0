import assert from 'node:assert/strict';
import { EXEC, loadFunction } from '../fixture';
import { execute, findBehaviourChange, Unsupported } from './index';

const load = (...lines: string[]) => loadFunction(lines.join('\n')).fn;
const observe = (...lines: string[]) => execute(load(...lines), 1).observed.map(({ values }) => values);

describe('the interpreter', () => {
  it('writes vector registers in active lanes only', () => {
    const lines = ['$exec = S_MOV_B64 5', `%0:vgpr_32 = V_MOV_B32_e32 7, ${EXEC}`, 'S_ENDPGM 0, implicit %0'];
    assert.deepEqual(observe(...lines), [[7, undefined, 7, undefined]]);
  });

  it('carries, and saturates under clamp', () => {
    const [low, high, clamped] = observe(
      `%0:vgpr_32, %1:sreg_64_xexec = V_ADD_CO_U32_e64 -1, 3, 0, ${EXEC}`,
      `%2:vgpr_32, %3:sreg_64_xexec = V_ADDC_U32_e64 4, 0, %1, 0, ${EXEC}`,
      `%4:vgpr_32 = V_SUB_U32_e64 1, 2, 1, ${EXEC}`,
      'S_ENDPGM 0, implicit %0, implicit %2, implicit %4',
    );
    assert.deepEqual([low![0], high![0], clamped![0]], [2, 5, 0]);
  });

  it('reads back what was stored, by another opcode and base', () => {
    const [pair] = observe(
      `%0:vgpr_32 = V_MOV_B32_e32 8, ${EXEC}`,
      `%1:vgpr_32 = V_MOV_B32_e32 264, ${EXEC}`,
      `DS_WRITE_B32_gfx9 %0, %0, 0, 0, ${EXEC}`,
      `DS_WRITE_B32_gfx9 %1, %1, 0, 0, ${EXEC}`,
      `%2:vreg_64 = DS_READ2ST64_B32_gfx9 %0, 1, 0, 0, ${EXEC}`,
      'S_ENDPGM 0, implicit %2',
    );
    assert.deepEqual(pair, [264, 264, 264, 264, 8, 8, 8, 8]);
  });

  it('notices a load that moves above a store, and a store that is lost', () => {
    const store = `GLOBAL_STORE_DWORD $vgpr0_vgpr1, $vgpr2, 4, 0, ${EXEC}`;
    const read = `$vgpr4_vgpr5 = GLOBAL_LOAD_DWORDX2 $vgpr0_vgpr1, 0, 0, ${EXEC}`;
    const end = 'S_ENDPGM 0, implicit $vgpr5';
    assert.match(findBehaviourChange(load(store, read, end), load(read, store, end))!, /operand 1 of S_ENDPGM/);
    assert.match(findBehaviourChange(load(read, store, end), load(read, end))!, /the byte at/);
  });

  it('notices a swap across a change of $exec', () => {
    const [save, narrow, end] = ['$vgpr2 = COPY $vgpr0', '$exec = S_MOV_B64 1', 'S_ENDPGM 0, implicit $vgpr1'];
    const swap = `$vgpr0, $vgpr1 = V_SWAP_B32 $vgpr1, $vgpr0, ${EXEC}`;
    const [overwrite, restore] = ['$vgpr0 = COPY $vgpr1', '$vgpr1 = COPY $vgpr2'];
    assert.equal(findBehaviourChange(load(save, overwrite, restore, end), load(save, swap, end)), undefined);
    assert.ok(findBehaviourChange(load(save, overwrite, narrow, restore, end), load(save, swap, narrow, end)));
  });

  it('lets a rewrite define what was undefined, but not the reverse', () => {
    const [none, zero] = ['IMPLICIT_DEF', 'S_MOV_B32 0'].map((def) =>
      load(`%0:sreg_32 = ${def}`, 'S_ENDPGM 0, implicit %0'),
    );
    assert.equal(findBehaviourChange(none!, zero!), undefined);
    assert.ok(findBehaviourChange(zero!, none!));
  });

  it('refuses an opcode that it does not know', () => {
    assert.throws(() => observe(`$vgpr0 = V_BFE_U32_e64 1, 2, 3, ${EXEC}`), Unsupported);
  });
});
