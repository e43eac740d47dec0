import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { program } from './support/programs';

const dump = (pass, read) => `# *** IR Dump After A Pass (${pass}) ***:
# Machine code for function f: IsSSA, TracksLiveness

bb.0:
  %0:vgpr_32 = V_MOV_B32_e32 0, implicit $exec
  %1:vgpr_32 = V_MOV_B32_e32 ${read}:vgpr_32, implicit $exec
  S_ENDPGM 0

# End machine code for function f.

`;

describe('Neovim, set up as docs/editors.md says', () => {
  let home, seen;

  before(() => {
    home = mkdtempSync(join(tmpdir(), 'mir-lsp-neovim-'));
    const setup = join(home, 'setup.lua');
    writeFileSync(setup, /```lua\n([^]*?)```/.exec(readFileSync('docs/editors.md', 'utf8'))[1]);
    const launcher = `#!/bin/sh\nexec "${process.execPath}" "${resolve('dist/mir-lsp.js')}" "$@"\n`;
    writeFileSync(join(home, 'mir-lsp'), launcher, { mode: 0o755 });

    const log = join(home, 'llc.log');
    writeFileSync(log, dump('si-fold-operands', '%0') + dump('si-load-store-opt', '%7'));

    const env = { ...process.env, PATH: home + delimiter + process.env.PATH, XDG_STATE_HOME: home };
    const script = ['test/e2e/neovim.lua', setup, 'test/e2e/workspace/typo.mir', 'examples/missing-wait.mir', log];
    const flags = ['--clean', '-n', '--headless', '-l', ...script];
    seen = JSON.parse(execFileSync(program('nvim'), flags, { env, encoding: 'utf8' }));
  });
  after(() => rmSync(home, { recursive: true, force: true }));

  it('gets each diagnostic once, on its token', () => assert.deepEqual(seen.underlined, ['COPPY']));
  it("shows a register's size in a hover", () => assert.match(seen.hover, /64 bits/));
  it('applies a fix', () => assert.equal(seen.fixed, '    /* é😀 */ %0:vreg_64 = COPY $vgpr0_vgpr1'));
  it('adds a missing wait', () => assert.match(seen.waited.join('\n'), /^ +S_WAITCNT 3952\n.*V_FMAC_F32/));

  it("runs the lens's command", () => {
    assert.equal(seen.lens.title, 'peak 4 SGPRs');
    assert.match(seen.lens.line, /S_LOAD_DWORDX4_IMM/);
  });

  it('outlines a log, and finds its broken dump', () => {
    assert.match(JSON.stringify(seen.log.outline), /si-fold-operands.*si-load-store-opt/);
    assert.match(seen.log.error, /%7/);
  });
});
