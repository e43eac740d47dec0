import assert from 'node:assert/strict';
import fc from 'fast-check';
import { composeEdits } from '../../../server/syntax/compose';
import { applyEdits } from '../../../server/syntax/span';

const changes = fc.array(fc.tuple(fc.nat(3), fc.nat(3), fc.string({ maxLength: 3 })), { maxLength: 6 });

function editsIn(text: string, wanted: [number, number, string][]) {
  let end = 0;
  return wanted.map(([gap, length, written]) => {
    const start = Math.min(text.length, end + gap);
    end = Math.min(text.length, start + length);
    return { start, end, text: written };
  });
}

describe('composing edits', () => {
  it('gives what one round after the other gives', () => {
    const text = 'abcdefghijklmnopqrst';
    const property = fc.property(changes, changes, (some, more) => {
      const first = editsIn(text, some);
      const between = applyEdits(text, first);
      const second = editsIn(between, more);
      assert.equal(applyEdits(text, composeEdits(first, between, second)), applyEdits(between, second));
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });
});
