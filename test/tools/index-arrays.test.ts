import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { build, type Plugin } from 'esbuild';
import { indexArrays } from '../../tools/index-arrays.mjs';

const LOOPS = `
  const seen: unknown[] = [];
  const growing = [1];
  for (const each of growing) if (each < 3) growing.push(each + 1); else seen.push(growing);
  const later: (() => number)[] = [];
  for (let each of [1, 2] as readonly number[]) later.push(() => ++each);
  seen.push(later.map((get) => get()));
  outer: for (const [a, b = 9] of [[1], [2, 3], [4, 5]] as [number, number?][])
    for (const each of 'length' in later ? [a, b] : []) {
      if (each === 2) continue outer;
      if (each === 5) break outer;
      seen.push(each);
    }
  function* pairs(): Generator<number, number[]> { yield 0; return [7, 8]; }
  function* all() { for (const each of yield* pairs()) yield each; }
  // These four are not known to be arrays.
  for (const each of all()) seen.push(each);
  for (const each of new Set([6])) seen.push(each);
  for (const each of 'é😀') seen.push(each);
  for (const each of (seen.length > 0 ? new Set([4]) : [5])) seen.push(each);
  Object.assign(globalThis, { result: JSON.stringify(seen) });`;

describe("the build's counting loops", () => {
  it('replace the loops over arrays, and do the same', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'mir-lsp-'));
    const entryPoints = [join(folder, 'loops.ts')];
    writeFileSync(entryPoints[0]!, LOOPS);
    const outcomeWith = async (plugins: Plugin[]) => {
      const { text } = (await build({ entryPoints, plugins, write: false })).outputFiles[0]!;
      const context = { result: '' };
      runInNewContext(text, context);
      return { result: context.result, iterations: text.match(/ of /g)?.length };
    };
    try {
      const result = '[[1,2,3],[2,3],1,9,4,0,7,8,6,"é","😀",4]';
      assert.deepEqual(await outcomeWith([]), { result, iterations: 9 });
      assert.deepEqual(await outcomeWith([indexArrays(entryPoints)]), { result, iterations: 4 });
    } finally {
      rmSync(folder, { recursive: true });
    }
  });
});
