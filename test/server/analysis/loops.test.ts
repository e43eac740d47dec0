import assert from 'node:assert/strict';
import { LoopForest } from '../../../server/analysis/loops';
import { loadFunction } from '../../support/fixture';

/** `edges[n]` lists the successors of block n. */
function forestOf(edges: number[][]) {
  const body = edges.map((to, from) => `bb.${from}:\n  successors: ${to.map((n) => `%bb.${n}`).join(', ')}`);
  const { fn } = loadFunction(body.join('\n'));
  return { blocks: fn.blocks, forest: new LoopForest(fn) };
}

describe('LoopForest', () => {
  it('orders the reachable blocks depth first, as their successors are listed', () => {
    const { blocks, forest } = forestOf([[2, 1], [3], [3], [], [3]]);
    assert.deepEqual(
      forest.preorder.map((block) => block.index),
      [0, 2, 3, 1],
    );
    assert.equal(forest.isReachable(blocks[4]!), false);
  });

  it('nests sibling loops in their parent', () => {
    const { blocks, forest } = forestOf([[1], [2], [2, 3], [4], [3, 5], [1, 6], [6, 7], []]);
    const members = (header: number) =>
      blocks.filter((block) => forest.holds(forest.loopOf(blocks[header]!)!, block)).map((block) => block.index);
    assert.deepEqual([1, 2, 3, 6].map(members), [[1, 2, 3, 4, 5], [2], [3, 4], [6]]);
    assert.equal(forest.loopOf(blocks[4]!)?.parent?.header, blocks[1]);
    assert.equal(forest.loopOf(blocks[7]!), undefined);
  });
});
