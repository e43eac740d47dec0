import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PROGRAM } from '../../../tools/stdio-client';

const RUN = '# RUN: llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=none -o - %s\n';
const fn = (name: string, header = '') => `---\nname: ${name}\n${header}body: |\n  bb.0:\n    S_NOP 0\n...\n`;
const DUMP = RUN + fn('first', 'selected: false\n') + fn('second', 'selected: false\n');

describe('mir-lsp tidy', () => {
  let folder: string;
  const read = () => readFileSync(join(folder, 'a.mir'), 'utf8');
  const tidy = (args: string[], input?: string) =>
    spawnSync(process.execPath, [PROGRAM, 'tidy', ...args], { cwd: folder, input, encoding: 'utf8' });

  beforeEach(() => {
    folder = mkdtempSync(join(tmpdir(), 'mir-lsp-'));
    writeFileSync(join(folder, 'a.mir'), DUMP);
  });
  afterEach(() => rmSync(folder, { recursive: true }));

  it('prints, shows a patch or writes', () => {
    assert.equal(tidy(['-'], DUMP).stdout, RUN + fn('first') + fn('second'));
    assert.deepEqual(tidy(['--diff', 'a.mir']).stdout.match(/^[-+]\w.*/gm), ['-selected: false', '-selected: false']);
    assert.equal(read(), DUMP);
    assert.equal(tidy(['--function', 'second', '--write', 'a.mir']).status, 0);
    assert.equal(read(), RUN + fn('second'));
  });
  it('ends with 1 for a file that it cannot tidy, and with 2 for a wrong call', () => {
    const broken = tidy(['-'], DUMP.replace('S_NOP', 'S_NOPP'));
    assert.deepEqual([broken.status, broken.stdout], [1, '']);
    assert.match(broken.stderr, /not tidied: line 7 has an error/);
    const misspelt = tidy(['--function', 'secnod', 'a.mir']);
    assert.equal(misspelt.status, 2);
    assert.match(misspelt.stderr, /second/);
  });
});
