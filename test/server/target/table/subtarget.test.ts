import assert from 'node:assert/strict';
import { amdgpu, inReleases } from './releases';

const on = (target, cpu, features = '') => target.subtarget('amdgcn--', cpu, features);
const slotClass = (subtarget, name, position) =>
  subtarget.slotClass(subtarget.target.canonicalOpcode(name).slots[position])?.name;
const supports = (subtarget, name) => subtarget.supports(subtarget.target.canonicalOpcode(name));

describe('subtargets', () => {
  inReleases('have the generation of their processor, or of the triple', (target) => {
    assert.deepEqual(
      ['tahiti', 'hawaii', 'fiji', 'gfx906', '', 'gfx1'].map((cpu) => on(target, cpu).generation),
      [6, 7, 8, 9, 6, 6],
    );
    assert.equal(target.subtarget('amdgcn-amd-amdhsa', '', '').generation, 7);
    assert.equal(on(target, 'fiji'), on(target, 'fiji'));
  });

  inReleases("have llc's default features under the names of LLVM 22", (target) => {
    const gfx900 = on(target, 'gfx900');
    for (const feature of [
      'load-store-opt',
      'gfx9',
      'gfx8-insts',
      'mad-mac-f32-insts',
      'xnack-support',
      'wavefrontsize64',
    ])
      assert.ok(gfx900.has(feature), feature);
    for (const feature of ['vop3-literal', 'xnack', 'real-true16', 'dot2-insts'])
      assert.ok(!gfx900.has(feature), feature);
    assert.ok(on(target, 'gfx906').has('dot2-insts'));
    assert.ok(!on(target, 'gfx700').has('flat-for-global'));
    assert.ok(target.subtarget('amdgcn-amd-amdhsa', 'gfx700', '').has('flat-for-global'));
  });

  inReleases('apply flags in order', (target, release) => {
    assert.ok(!on(target, 'gfx900', '+xnack,-load-store-opt,+no-such-feature').has('load-store-opt'));
    assert.ok(on(target, 'gfx900', '-xnack,+xnack').has('xnack'));
    assert.ok(on(target, 'gfx906', release <= 11 ? '+sram-ecc' : '+sramecc').has('sramecc'));
  });

  it('turn on what a feature implies, and turn off what implies it', () => {
    assert.ok(on(amdgpu(22), '', '+gfx9').has('flat-global-insts'));
    assert.ok(!on(amdgpu(22), 'gfx900', '-flat-global-insts').has('gfx9'));
  });

  it('use real 16-bit registers on gfx11 from LLVM 21', () => {
    assert.deepEqual(
      [16, 20, 21, 22].map((release) => on(amdgpu(release), 'gfx1100').has('real-true16')),
      [false, false, true, true],
    );
  });

  it("are labelled with only what differs from the processor's defaults", () => {
    const label = (cpu: string, features: string) => on(amdgpu(22), cpu, features).label;
    assert.equal(label('gfx900', '+16-bit-insts,+dpp,+s-memrealtime,+wavefrontsize64,+from-a-fork'), 'gfx900');
    assert.equal(label('gfx1100', '+dpp,-wavefrontsize32,+wavefrontsize64'), 'gfx1100 +wavefrontsize64');
    assert.equal(label('gfx900', '+dpp,+xnack,-xnack,-load-store-opt'), 'gfx900 -xnack,-load-store-opt');
    assert.equal(
      label('gfx900', '+dot1-insts,+dot2-insts,+dot3-insts,+dot4-insts,+dot5-insts,+dot6-insts'),
      'gfx900 +dot1-insts,+dot2-insts,+dot3-insts,+dot4-insts and 2 more',
    );
  });

  it('are labelled for messages', () => {
    assert.equal(on(amdgpu(22), 'gfx1030', '+wavefrontsize64').label, 'gfx1030 +wavefrontsize64');
    assert.equal(on(amdgpu(22), '').label, 'the default processor');
  });

  inReleases(
    'size lane masks by the wave',
    (target) => {
      const [wave32, wave64] = [on(target, 'gfx1010'), on(target, 'gfx1010', '+wavefrontsize64')];
      assert.deepEqual([wave32.waveSize, wave64.waveSize, wave64.has('wavefrontsize32')], [32, 64, false]);
      assert.equal(slotClass(wave32, 'V_CNDMASK_B32_e64', 5), 'sreg_32_xm0_xexec');
      assert.equal(slotClass(wave64, 'V_CNDMASK_B32_e64', 5), 'sreg_64_xexec');
    },
    { from: 9 },
  );

  inReleases('take only VGPRs as memory data before gfx90a', (target) => {
    assert.equal(slotClass(on(target, 'gfx900'), 'GLOBAL_LOAD_DWORDX2', 0), 'vreg_64');
    assert.equal(slotClass(on(target, 'gfx900'), 'COPY', 0), undefined);
  });

  inReleases(
    'take AGPRs and aligned tuples on gfx90a',
    (target, release) => {
      assert.equal(slotClass(on(target, 'gfx90a'), 'GLOBAL_LOAD_DWORDX2', 0), release >= 15 ? 'av_64_align2' : 'av_64');
      assert.equal(slotClass(on(target, 'gfx90a'), 'DS_WRITE2_B32', 1), 'vgpr_32');
    },
    { from: 13 },
  );

  inReleases('know which opcodes they have', (target) => {
    assert.equal(supports(on(target, 'gfx900'), 'V_SWAP_B32'), true);
    assert.equal(supports(on(target, 'tahiti'), 'V_ADD_U16_e32'), false);
    assert.deepEqual(
      ['tahiti', 'fiji'].map((cpu) => supports(on(target, cpu), 'V_MOV_B32_sdwa')),
      [false, true],
    );
    assert.equal(supports(on(target, 'fiji'), 'IMAGE_LOAD_V1_V1'), true);
    // gfx900 and gfx906 share an encoding family, so only the assembler tells them apart.
    assert.ok(on(target, 'gfx900').hasEncoding(target.opcode('V_DOT2_F32_F16')));
    assert.deepEqual(
      ['gfx900', 'gfx906'].map((cpu) => supports(on(target, cpu), 'V_DOT2_F32_F16')),
      [false, true],
    );
    assert.ok(!on(target, 'tahiti').hasEncoding(target.opcode('V_ADD_U16_e32')));
  });

  inReleases('deny no opcode that they may have', (target) => {
    assert.equal(supports(on(target, 'gfx900'), 'SI_IF'), undefined);
    assert.equal(supports(on(target, 'gfx900', '+dot10-insts'), 'V_DOT2_F32_F16'), undefined);
    assert.equal(supports(on(target, ''), 'V_SWAP_B32'), undefined);
    assert.equal(supports(on(target, 'gfx1'), 'V_SWAP_B32'), undefined);
  });

  it('may have real 16-bit opcodes once a flag asks for them', () => {
    const subtarget = on(amdgpu(22), 'gfx1200', '+real-true16');
    assert.notEqual(supports(subtarget, 'V_SWAP_B16'), false);
    assert.equal(supports(subtarget, 'V_MAD_F32_e64'), false);
  });

  inReleases('always reserve only what no function may use', (target) => {
    const reserved = ['exec', 'm0', 'ttmp0', 'sgpr103', 'vcc', 'scc', 'sgpr0', 'sgpr32', 'vgpr255'].filter((name) =>
      on(target, 'gfx900').alwaysReserves(target.register(name)),
    );
    assert.deepEqual(reserved, ['exec', 'm0', 'ttmp0', 'sgpr103']);
  });
});
