import assert from 'node:assert/strict';
import { WorkingCopy } from '../../../server/ir/edit/working-copy';
import { perCfg, perFunction } from '../../../server/ir/per-function';
import { loadFunction } from '../../support/fixture';

describe('analyses of a function', () => {
  const opcodes = perFunction((fn) => fn.instructions.map(({ opcode }) => opcode.name));
  const edges = perCfg((fn) => fn.blocks.map(({ successors }) => successors.length));

  it('follow its edits, and come back when those are undone', () => {
    const { fn, atCursor } = loadFunction('‸S_NOP 0\nS_ENDPGM 0');
    const before = opcodes(fn);
    const copy = new WorkingCopy(fn);
    copy.trial(() => {
      copy.insertAfter(atCursor, copy.create(fn.target.opcode('S_SLEEP')!, [1]));
      const inserted = opcodes(fn);
      assert.deepEqual(inserted, ['S_NOP', 'S_SLEEP', 'S_ENDPGM']);
      copy.trial(() => {
        copy.erase(atCursor);
        assert.deepEqual(opcodes(fn), ['S_SLEEP', 'S_ENDPGM']);
      });
      assert.equal(opcodes(fn), inserted);
    });
    assert.equal(opcodes(fn), before);
  });

  it('are not left over from an edit that was undone', () => {
    const { fn, atCursor } = loadFunction('‸S_NOP 0\nS_ENDPGM 0');
    const copy = new WorkingCopy(fn);
    copy.trial(() => {
      copy.erase(atCursor);
      assert.deepEqual(opcodes(fn), ['S_ENDPGM']);
    });
    assert.deepEqual(opcodes(fn), ['S_NOP', 'S_ENDPGM']);
  });

  it('outlive edits if they rest on the edges alone', () => {
    const { fn, atCursor } = loadFunction('‸S_NOP 0\nS_ENDPGM 0');
    const before = edges(fn);
    const copy = new WorkingCopy(fn);
    copy.trial(() => {
      copy.erase(atCursor);
      assert.equal(edges(fn), before);
    });
  });
});
