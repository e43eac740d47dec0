import assert from 'node:assert/strict';
import { WorkingCopy } from '../../../../server/ir/edit/working-copy';
import { printInstruction } from '../../../../server/ir/print';
import { commuteSources, findCommuteBlocker } from '../../../../server/passes/common/commute';
import { loadFunction } from '../../../support/fixture';

function commuted(line: string, cpu = 'gfx900') {
  const { fn } = loadFunction(`${line}, implicit $exec`, { cpu });
  const instruction = fn.instructions[0]!;
  const blocker = findCommuteBlocker(fn.subtarget, instruction);
  assert.equal(commuteSources(new WorkingCopy(fn), instruction), blocker === undefined);
  return blocker ?? printInstruction(instruction).replace(', implicit $exec', '');
}

describe('commuting', () => {
  it('moves flags and modifiers with the sources, and reverses the opcode', () => {
    assert.equal(
      commuted('$vgpr0 = V_SUB_F32_e64 1, killed $vgpr1, 2, $sgpr2, 0, 0'),
      '$vgpr0 = V_SUBREV_F32_e64 2, $sgpr2, 1, killed $vgpr1, 0, 0',
    );
  });

  it('leaves the choice of the half of the result in src0_modifiers', () => {
    assert.equal(
      commuted('$vgpr0 = V_MAD_U16_gfx9_e64 12, $vgpr1, 0, $vgpr2, 0, $vgpr3, 0, 0'),
      '$vgpr0 = V_MAD_U16_gfx9_e64 8, $vgpr2, 4, $vgpr1, 0, $vgpr3, 0, 0',
    );
  });

  it('says why it cannot', () => {
    assert.equal(commuted('$vgpr0 = V_BFE_U32_e64 $vgpr1, $vgpr2, $vgpr3'), 'not-commutable');
    assert.equal(commuted('$vgpr0 = V_LSHLREV_B32_e32 $vgpr1, $vgpr2'), 'no-reversed-opcode');
    assert.equal(
      commuted('$vgpr0 = V_LSHLREV_B32_e32 $vgpr1, $vgpr2', 'tahiti'),
      '$vgpr0 = V_LSHL_B32_e32 $vgpr2, $vgpr1',
    );
    assert.equal(commuted('$vgpr0 = V_OR_B32_e64 1000, $vgpr2', 'gfx1010'), 'literal-in-src0');
    assert.equal(commuted('$vgpr0 = V_OR_B32_e32 $sgpr1, $vgpr2'), 'source-misfits');
    assert.equal(commuted('$vgpr0 = V_OR_B32_e32 1, $vgpr2'), 'literal-in-src0');
  });

  it('puts both uses at the end of their lists', () => {
    const { fn } = loadFunction(
      '%2:vgpr_32 = V_OR_B32_e32 %0:vgpr_32, %1:vgpr_32, implicit $exec\nS_NOP 0, implicit %0',
    );
    commuteSources(new WorkingCopy(fn), fn.instructions[0]!);
    const uses = fn.register('0')!.uses.toArray();
    assert.deepEqual(
      uses.map((use) => use.parent.id),
      [1, 0],
    );
  });
});
