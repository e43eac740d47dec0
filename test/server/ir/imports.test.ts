import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';

const FOLDER = join(__dirname, '../../../server/ir');
const VALUE_IMPORT = /^import (?!type )[^;]*? from '(\.[^']*)';/gm;

function importsOf(path: string) {
  const targets = Array.from(readFileSync(path, 'utf8').matchAll(VALUE_IMPORT), ([, to]) =>
    join(dirname(path), `${to}.ts`),
  );
  return targets.filter((target) => target.startsWith(FOLDER));
}

function cyclesFrom(path: string, trail: string[]): string[] {
  if (trail.includes(path)) return [[...trail, path].map((each) => relative(FOLDER, each)).join(' > ')];
  return importsOf(path).flatMap((next) => cyclesFrom(next, [...trail, path]));
}

describe('the modules of ir/', () => {
  it('import each other in a circle only for types', () => {
    const files = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'));
    assert.ok(importsOf(join(FOLDER, 'build.ts')).length > 0);
    assert.deepEqual(
      files.flatMap((file) => cyclesFrom(join(FOLDER, file), [])),
      [],
    );
  });
});
