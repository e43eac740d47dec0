import assert from 'node:assert/strict';
import { largeCount } from '../../../client/webview/counts';

describe('a count in the function view', () => {
  it('groups thousands', () => {
    assert.deepEqual(
      [1, 999, 20_000].map((count) => largeCount(count, 'block')),
      ['1 block', '999 blocks', '20,000 blocks'],
    );
  });
});
