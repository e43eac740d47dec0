import assert from 'node:assert/strict';
import { hazardRecognizer } from '../../../../server/passes/hazards/index';
import { matrixFacts } from '../../../../server/target/amdgpu/matrix';
import { bundledTarget } from '../../../../server/target/load';
import { loadFunction } from '../../../support/fixture';
import {
  BUFFER_LOAD,
  depctr,
  E,
  EXPORT,
  MASK_READ,
  mfma,
  MFMA_16_PASSES,
  move,
  READ_LANE,
  tuple,
} from '../../analysis/hazards/cases';
import { checkPadding, explanationsOf } from '../../analysis/hazards/support';

const WAVE64 = 'gfx1100 +wavefrontsize64';

describe('post-RA-hazard-rec', () => {
  it('counts nops in full, and nothing for meta instructions and inline asm', () => {
    checkPadding(
      'gfx900',
      READ_LANE,
      'S_NOP 1 ; stays',
      'KILL $vgpr9',
      'INLINEASM &"", 1',
      '; stays',
      '+S_NOP 2',
      BUFFER_LOAD,
    );
  });

  it('pads inside a bundle with shorter nops', () => {
    checkPadding(
      'gfx90a',
      'BUNDLE {',
      `  ${MFMA_16_PASSES}`,
      '+  S_NOP 7',
      '+  S_NOP 7',
      '+  S_NOP 2',
      `  ${move('$vgpr0')}`,
      '}',
    );
  });

  it('takes a call for a write of all that it does not preserve', () => {
    checkPadding(
      'gfx900',
      '$sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, 0, csr_amdgpu',
      '+S_NOP 0',
      'S_TTRACEDATA implicit $m0',
    );
  });

  it('breaks no clause without XNACK', () => {
    checkPadding(
      'gfx900 -xnack',
      '$sgpr0 = S_LOAD_DWORD_IMM $sgpr2_sgpr3, 0, 0',
      '$sgpr2 = S_LOAD_DWORD_IMM $sgpr4_sgpr5, 0, 0',
    );
  });

  it('does not take the implicit def of a tuple for a write of each AGPR', () => {
    const write = (agpr: string) => `${agpr} = V_ACCVGPR_WRITE_B32_e64 0, ${E}`;
    checkPadding('gfx908', `${write('$agpr0')}, implicit-def $agpr0_agpr1`, write('$agpr1'));
  });

  it('on gfx908 pads for the longest MFMA that it has passed, as llc does', () => {
    const long = `${tuple('a', 16, 16)} = V_MFMA_F32_32X32X2F32_e64 $vgpr20, $vgpr21, 0, 0, 0, 0, implicit $mode, ${E}`;
    checkPadding(
      'gfx908',
      mfma(tuple('a', 0, 4)),
      long,
      '+S_NOP 15',
      '+S_NOP 0',
      `$vgpr0 = V_ACCVGPR_READ_B32_e64 $agpr0, ${E}`,
    );
  });

  it('merges the waits for several masks', () => {
    checkPadding(
      WAVE64,
      MASK_READ,
      '$sgpr2 = S_MOV_B32 0',
      `$sgpr3 = V_READFIRSTLANE_B32 $vgpr0, ${E}`,
      `+${depctr(61854)}`,
    );
  });

  it('moves the offsets of globals past a wait after S_GETPC_B64', () => {
    const add = (offset: number) =>
      `  $sgpr2 = S_ADD_U32 $sgpr2, target-flags(amdgpu-rel32-lo) @f + ${offset}, implicit-def $scc`;
    checkPadding(
      WAVE64,
      MASK_READ,
      'BUNDLE {',
      '  $sgpr2_sgpr3 = S_GETPC_B64',
      `+  ${depctr(65438)}`,
      `-${add(4)}`,
      `+${add(8)}`,
      '}',
    );
  });

  it('puts a wait for the last member after the bundle', () => {
    checkPadding(
      WAVE64,
      'BUNDLE {',
      `  ${MASK_READ}`,
      '  $sgpr2 = S_MOV_B32 0',
      '}',
      `+${depctr(65438)}`,
      'S_ENDPGM 0',
    );
  });

  it('raises priorities around exports', () => {
    const sequence = ['+S_SETPRIO 0', '+S_WAITCNT_EXPCNT $sgpr_null, 0', '+S_NOP 0', '+S_NOP 0', '+S_SETPRIO 2'];
    checkPadding('gfx1150', '+S_SETPRIO 2', EXPORT, EXPORT, ...sequence, '-S_SETPRIO 1', '+S_SETPRIO 3');
    for (const text of explanationsOf('gfx1150', [EXPORT, ...sequence])) assert.match(text, /`export-priority`/);
  });

  it('swaps a shift amount aside where the result is also the value', () => {
    const shift = (amount: string) => `$vgpr2_vgpr3 = V_LSHLREV_B64_e64 ${amount}, $vgpr2_vgpr3, ${E}`;
    const before = ['+S_WAITCNT 0', `+$vgpr0, $vgpr7 = V_SWAP_B32 undef $vgpr7, undef $vgpr0, ${E}`];
    const after = `+$vgpr7, $vgpr0 = V_SWAP_B32 $vgpr0, $vgpr7, ${E}`;
    checkPadding('gfx90a', ...before, `-${shift('$vgpr7')}`, `+${shift('undef $vgpr0')}`, after);
    for (const text of explanationsOf('gfx90a', [...before, shift('undef $vgpr0'), after]))
      assert.match(text, /`shift64-high-register`/);
    checkPadding('gfx90a', move('$vgpr8'), shift('$vgpr7'));
  });
});

describe('the pass counts of matrix instructions', () => {
  const factsOf = (release: number, cpu: string, name: string) => {
    const target = bundledTarget('amdgpu', release)!;
    return matrixFacts(target.subtarget('amdgcn', cpu, ''), target.canonicalOpcode(name)!);
  };

  it('depend on the processor and the formats', () => {
    const passes = (name: string) => ['gfx90a', 'gfx942', 'gfx950'].map((cpu) => factsOf(22, cpu, name)!.passes);
    assert.deepEqual(passes('V_MFMA_F32_32X32X8F16_e64'), [16, 8, 8]);
    assert.deepEqual(passes('V_MFMA_F64_16X16X4F64_e64'), [8, 8, 16]);
    assert.deepEqual(factsOf(22, 'gfx950', 'V_MFMA_F32_16X16X128_F8F6F4_f8_f8_e64'), {
      pipeline: 'xdl',
      passes: 8,
      narrowPasses: 4,
    });
    assert.equal(factsOf(22, 'gfx1250', 'V_WMMA_I32_16X16X64_IU8_w32_twoaddr')!.passes, 16);
  });

  it('come from the newest table where a table has none', () => {
    assert.equal(bundledTarget('amdgpu', 11)!.opcode('V_MFMA_F32_16X16X1F32')!.matrixFacts('gfx908'), undefined);
    assert.equal(factsOf(11, 'gfx908', 'V_MFMA_F32_16X16X1F32_e64')!.passes, 8);
    assert.equal(factsOf(18, 'gfx940', 'V_MFMA_F32_32X32X8F16_e64')!.passes, 8);
  });

  it('are missed by the pass, which then declines', () => {
    const { fn } = loadFunction(mfma(tuple('a', 0, 4)), { cpu: 'gfx908' });
    assert.equal(hazardRecognizer.declines!(fn), undefined);
    const [instruction] = fn.instructions;
    const ofFork = {
      ...instruction!.opcode,
      name: 'V_MFMA_NEW',
      canonical: 'V_MFMA_NEW',
      matrixFacts: () => undefined,
    };
    instruction!.opcode = ofFork;
    fn.analyses.clear();
    assert.match(hazardRecognizer.declines!(fn)!, /how many passes V_MFMA_NEW takes/);
  });
});
