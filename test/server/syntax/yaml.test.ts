import assert from 'node:assert/strict';
import type { YamlScalar } from '../../../server/syntax/tree';
import { alignmentAt, numberAt } from '../../../server/syntax/yaml';

const scalar = (text: string): YamlScalar => ({ kind: 'scalar', start: 0, end: text.length, text, style: 'plain' });

describe('numbers of a header', () => {
  it('reads a leading zero as octal, but not in an alignment', () => {
    assert.equal(numberAt(scalar('016')), 14);
    assert.equal(alignmentAt(scalar('016')), 16);
    assert.equal(alignmentAt(scalar('0x10')), 16);
  });
});
