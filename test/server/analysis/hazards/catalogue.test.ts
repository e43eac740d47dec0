import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { catalogue } from '../../../../server/analysis/hazards/catalogue';
import { bundledReleases, bundledTarget } from '../../../../server/target/load';
import { HAZARD_TARGETS } from '../../../../tools/generators/hazards';
import { CASES } from './cases';
import { checkMended, checkPadding, explanationsOf } from './support';

describe('the catalogue of hazards', () => {
  for (const [name, target, ...lines] of CASES) {
    it(`has ${name} on ${target} in the pass, the warning, its fix and the explanation`, () => {
      checkPadding(target, ...lines);
      assert.ok(checkMended(target, ...lines).message.startsWith(`\`${name}\`: `));
      const explanations = explanationsOf(target, lines);
      for (const text of name === 'shift64-high-register' ? explanations.slice(0, 1) : explanations)
        assert.match(text, new RegExp(`^covers the hazard \`${name}\``, 'm'));
    });
  }

  it('has a case and a line in the manual for each hazard', () => {
    const target = bundledTarget('amdgpu', 22)!;
    const rows = HAZARD_TARGETS.flatMap(({ name, mattr = '' }) => catalogue(target.subtarget('amdgcn', name, mattr)));
    const names = new Set(rows.map(({ name }) => name));
    const manual = readFileSync(join(__dirname, '../../../../docs/hazards.md'), 'utf8');
    assert.deepEqual(new Set(CASES.map(([name]) => name)), names);
    assert.deepEqual(new Set(manual.match(/(?<=^\| `)[a-z\d-]+(?=` +\|)/gm)), names);
  });

  it('can be made for every release', () => {
    for (const release of bundledReleases('amdgpu')) {
      const rows = catalogue(bundledTarget('amdgpu', release)!.subtarget('amdgcn', 'gfx900', ''));
      assert.ok(rows.some(({ name }) => name === 'valu-sgpr-vmem'));
    }
  });
});
