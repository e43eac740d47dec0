import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PROGRAM } from '../../tools/stdio-client';

const pagesIn = (folder) => readdirSync(folder).flatMap((name) => (name.endsWith('.md') ? join(folder, name) : []));
const PAGES = [...pagesIn('.'), ...pagesIn('docs')];

const withoutBlocks = (page) => readFileSync(page, 'utf8').replace(/^```[^]*?^```/gm, '');

/** Where a page's relative links and pictures lead. */
function linksOf(page) {
  const prose = withoutBlocks(page).replace(/`[^`\n]*`/g, '');
  return [...prose.matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)].map(([text, path, anchor]) => ({
    text,
    path: path === '' ? page : join(dirname(page), path),
    anchor,
  }));
}

/** As GitHub makes them. */
function anchorsOf(page) {
  return [...withoutBlocks(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

describe('the docs', () => {
  for (const page of PAGES) {
    it(`have no broken link in ${page}`, () => {
      const broken = linksOf(page).filter(
        ({ path, anchor }) => !existsSync(path) || (anchor !== undefined && !anchorsOf(path).includes(anchor)),
      );
      assert.deepEqual(broken, []);
    });
  }

  it('list every page in the README', () => {
    const listed = linksOf('README.md').map(({ path }) => path);
    assert.deepEqual(
      pagesIn('docs').filter((page) => !listed.includes(page)),
      [],
    );
  });

  it('show every picture', () => {
    const shown = PAGES.flatMap(linksOf).map(({ path }) => path);
    assert.deepEqual(
      readdirSync('docs/images').filter((name) => !shown.includes(join('docs/images', name))),
      [],
    );
  });
});

describe("the README's commands on the examples", () => {
  const calls = [...readFileSync('README.md', 'utf8').matchAll(/^mir-lsp ([^#\n]*examples[^#\n]*)/gm)];

  it('are there', () => assert.ok(calls.length > 0));

  for (const [, call] of calls) {
    it(`work: ${call}`, () => {
      const { status, stdout } = spawnSync(process.execPath, [PROGRAM, ...call.trim().split(' ')], {
        encoding: 'utf8',
      });
      assert.equal(status, 0);
      assert.notEqual(stdout, '');
    });
  }
});
