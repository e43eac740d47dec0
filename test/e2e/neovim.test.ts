import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { program } from './support/programs';

describe('Neovim, set up as docs/editors.md says', () => {
  let home, seen;

  before(() => {
    home = mkdtempSync(join(tmpdir(), 'mir-lsp-neovim-'));
    const setup = join(home, 'setup.lua');
    writeFileSync(setup, /```lua\n([^]*?)```/.exec(readFileSync('docs/editors.md', 'utf8'))[1]);
    const launcher = `#!/bin/sh\nexec "${process.execPath}" "${resolve('dist/mir-lsp.js')}" "$@"\n`;
    writeFileSync(join(home, 'mir-lsp'), launcher, { mode: 0o755 });

    const env = { ...process.env, PATH: home + delimiter + process.env.PATH, XDG_STATE_HOME: home };
    const script = ['test/e2e/neovim.lua', setup, 'test/e2e/workspace/typo.mir'];
    const flags = ['--clean', '-n', '--headless', '-l', ...script];
    seen = JSON.parse(execFileSync(program('nvim'), flags, { env, encoding: 'utf8' }));
  });
  after(() => rmSync(home, { recursive: true, force: true }));

  it('gets each diagnostic once, on its token', () => assert.deepEqual(seen.underlined, ['COPPY']));
  it("shows a register's size in a hover", () => assert.match(seen.hover, /64 bits/));
  it('applies a fix', () => assert.equal(seen.fixed, '    /* é😀 */ %0:vreg_64 = COPY $vgpr0_vgpr1'));
});
