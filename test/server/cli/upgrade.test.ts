import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { PROGRAM } from '../../../tools/stdio-client';

const fileOf = (line: string) =>
  `\uFEFF# RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s\r\n---\r\nname: f\r\nbody: |\r\n  bb.0:\r\n    ${line}`;
const store = (bits: string) =>
  fileOf(`BUFFER_STORE_DWORD_OFFSET $vgpr2, $sgpr0_sgpr1_sgpr2_sgpr3, 0, 4, ${bits}, implicit $exec ; é`);

describe('mir-lsp upgrade', () => {
  let folder: string;
  const write = (name: string, content: string | Buffer) => writeFileSync(join(folder, name), content);
  const read = (name: string) => readFileSync(join(folder, name), 'utf8');
  const upgrade = (...args: string[]) => {
    const options = { cwd: folder, encoding: 'utf8', env: {} } as const;
    const { status, stdout, stderr } = spawnSync(process.execPath, [PROGRAM, 'upgrade', ...args], options);
    return { status, stdout, stderr };
  };

  beforeEach(() => {
    folder = mkdtempSync(join(tmpdir(), 'mir-lsp-'));
    mkdirSync(join(folder, 'tests'));
    write('tests/a.mir', store('2, 0, 1'));
    write('tests/b.mir', store('0, 1, 0'));
    write('tests/c.mir', fileOf('S_ENDPGM 0'));
  });
  afterEach(() => rmSync(folder, { recursive: true }));

  it('prints one file, or a patch, and writes nothing', () => {
    assert.deepEqual(upgrade('--llvm=15', '--to=23', 'tests/a.mir'), { status: 0, stdout: store('2, 1'), stderr: '' });
    assert.match(upgrade('--llvm=15', '--to=22', '--diff', 'tests').stdout, /^\+.* 4, 2, 1, implicit/m);
    assert.equal(read('tests/a.mir'), store('2, 0, 1'));
  });

  it('takes a folder from one table to another, and names what it leaves', () => {
    for (const release of [15, 16])
      write(`${release}.table`, brotliDecompressSync(readFileSync(`tables/amdgpu-${release}.table.br`)));
    const run = () => upgrade('--tables', '15.table', '--to', '16.table', '--write', 'tests');
    const left =
      'mir-lsp: tests/b.mir:6: left: `tfe` is set, and BUFFER_STORE_DWORD_OFFSET cannot say that in LLVM 16\n';
    assert.deepEqual(run(), {
      status: 1,
      stdout: '',
      stderr: `${left}1 file upgraded, 2 unchanged, 1 with lines left\n`,
    });
    assert.deepEqual(
      ['a', 'b'].map((name) => read(`tests/${name}.mir`)),
      [store('2, 1'), store('0, 1, 0')],
    );
    assert.equal(run().stderr, `${left}0 files upgraded, 3 unchanged, 1 with lines left\n`);
  });

  it('refuses a wrong call', () => {
    for (const [args, message] of [
      [['tests'], /needs --to/],
      [['--to=7', 'tests'], /--to takes a release/],
      [['--to=tests/a.mir', 'tests'], /a\.mir/],
      [['--to=22', 'tests'], /give --diff or --write/],
      [['--to=22', '--fill=x', 'tests/a.mir'], /--fill takes/],
    ] as const) {
      const { status, stdout, stderr } = upgrade(...args);
      assert.deepEqual([status, stdout], [2, '']);
      assert.match(stderr, message);
    }
  });
});
