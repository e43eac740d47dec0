import assert from 'node:assert/strict';
import { withoutIcons, withoutLinks } from '../../shared/plain-text';

describe('text from a file in the window', () => {
  it('makes no link in a notification', () => {
    assert.equal(withoutLinks('[a](command:b) [c](https://d)'), '[a] (command:b) [c] (https://d)');
  });

  it('makes no icon in the status bar', () => {
    assert.equal(withoutIcons('$(check) $vgpr0'), '$ (check) $vgpr0');
  });
});
