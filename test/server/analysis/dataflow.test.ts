import assert from 'node:assert/strict';
import { Dataflow } from '../../../server/analysis/dataflow';
import { loadFunction } from '../../support/fixture';

/** Spreads one bit from each seed. `edges[n]` lists the successors of block n. */
function spread(edges: number[][], direction, seeds: number[]) {
  const body = edges.map((to, from) => `bb.${from}:\n  successors: ${to.map((n) => `%bb.${n}`).join(', ')}`);
  const { fn } = loadFunction(body.join('\n'));
  const facts = edges.map(() => 0);
  const visits: number[] = [];
  const dataflow = new Dataflow(fn, direction);
  for (const [bit, seed] of seeds.entries()) {
    facts[seed] = 1 << bit;
    dataflow.enqueue(fn.blocks[seed]!);
  }
  dataflow.solve({
    transfer({ index }) {
      visits.push(index);
      return facts[index]!;
    },
    join({ index }, fact) {
      const known = facts[index]!;
      facts[index] = known | fact;
      return facts[index] !== known;
    },
  });
  return { facts, visits };
}

describe('Dataflow', () => {
  it('visits each block of a diamond once, in either direction', () => {
    const diamond = [[1, 2], [3], [3], []];
    assert.deepEqual(spread(diamond, 'forward', [0]).visits, [0, 2, 1, 3]);
    assert.deepEqual(spread(diamond, 'backward', [3]).visits, [3, 1, 2, 0]);
  });

  it('carries facts around a loop, and not to the blocks before it', () => {
    assert.deepEqual(spread([[1], [2], [1, 3], []], 'forward', [0, 2]).facts, [1, 3, 3, 3]);
  });

  it('carries facts across a chain of back edges together', () => {
    const count = 200;
    const chain = Array.from({ length: count }, (_, n) => [n - 1, n + 1].filter((to) => to >= 0 && to < count));
    const { facts, visits } = spread(chain, 'backward', [...Array(20).keys()]);
    assert.deepEqual(new Set(facts), new Set([2 ** 20 - 1]));
    assert.ok(visits.length < 3 * count, `${visits.length} visits`);
  });
});
