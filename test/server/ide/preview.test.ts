import assert from 'node:assert/strict';
import { previewPass } from '../../../server/ide/preview';
import { finish } from '../../../server/ir/steps';
import { load, wrap } from '../../support/fixture';

const SHRINKABLE = wrap('%0:vgpr_32 = IMPLICIT_DEF\n%1:vgpr_32 = V_AND_B32_e64 %0, %0, implicit $exec');
const BROKEN = wrap('S_END 0').replace('name: f', 'name: broken');
const preview = (text: string) => finish(previewPass(load(text).snapshot, 'si-shrink-instructions', undefined));

describe('the preview of a pass', () => {
  it('names the functions that it skips, beside what it changes', () => {
    const result = preview(SHRINKABLE + BROKEN);
    assert.match(result.text, /V_AND_B32_e32/);
    assert.deepEqual(
      result.skipped.map(({ name }) => name),
      ['broken'],
    );
    assert.match(result.skipped[0].reason, /error on line 14/);
    assert.equal(preview(SHRINKABLE).skipped, undefined);
  });
});
