import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Dominators } from '../../../server/analysis/dominators';
import type { Block } from '../../../server/ir/function';
import { loadFunction } from '../../support/fixture';
import { fuzzSettings } from '../../support/sample';

const BLOCKS = 9;

function reachable(entry: Block, without?: Block) {
  const reached = new Set(entry === without ? [] : [entry]);
  for (const block of reached) for (const next of block.successors) if (next !== without) reached.add(next);
  return reached;
}

describe('dominators', () => {
  it('are the blocks without which another cannot be reached', () => {
    const graph = fc.array(fc.array(fc.noBias(fc.nat(BLOCKS - 1)), { maxLength: 3 }), {
      minLength: BLOCKS,
      maxLength: BLOCKS,
    });
    const property = fc.property(graph, (edges) => {
      const { fn } = loadFunction(
        edges
          .map((targets, index) => `bb.${index}:\n  successors: ${targets.map((n) => `%bb.${n}`).join(', ')}`)
          .join('\n'),
      );
      const dominators = new Dominators(fn);
      const live = reachable(fn.blocks[0]!);
      for (const a of fn.blocks) {
        const others = reachable(fn.blocks[0]!, a);
        assert.deepEqual(
          fn.blocks.map((b) => dominators.dominates(a, b)),
          fn.blocks.map((b) => live.has(b) && !others.has(b)),
        );
      }
    });
    fc.assert(property, fuzzSettings(300));
  });
});
