import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const ROOT = join(__dirname, '../../..');
const REASON = /\b(?:blocker|blocked|offsetBlocker)\(\s*(?:exchange,\s*)?'([\w-]+)'/g;

function reasonsIn(folder: string) {
  const path = join(ROOT, 'server/passes', folder);
  const sources = readdirSync(path).map((file) => readFileSync(join(path, file), 'utf8'));
  return new Set(sources.flatMap((source) => Array.from(source.matchAll(REASON), ([, reason]) => reason)));
}

describe("a pass's page", () => {
  for (const [page, ...folders] of [
    ['merge', 'merge'],
    ['shrink', 'shrink'],
    ['fold', 'fold', 'common'],
  ]) {
    it(`lists every reason of the ${page}`, () => {
      const text = readFileSync(join(ROOT, `docs/${page}.md`), 'utf8');
      const reasons = folders.flatMap((folder) => [...reasonsIn(folder)]);
      assert.ok(reasons.length > 20);
      assert.deepEqual(
        reasons.filter((reason) => !text.includes(`\`${reason}\``)),
        [],
      );
    });
  }
});
