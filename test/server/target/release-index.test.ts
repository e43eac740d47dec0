import assert from 'node:assert/strict';
import { opcodeShapes, releasesKnowing } from '../../../server/target/release-index';
import { inReleases } from './table/releases';

const between = (first, last) => (2 << last) - (1 << first);

describe('the release index', () => {
  it('tells the shapes of an opcode apart', () => {
    assert.deepEqual(
      opcodeShapes('amdgpu', 'V_ADD_I32_e64').map(({ releases, explicit, defs }) => [releases, explicit, defs]),
      [
        [between(8, 8), 4, 2],
        [between(9, 11), 5, 2],
        [between(12, 22), 4, 1],
      ],
    );
    assert.deepEqual(
      opcodeShapes('amdgpu', 'V_ADD_F32_e32').map(({ releases, implicitUses }) => [releases, implicitUses]),
      [
        [between(8, 10), ['exec']],
        [between(11, 22), ['mode', 'exec']],
      ],
    );
    assert.deepEqual(opcodeShapes('amdgpu', 'V_ADD_F33'), []);
  });

  it('dates other names', () => {
    assert.equal(releasesKnowing('amdgpu', 'processor', 'gfx940'), between(15, 20));
    assert.equal(releasesKnowing('amdgpu', 'class', 'vgpr_lo16'), between(11, 17));
    assert.equal(releasesKnowing('amdgpu', 'class', 'vs_32'), 0);
    assert.equal(releasesKnowing('amdgpu', 'anyClass', 'vs_32'), between(8, 22));
    assert.equal(releasesKnowing('amdgpu', 'register', 'vgpr300'), between(22, 22));
    assert.equal(releasesKnowing('amdgpu', 'subRegIndex', 'lo16'), between(11, 22));
    assert.equal(releasesKnowing('amdgpu', 'bank', 'scc'), between(8, 9));
    assert.equal(releasesKnowing('x86', 'register', 'eax'), between(21, 22));
    assert.equal(releasesKnowing('other', 'register', 'eax'), 0);
  });

  inReleases('agrees with the table', (target, release) => {
    for (const name of target.opcodeNames().filter((_, position) => position % 499 === 0)) {
      const shapes = opcodeShapes('amdgpu', name).filter(({ releases }) => releases & (1 << release));
      assert.deepEqual(
        shapes.map(({ explicit }) => explicit),
        [target.opcode(name).slots.length],
        name,
      );
    }
  });
});
