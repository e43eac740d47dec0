import assert from 'node:assert/strict';
import { functionViewAt, pressureLenses } from '../../../server/ide/function-view';
import { finish } from '../../../server/ir/steps';
import { load } from '../../support/fixture';

/** A kernel that names these registers. */
function kernel({ uses = '$vgpr0', attributes = '', info = '', convention = 'amdgpu_kernel', body = '' }) {
  return `
    --- |
      define ${convention} void @f() ${attributes} { ret void }
    ---
    name: f
    machineFunctionInfo: { ${info} }
    body: |
      bb.0:
        ${body}
        S_NOP 0${uses
          .split(' ')
          .map((register) => `, implicit undef ${register}`)
          .join('')}
        S_ENDPGM 0`;
}

function lensOf(fixture, options = {}) {
  const { snapshot, text } = load(fixture, options);
  const lens = finish(pressureLenses(snapshot)).find(({ title }) => /\d waves?\b/.test(title));
  return lens && { title: lens.title, target: text.slice(lens.peak).split(/\s/)[0] };
}

const group = (size) => `"amdgpu-flat-work-group-size"="${size},${size}"`;

/** A processor and its features, a kernel, and its lens. llc 22 gives each of these figures. */
const LENSES = [
  ['gfx900', {}, '10 waves · the most on gfx900'],
  ['gfx900', { uses: '$vgpr63' }, '4 waves · limited by 64 VGPRs · for 5: 16 fewer VGPRs'],
  ['gfx900', { uses: '$vgpr127_vgpr128' }, '1 wave · limited by 129 VGPRs · for 2: 1 fewer VGPR'],
  ['gfx900', { uses: '$sgpr76' }, '9 waves · limited by 81 SGPRs · for 10: 1 fewer SGPR'],
  ['gfx900 -xnack', { uses: '$sgpr77 $vcc' }, '10 waves · the most on gfx900'],
  ['gfx600', { uses: '$sgpr80' }, '5 waves · limited by 81 SGPRs · for 6: 1 fewer SGPR'],
  ['gfx802', {}, '8 waves · the most on gfx802'],
  [
    'gfx803',
    { uses: '$sgpr89 $vgpr31' },
    '8 waves · limited by 32 VGPRs and 90 SGPRs · for 9: 4 fewer VGPRs and 2 fewer SGPRs',
  ],
  ['gfx908', { uses: '$vgpr9 $agpr63' }, '4 waves · limited by 64 AGPRs · for 5: 16 fewer AGPRs'],
  ['gfx90a', { uses: '$vgpr64 $agpr63' }, '3 waves · limited by 65 VGPRs with 64 AGPRs · for 4: 4 fewer of their 132'],
  ['gfx1030', { uses: '$vgpr64 $sgpr105' }, '12 waves · limited by 65 VGPRs · for 16: 1 fewer VGPR'],
  ['gfx1100', { uses: '$vgpr95' }, '16 waves · the most on gfx1100'],
  ['gfx1100 +wavefrontsize64', { uses: '$vgpr95' }, '8 waves · limited by 96 VGPRs · for 9: 12 fewer VGPRs'],
  ['gfx1250', { uses: '$vgpr511' }, '2 waves · limited by 512 VGPRs · for 3: 176 fewer VGPRs'],
  [
    'gfx900',
    { attributes: group(256), info: 'ldsSize: 16384' },
    '4 waves · limited by 16384 bytes of LDS · for 5: 3277 fewer bytes',
  ],
  ['gfx950', { attributes: group(256), info: 'ldsSize: 16384' }, '8 waves · the most on gfx950'],
  ['gfx900', { attributes: group(1024) }, '8 waves · limited by a work-group size of 1024 · for 10: a size of 832'],
  [
    'gfx900',
    { attributes: `${group(64)} "amdgpu-waves-per-eu"="1,2"` },
    '2 waves · limited by amdgpu-waves-per-eu · for 10: no maximum there',
  ],
  [
    'gfx900',
    { convention: 'amdgpu_ps', info: 'numWaveDispatchVGPRs: 32' },
    '8 waves · limited by 32 VGPRs · for 9: 4 fewer VGPRs',
  ],
];

describe('the occupancy lens', () => {
  for (const [subtarget, parts, title] of LENSES) {
    const [cpu, mattr] = subtarget.split(' ');
    it(`on ${subtarget} says "${title}"`, () => assert.equal(lensOf(kernel(parts), { cpu, mattr })?.title, title));
  }

  it('goes to the register that limits the waves, or else stays at the name', () => {
    assert.equal(lensOf(kernel({ body: '$vgpr0 = IMPLICIT_DEF', uses: '$vgpr99' }))?.target, 'S_NOP');
    assert.equal(lensOf(kernel({}))?.target, 'f');
  });

  it('is an estimate before allocation', () => {
    const body = '%0:vreg_1024 = IMPLICIT_DEF\n        S_NOP 0, implicit %0';
    assert.equal(
      lensOf(kernel({ body }))?.title,
      'about 8 waves (an estimate from pressure) · limited by 32 VGPRs · for 9: 4 fewer VGPRs',
    );
  });

  it('is an upper bound with a call, and in a dump', () => {
    const body = '$sgpr30_sgpr31 = SI_CALL undef $sgpr4_sgpr5, 0, csr_amdgpu';
    assert.match(lensOf(kernel({ body }))!.title, /^at most 10 waves \(callees not counted\)/);
    const dump =
      '# Machine code for function f: NoVRegs\n\nbb.0:\n  $vgpr63 = IMPLICIT_DEF\n  S_ENDPGM 0\n\n# End machine code for function f.';
    assert.match(
      lensOf(dump, { verbatim: true, cpu: 'gfx900', mtriple: 'amdgcn' })!.title,
      /^at most 4 waves \(LDS and attributes unknown\)/,
    );
  });

  it('is an upper bound before the registers have banks', () => {
    assert.match(
      lensOf(kernel({ body: '%0:_(<32 x s32>) = G_IMPLICIT_DEF' }))!.title,
      /^at most 10 waves .*no bank yet/,
    );
  });

  it('says so when the processor is a guess', () => {
    assert.match(lensOf(kernel({}), { verbatim: true })!.title, /^about \d+ waves \(assuming /);
  });

  it('is absent from a function that is called', () => {
    assert.equal(lensOf(kernel({ convention: '' })), undefined);
    assert.equal(lensOf('SI_RETURN'), undefined);
  });
});

describe('the thresholds of occupancy', () => {
  function thresholdsOf(parts, cpu) {
    const { snapshot, text } = load(kernel(parts), { cpu });
    const { thresholds } = finish(functionViewAt(snapshot, text.length - 1))!.occupancy!;
    return thresholds.map(({ file, count, waves }) => `${file} ${count}:${waves}`).join(', ');
  }

  it('leave out the waves that LDS does not allow', () => {
    assert.equal(
      thresholdsOf({ attributes: group(256), info: 'ldsSize: 16384' }, 'gfx900'),
      'vgpr 64:4, vgpr 84:3, vgpr 128:2',
    );
  });

  it('make room for the AGPRs and the special SGPRs', () => {
    assert.equal(thresholdsOf({ uses: '$agpr95' }, 'gfx942'), 'vgpr 32:4, vgpr 72:3, vgpr 160:2, sgpr 94:8');
  });
});
