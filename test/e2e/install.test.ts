// The ways to get the product, each from the last commit and away from this checkout.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const GIT_URL = `git+${pathToFileURL(resolve('.'))}`;

// `npm run` hands down its own project's folders, which would hide what a fresh machine lacks.
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_config_.*prefix$/.test(name))),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
};

describe('installing', () => {
  let home;
  const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

  function folder(name) {
    mkdirSync(join(home, name));
    return join(home, name);
  }

  function checkBin(bin) {
    const codes = JSON.parse(run(home, bin, 'check', '--format=json', 'kernel.mir')).map(({ code }) => code);
    assert.ok(codes.includes('missed-merge'), `found only ${codes}`);
    assert.match(run(home, bin, 'opt', '--pass=si-load-store-opt', 'kernel.mir'), /= DS_READ2_B32_gfx9 %0, 0, 1/);
  }

  beforeEach(() => {
    home = mkdtempSync(join(tmpdir(), 'mir-lsp-install-'));
    copyFileSync('test/e2e/workspace/kernel.mir', join(home, 'kernel.mir'));
  });
  afterEach(() => rmSync(home, { recursive: true, force: true }));

  it('runs `npm start` in a fresh clone, and installs its tarball', () => {
    const clone = folder('clone');
    run('.', 'git', 'clone', '--quiet', '.', clone);
    const started = spawnSync('npm', ['start'], { cwd: clone, env, encoding: 'utf8' });
    assert.match(started.stdout, /\[missed-merge\]/, started.stderr);
    assert.equal(started.status, 0);

    run(clone, 'npm', 'pack', '--pack-destination', home);
    rmSync(clone, { recursive: true });
    const tarball = readdirSync(home).find((name) => name.endsWith('.tgz'));
    run(home, 'npm', 'install', '--global', '--prefix', folder('global'), `./${tarball}`);
    checkBin(join(home, 'global/bin/mir-lsp'));
    const saved = readdirSync(join(home, 'global/lib/node_modules/mir-lsp/dist')).filter((name) =>
      name.endsWith('.code'),
    );
    assert.deepEqual(saved, ['cli.js.code', 'lsp.js.code']);
  });

  it("packs the extension without V8's saved code", () => {
    const clone = folder('clone');
    run('.', 'git', 'clone', '--quiet', '.', clone);
    run(clone, 'npm', 'run', 'package');
    // A zip file holds its names as plain text.
    const names = new Set(
      readFileSync(join(clone, 'mir-lsp.vsix'), 'latin1').match(/extension\/dist\/lsp\.js(?:\.code)?|\.js\.code/g),
    );
    assert.deepEqual([...names], ['extension/dist/lsp.js']);
  });

  it('installs from a git URL into a project', () => {
    run(home, 'npm', 'install', '--prefix', folder('project'), GIT_URL);
    checkBin(join(home, 'project/node_modules/.bin/mir-lsp'));
  });

  it('installs from a git URL globally', () => {
    run(home, 'npm', 'install', '--global', '--prefix', folder('global'), GIT_URL);
    checkBin(join(home, 'global/bin/mir-lsp'));
  });
});
