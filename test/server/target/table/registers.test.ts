import assert from 'node:assert/strict';
import { unknownRegister, unknownSubRegIndex } from '../../../../server/target/stand-ins';
import { amdgpu, inReleases, names } from './releases';

describe('registers', () => {
  inReleases('have sizes, files and numbers', (target) => {
    const facts = (name) => ['bits', 'file', 'hardwareIndex'].map((fact) => target.register(name)[fact]).join(' ');
    assert.equal(facts('vgpr5_vgpr6'), '64 vgpr 5');
    assert.equal(facts('sgpr8_sgpr9_sgpr10_sgpr11'), '128 sgpr 8');
    assert.equal(facts('vcc'), '64 sgpr 106');
    assert.equal(target.register('scc').file, 'other');
    assert.equal(target.register('sgpr1_sgpr2'), undefined);
    assert.equal(target.register('noreg'), target.noRegister);
    assert.match(target.register('vgpr200').minimalClass.name, /^vgpr_32/);
    assert.deepEqual([target.register('scc').hasAliases, target.register('vcc_lo').hasAliases], [false, true]);
    assert.deepEqual(
      [target.register('scc').inAllocatableClass, target.register('sgpr0').inAllocatableClass],
      [false, true],
    );
  });

  inReleases('have 32 bits for each member, whatever narrower class holds them', (target) => {
    for (const name of target.registerNames().filter((one) => /^(m0|(_?[sva]gpr\d{1,2})+)$/.test(one)))
      assert.equal(target.register(name).bits, 32 * name.split('_').length, name);
  });

  inReleases('have parts', (target) => {
    const [quad, low, middle, next] = ['vgpr0_vgpr1_vgpr2_vgpr3', 'vgpr0_vgpr1', 'vgpr1_vgpr2', 'vgpr3_vgpr4'].map(
      (name) => target.register(name),
    );
    assert.equal(quad.subRegister(target.subRegIndex('sub1_sub2')), middle);
    assert.equal(low.subRegister(target.subRegIndex('sub2')), undefined);
    assert.equal(names(target.register('exec').subRegisters.filter(({ bits }) => bits === 32)), 'exec_lo exec_hi');
    assert.deepEqual(
      [low, middle, next, quad].map((other) => quad.contains(other)),
      [true, true, false, true],
    );
    assert.deepEqual(
      [middle, next, quad, target.noRegister].map((other) => low.overlaps(other)),
      [true, false, true, false],
    );
  });

  it('are all found by name', () => {
    const target = amdgpu(11);
    for (const name of target.registerNames()) assert.equal(target.register(name)?.name, name);
  });

  it('have nothing to do with stand-ins', () => {
    const target = amdgpu(22);
    const unknown = unknownRegister('vgpr9999');
    assert.equal(target.registerClass('vgpr_32')!.contains(unknown), false);
    assert.equal(target.register('vgpr0')!.overlaps(unknown), false);
    assert.equal(target.register('vcc')!.subRegister(unknownSubRegIndex('sub')), undefined);
    assert.equal(target.registerClass('vreg_64')!.subclassWithSubReg(unknownSubRegIndex('sub')), undefined);
  });

  inReleases('survive a call by its mask', (target, release) => {
    const mask = target.registerMask(release >= 15 ? 'csr_amdgpu' : 'csr_amdgpu_highregs');
    assert.deepEqual(
      ['vgpr0', 'vgpr40'].map((name) => mask.preserves(target.register(name))),
      [false, true],
    );
    assert.equal(target.registerMask('csr_none'), undefined);
  });
});

describe('sub-register indices', () => {
  inReleases('are found by place', (target) => {
    const index = (name) => target.subRegIndex(name);
    for (const one of target.subRegIndices()) assert.equal(target.subRegIndexAt(one.offset, one.bits), one);
    assert.deepEqual([index('sub2_sub3').offset, index('sub2_sub3').bits], [64, 64]);
    assert.equal(index('sub0_sub1').laneMask, index('sub0').laneMask | index('sub1').laneMask);
  });
});

describe('register classes', () => {
  inReleases('have members and subclasses', (target) => {
    const named = (name) => target.registerClass(name);
    assert.deepEqual(
      ['sreg_64', 'vreg_1', 'vs_32', 'scc_class'].map((name) => named(name).file),
      ['sgpr', 'vgpr', 'vs', 'other'],
    );
    assert.deepEqual(
      [named('vreg_96').bits, named('vreg_96').allocatable, named('vs_32').allocatable],
      [96, true, false],
    );
    assert.equal(names(named('sgpr_64').members().slice(0, 2)), 'sgpr0_sgpr1 sgpr2_sgpr3');
    assert.equal(named('sgpr_64').memberCount, named('sgpr_64').members().length);
    assert.deepEqual(
      ['sreg_32', 'sreg_32_xm0'].map((name) => named(name).contains(target.register('m0'))),
      [true, false],
    );
    assert.ok(named('sreg_32').hasSubclass(named('sgpr_32')) && !named('sgpr_32').hasSubclass(named('sreg_32')));
    assert.equal(named('vs_32').commonSubclass(named('sreg_32_xm0')), named('sreg_32_xm0'));
    assert.equal(named('vgpr_32').commonSubclass(named('sreg_32')), undefined);
  });

  inReleases('have parts', (target) => {
    const named = (name) => target.registerClass(name);
    const index = (name) => target.subRegIndex(name);
    assert.equal(named('vreg_64').subclassWithSubReg(index('sub1')), named('vreg_64'));
    assert.equal(named('sgpr_128').subclassWithSubReg(index('sub1_sub2')), undefined);
    assert.equal(named('vreg_64').subRegClass(index('sub1')), named('vgpr_32'));
    assert.equal(named('sgpr_128').subRegClass(index('sub2_sub3')), named('sgpr_64'));
    assert.equal(named('sreg_64').subclassWithPartIn(index('sub0'), named('sgpr_32')), named('sgpr_64'));
    assert.equal(named('vreg_128').subclassWithPartIn(index('sub0_sub1'), named('vs_64')), named('vreg_128'));
    assert.equal(named('vreg_128').subclassWithPartIn(index('sub0'), named('sreg_32')), undefined);
  });

  it('are numbered as in the flag words of inline assembly', () => {
    const flagWords = { 11: 1835017, 16: 1769481, 18: 2228233, 22: 1245193 };
    for (const [release, word] of Object.entries(flagWords))
      assert.equal(amdgpu(Number(release)).registerClass('vgpr_32')!.id, (word >> 16) - 1);
  });
});
