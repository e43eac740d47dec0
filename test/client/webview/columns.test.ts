import assert from 'node:assert/strict';
import { axisTop, columnPeaks } from '../../../client/webview/columns';

describe('pressure plot', () => {
  it('gives each instruction a column while there is room', () => {
    assert.deepEqual(columnPeaks([0, 3, 1], 500), [0, 1, 2]);
  });

  it('keeps a peak of one instruction among 100,000', () => {
    const counts = new Array(100_000).fill(4).with(54_321, 200);
    const columns = columnPeaks(counts, 400.5);
    assert.equal(columns.length, 400);
    assert.equal(columns[217], 54_321);
  });

  it('ends its axis at a power of two', () => {
    assert.deepEqual([0, 5, 64, 65].map(axisTop), [4, 8, 64, 128]);
  });
});
