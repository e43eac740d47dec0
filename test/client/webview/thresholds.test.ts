import assert from 'node:assert/strict';
import { labelledThresholds } from '../../../client/webview/thresholds';

const THRESHOLDS = [24, 28, 32, 36, 40, 48, 64].map((count, index) => ({ file: 'vgpr', count, waves: 10 - index }));
const labelled = (peak, gap) =>
  labelledThresholds(THRESHOLDS, () => peak, gap)
    .map(({ count }) => count)
    .sort((a, b) => a - b);

describe('the thresholds in the plot', () => {
  it('are all there if there is room', () => assert.equal(labelled(30, 4).length, THRESHOLDS.length));

  it('are otherwise those around the peak, and what fits beside them', () => {
    assert.deepEqual(labelled(45, 8), [24, 32, 40, 48, 64]);
    assert.deepEqual(labelled(30, 8), [28, 36, 48, 64]);
  });
});
