import assert from 'node:assert/strict';
import { BOX_HEIGHT, layOut, layoutKey, MAX_BLOCKS } from '../../../client/webview/layout';

const blocksOf = (successors) =>
  successors.map((successors, id) => ({
    label: `bb.${id}`,
    firstLine: id,
    lastLine: id,
    instructionCount: 1,
    successors,
  }));

describe('graph layout', () => {
  it('puts the entry on top and gives every edge a route, loops included', () => {
    const { boxes, edges } = layOut(blocksOf([[1], [1, 2], [1, 3], []]));
    assert.deepEqual(
      boxes.toSorted((a, b) => a.y - b.y),
      boxes,
    );
    assert.equal(edges.length, 5);
    for (const { points } of edges) assert.ok(points.length >= 2 && points.every(({ x, y }) => x >= 0 && y >= 0));
  });

  it('draws a loop of one block from that block back to it, clear of its neighbours', () => {
    const { boxes, edges, width } = layOut(blocksOf([[1, 2], [1, 3], [2, 3], []]));
    for (const index of [1, 2]) {
      const { points } = edges.find(({ from, to }) => from === index && to === index);
      const [box, ends] = [boxes[index], [points[0], points.at(-1)]];
      assert.ok(ends.every(({ x, y }) => x === box.x + box.width / 2 && Math.abs(y - box.y) < BOX_HEIGHT / 2));
      assert.notEqual(ends[0].y, ends[1].y);
      const reach = Math.max(...points.map(({ x }) => x));
      const other = boxes[3 - index];
      assert.ok(reach > ends[0].x && reach < width && Math.abs(reach - other.x) > other.width / 2 + 20);
    }
  });

  it('keeps 300 blocks of branches and loops apart', () => {
    const diamond = (id) => [[id + 1, id + 2], [id + 2], id < 299 ? [id + 1, id - 2] : []][id % 3];
    const { boxes } = layOut(blocksOf(Array.from({ length: 300 }, (_, id) => diamond(id))));
    const overlap = (a, b) => Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < BOX_HEIGHT;
    assert.equal(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b))).length, 0);
  });

  it('lays out as many blocks as its limit, and refuses more', () => {
    const chain = (length) => blocksOf(Array.from({ length }, (_, id) => (id + 1 < length ? [id + 1] : [])));
    assert.equal(layOut(chain(MAX_BLOCKS)).boxes.length, MAX_BLOCKS);
    assert.equal(layOut(chain(MAX_BLOCKS + 1)), undefined);
  });

  it('needs a new layout for a new edge, but not for a new instruction', () => {
    const blocks = blocksOf([[1], []]);
    const longer = blocks.map((block) => ({ ...block, lastLine: 9, instructionCount: 2 }));
    assert.equal(layoutKey(longer), layoutKey(blocks));
    assert.notEqual(layoutKey(blocksOf([[1], [0]])), layoutKey(blocks));
  });
});
