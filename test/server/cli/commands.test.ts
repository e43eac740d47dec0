import assert from 'node:assert/strict';
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  chownSync,
  cpSync,
  linkSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import sarifSchema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv';
import manifest from '../../../package.json';
import { MAX_FILE_LENGTH } from '../../../server/ide/limits';
import { AWKWARD_SHAPES } from '../../../tools/bench/inputs';
import { PROGRAM } from '../../../tools/stdio-client';
import { itOnPosix } from '../../support/posix';
import { SAMPLE } from '../../support/sample';

const BROKEN = SAMPLE.replace('S_NOP 1', 'S_NOPP 1');
const NOBODY = 65534;
const MERGE = ['opt', '--pass', 'si-load-store-opt'];

describe('the command line', () => {
  let folder: string;
  const write = (name: string, content: string | Buffer) => writeFileSync(join(folder, name), content);
  const read = (name: string) => readFileSync(join(folder, name), 'utf8');
  const run = (args: string[], input?: string) =>
    spawnSync(process.execPath, [PROGRAM, ...args], { cwd: folder, input, encoding: 'utf8', env: {} });
  const codesOf = (args: string[]) =>
    JSON.parse(run(['check', '--format=json', ...args]).stdout).map(({ code }: { code: string }) => code);

  beforeEach(() => {
    folder = realpathSync(mkdtempSync(join(tmpdir(), 'mir-lsp-')));
    write('good file.mir', SAMPLE);
    write('bad.mir', BROKEN);
  });
  afterEach(() => rmSync(folder, { recursive: true }));

  it('takes target flags with one dash, as in a RUN line', () => {
    write('a.mir', '$vgpr0, $vgpr1 = V_SWAP_B32 $vgpr1, $vgpr0, implicit $exec\n');
    const codes = codesOf(['-mtriple=amdgcn', '-mcpu', 'fiji', '-mattr', '-xnack', 'a.mir']);
    assert.notDeepEqual(codes, codesOf(['a.mir']));
    assert.deepEqual(codes, codesOf(['--mtriple=amdgcn', '--mcpu=fiji', '--mattr=-xnack', 'a.mir']));
  });

  it('prints its help and version', () => {
    assert.match(run(['check', '--help']).stdout, /^Usage:/m);
    assert.equal(run(['--version']).stdout, `mir-lsp ${manifest.version}\n`);
  });

  for (const [args, message] of [
    [[], /Usage/],
    [['chek'], /did you mean 'check'/],
    [['check'], /needs a file/],
    [['check', '--colour', 'bad.mir'], /--colour/],
    [['check', '--format', 'xml', 'bad.mir'], /text, json, sarif/],
    [['check', '--llvm', '7', 'bad.mir'], /from 8 to 23/],
    [['check', '--disable', 'dead-moves', 'bad.mir'], /did you mean 'dead-move'/],
    [['check', '--tables', 'bad.mir', 'bad.mir'], /bad\.mir/],
    [['check', '--mcpu', 'gfx9000', 'bad.mir'], /gfx9000/],
    [['check', '--jobs', '0', 'bad.mir'], /--jobs takes a number/],
    [['check', '--level', 'off', 'bad.mir'], /error, warning, info, hint/],
    [['check', '--exclude', '[z-a]', 'bad.mir'], /not a valid glob/],
    [['check', '--stdio', 'bad.mir'], /--stdio/],
    [['opt', '-pass', 'si-fold-operands', 'bad.mir'], /unknown flag '-pass'; did you mean '--pass'/],
    [['check', '--formt=json', 'bad.mir'], /unknown flag '--formt'; did you mean '--format'/],
    [['upgrade', '--fill', '-1', 'bad.mir'], /ambiguous\. Did you/],
    [['opt', 'bad.mir'], /--pass/],
    [[...MERGE, '--function', 'sun', 'bad.mir'], /did you mean 'sum'/],
    [[...MERGE, '--write', '-'], /needs a file/],
    [['explain', 'bad.mir:1'], /no instruction on line 1/],
  ] as const) {
    it(`ends with 2 for: ${args.join(' ')}`, () => {
      const { status, stderr } = run([...args]);
      assert.match(stderr, message);
      assert.equal(status, 2);
    });
  }

  describe('check', () => {
    it('shows an error under its line, with its fix', () => {
      const { status, stdout } = run(['check', '-'], BROKEN);
      const expected = [
        '<stdin>:47:7: error: LLVM 22 has no opcode `S_NOPP` [unknown-opcode]',
        '      S_NOPP 1',
        '      ^~~~~~',
        'fix: Change to `S_NOP`',
        '1 file checked: 1 error',
        '',
      ];
      assert.deepEqual([status, stdout.split('\n')], [1, expected]);
    });

    it('sums hints up unless asked for all', () => {
      const { status, stdout } = run(['check', 'good file.mir']);
      assert.deepEqual([status, / hint: /.test(stdout), /^hints: \d+ missed-/m.test(stdout)], [0, false, true]);
      assert.match(run(['check', '--all', 'good file.mir']).stdout, / hint: /);
    });

    it('writes JSON that counts from 1, the same with a byte order mark', () => {
      write('marked.mir', '\uFEFFS_NOPP');
      assert.deepEqual(JSON.parse(run(['check', '--format', 'json', '--mcpu=gfx900', 'marked.mir']).stdout), [
        {
          file: 'marked.mir',
          line: 1,
          column: 1,
          endLine: 1,
          endColumn: 7,
          severity: 'error',
          code: 'unknown-opcode',
          message: 'LLVM 22 has no opcode `S_NOPP`',
        },
      ]);
    });

    it('writes each finding in JSON on a line of its own, whatever its text', () => {
      const name = '},{"file":.mir';
      write(name, 'S_NOPP\nS_NOPP');
      const { stdout } = run(['check', '--format', 'json', '--mcpu=gfx900', name]);
      const findings = stdout
        .split('\n')
        .slice(1, -2)
        .map((line) => JSON.parse(line.replace(/,$/, '')));
      assert.deepEqual(
        findings.map(({ file, line }) => [file, line]),
        [
          [name, 1],
          [name, 2],
        ],
      );
    });

    it('reads YAML that llc would not print', () => {
      write(
        'folded.mir',
        '---\nname: f\ntracksRegLiveness: !!bool\n  true\nbody: |\n  bb.0:\n    $vgpr0 = COPY $vgpr1\n',
      );
      assert.deepEqual(codesOf(['--mcpu=gfx900', 'folded.mir']), ['undefined-physical-register']);
    });

    it('writes SARIF that the schema accepts', () => {
      // The schema is written in draft 4, and uses nothing that later drafts changed but these two keys.
      const validate = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false }).compile(
        Object.fromEntries(Object.entries(sarifSchema).filter(([key]) => key !== '$schema' && key !== 'id')),
      );
      const log = JSON.parse(run(['check', '--format', 'sarif', '--all', '.']).stdout);
      assert.equal(validate(log), true, JSON.stringify(validate.errors));
      assert.equal(log.runs[0].results.at(-1).locations[0].physicalLocation.artifactLocation.uri, 'good%20file.mir');
      log.runs[0].results[0].level = 'hint';
      assert.equal(validate(log), false);
    });

    it('takes rule levels and a subtarget from flags', () => {
      assert.equal(run(['check', '--rule', 'missed-swap=error', 'good file.mir']).status, 1);
      assert.ok(!codesOf(['--disable', 'missed-fold,missed-swap', 'good file.mir']).includes('missed-swap'));
      assert.ok(!codesOf(['--mattr', '-load-store-opt', 'good file.mir']).includes('missed-merge'));
    });

    it("loads the user's own tables", () => {
      const tables = resolve('dist/tables/amdgpu-21.table');
      assert.match(run(['check', '--tables', tables, 'bad.mir']).stdout, /LLVM 21 has no opcode/);
    });

    itOnPosix('answers for each odd path, and still checks the others', () => {
      mkdirSync(join(folder, 'deep'));
      symlinkSync(folder, join(folder, 'deep/up'));
      symlinkSync('loop.mir', join(folder, 'loop.mir'));
      write('binary.mir', Buffer.from([0xff, 0xfe, 0, 1]));
      write('empty.mir', '');
      write('huge.mir', '');
      truncateSync(join(folder, 'huge.mir'), MAX_FILE_LENGTH + 1);
      const { status, stdout, stderr } = run(['check', '--format', 'json', 'missing.mir', '.']);
      const errors = JSON.parse(stdout).filter(({ severity }: { severity: string }) => severity === 'error');
      assert.deepEqual(
        errors.map(({ file, code }: Record<string, string>) => `${file} ${code}`),
        ['bad.mir unknown-opcode', 'binary.mir input-refused', 'huge.mir input-refused'],
      );
      assert.match(stderr, /missing\.mir: no such file.*\n.*loop\.mir: too many symbolic links/);
      assert.equal(status, 2);
    });

    it('goes on after a file that it fails on', () => {
      const table = readFileSync('dist/tables/amdgpu-21.table', 'latin1');
      write('damaged.table', Buffer.from(table.replaceAll('"defCount"', '?defCount"'), 'latin1'));
      write('x86.mir', '# RUN: llc -mtriple=x86_64 %s\n---\nname: f\nbody: |\n  bb.0:\n    RETT64\n');
      const { status, stdout, stderr } = run(['check', '--tables', 'damaged.table', 'bad.mir', 'x86.mir']);
      assert.match(stderr, /checking bad\.mir:\nmir-lsp: damaged\.table is damaged/);
      assert.match(stdout, /^x86\.mir:6:5: error: .*\[unknown-opcode\]/);
      assert.equal(status, 2);
    });

    it('names a table that it cannot open', () => {
      const table = readFileSync('dist/tables/amdgpu-21.table', 'latin1');
      write('directory.table', Buffer.from(table.replace('{', '?'), 'latin1'));
      mkdirSync(join(folder, 'folder.table'));
      for (const name of ['directory.table', 'folder.table']) {
        assert.ok(run(['check', '--tables', name, 'bad.mir']).stderr.startsWith(`mir-lsp: ${name} `));
      }
    });

    it("keeps a file's control characters from the terminal", () => {
      assert.ok(!run(['check', '-'], 'S_NOPP \x1b[2J').stdout.includes('\x1b'));
    });

    it('ends quietly when its reader leaves', async () => {
      write('long.mir', AWKWARD_SHAPES['uses of one register'](4000));
      const child = spawn(process.execPath, [PROGRAM, 'check', '--all', 'long.mir'], { cwd: folder });
      child.stdout.once('data', () => child.stdout.destroy());
      const [[status], stderr] = await Promise.all([once(child, 'exit'), child.stderr.toArray()]);
      assert.deepEqual([status, stderr], [0, []]);
    });

    for (const [what, path, expected] of [
      ['an error', 'bad.mir', 1],
      ['an unreadable path', 'missing.mir', 2],
    ] as const) {
      it(`ends with ${expected} for ${what} that its reader did not wait for`, async () => {
        const child = spawn(process.execPath, [PROGRAM, 'check', 'good file.mir', path], { cwd: folder });
        child.stdout.destroy();
        child.stderr.destroy();
        assert.deepEqual(await once(child, 'exit'), [expected, null]);
      });
    }

    it('checks files and folders whose names are not UTF-8', () => {
      const latin = (name: string) => Buffer.from(join(folder, name), 'latin1');
      mkdirSync(latin('caf\xe9'));
      writeFileSync(latin('caf\xe9/th\xe9.mir'), BROKEN);
      assert.match(run(['check', '.']).stdout, /^caf\uFFFD\/th\uFFFD\.mir:47:7: error/m);
    });

    it('takes every word after -- as a path', () => {
      const names = ['--help', '--version', '--stdio', '-mcpu=a', '--mattr', '-h'];
      for (const name of names) write(name, BROKEN);
      const findings = JSON.parse(run(['check', '--format=json', '--level=error', '--', ...names]).stdout);
      assert.deepEqual(
        findings.map(({ file }: { file: string }) => file),
        names,
      );
    });

    it('finds no error in the examples', () => {
      const { status, stdout } = run(['check', resolve('examples')]);
      assert.deepEqual(
        [status, ['missed-merge', 'missed-swap', 'multi-mmo', 'missed-fold'].filter((code) => !stdout.includes(code))],
        [0, []],
      );
    });
  });

  describe('opt', () => {
    it('prints the whole file, with its byte order mark and line ends', () => {
      const saved = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
      const plain = run([...MERGE, '-'], SAMPLE).stdout;
      assert.match(plain, /DS_WRITE2_B32_gfx9/);
      assert.equal(run([...MERGE, '-'], saved(SAMPLE)).stdout, saved(plain));
    });

    it('gives a note once for all parts of a file', () => {
      const part = (name: string) => `#--- ${name}.mir\n---\nname: f\nbody: |\n  bb.0:\n    S_ENDPGM 0\n...\n`;
      const { stderr } = run([...MERGE, '-'], `# RUN: split-file %s %t\n${part('a')}${part('b')}`);
      assert.equal(stderr.match(/is assumed/g)?.length, 1);
    });

    it('rewrites only the named function', () =>
      assert.equal(run([...MERGE, '--function', 'generic', '-'], SAMPLE).stdout, SAMPLE));

    it('leaves a function with an error alone, and says why', () => {
      const { status, stdout, stderr } = run([...MERGE, 'bad.mir']);
      assert.deepEqual([status, stdout], [1, BROKEN]);
      assert.match(stderr, /not rewritten: the function has an error on line 47/);
    });

    for (const pass of ['si-load-store-opt', 'si-fold-operands', 'si-shrink-instructions']) {
      it(`writes a diff of ${pass} that git applies`, () => {
        write('a.mir', SAMPLE.slice(0, SAMPLE.indexOf('\n    BUNDLE')));
        const expected = run(['opt', '--pass', pass, 'a.mir']).stdout;
        execFileSync('git', ['-c', 'core.autocrlf=false', 'apply', '-p0'], {
          cwd: folder,
          input: run(['opt', '--pass', pass, '--diff', 'a.mir']).stdout,
        });
        assert.equal(read('a.mir'), expected);
      });
    }

    itOnPosix('writes through a link, keeping the mode and leaving nothing behind', () => {
      chmodSync(join(folder, 'good file.mir'), 0o751);
      symlinkSync('good file.mir', join(folder, 'link.mir'));
      assert.equal(run([...MERGE, '--write', 'link.mir']).stdout, '');
      assert.match(read('good file.mir'), /DS_WRITE2_B32_gfx9/);
      assert.equal(statSync(join(folder, 'good file.mir')).mode & 0o777, 0o751);
      assert.ok(lstatSync(join(folder, 'link.mir')).isSymbolicLink());
      assert.deepEqual(readdirSync(folder), ['bad.mir', 'good file.mir', 'link.mir']);
    });

    for (const name of ['a b.mir', 'a"\t\\é.mir ']) {
      for (const [program, ...flags] of [
        ['patch', '-p0'],
        ['git', 'apply', '-p0'],
      ] as const) {
        itOnPosix(`writes a diff of ${JSON.stringify(name)} that ${program} applies`, () => {
          write(name, SAMPLE);
          execFileSync(program, flags, { cwd: folder, input: run([...MERGE, '--diff', join(folder, name)]).stdout });
          assert.match(read(name), /DS_WRITE2_B32_gfx9/);
        });
      }
    }

    itOnPosix('writes a file with the longest name, keeping its owner', () => {
      const name = `${'n'.repeat(251)}.mir`;
      write(name, SAMPLE);
      if (process.getuid?.() === 0) chownSync(join(folder, name), NOBODY, NOBODY);
      const owner = () => [statSync(join(folder, name)).uid, statSync(join(folder, name)).gid];
      const before = owner();
      assert.equal(run([...MERGE, '--write', name]).status, 0);
      assert.deepEqual([read(name), owner()], [run([...MERGE, '-'], SAMPLE).stdout, before]);
    });

    it('keeps hard links together', () => {
      linkSync(join(folder, 'good file.mir'), join(folder, 'twin.mir'));
      run([...MERGE, '--write', 'twin.mir']);
      assert.equal(read('good file.mir'), run([...MERGE, '-'], SAMPLE).stdout);
    });

    for (const links of [1, 2]) {
      itOnPosix(`keeps the content of a file with ${links} links if the write fails`, () => {
        write('a.mir', `${SAMPLE}${'# padding\n'.repeat(1000)}`);
        const before = read('a.mir');
        if (links > 1) linkSync(join(folder, 'a.mir'), join(folder, 'twin.mir'));
        const limited = ['-c', 'ulimit -f 8; exec "$@"', 'sh', process.execPath, PROGRAM, ...MERGE, '--write', 'a.mir'];
        const { status, stderr } = spawnSync('sh', limited, { cwd: folder, encoding: 'utf8' });
        assert.deepEqual([status, stderr, read('a.mir')], [2, 'mir-lsp: a.mir: file too large\n', before]);
      });
    }

    itOnPosix('does not replace a read-only file, though its folder may be written', () => {
      chmodSync(folder, 0o777);
      chmodSync(join(folder, 'good file.mir'), 0o444);
      // Root may write anything, so another user runs a copy that it can read.
      cpSync('dist', join(folder, 'dist'), { recursive: true });
      const dropRoot = `--import=data:text/javascript,if (process.getuid() === 0) process.setuid(${NOBODY})`;
      const args = [dropRoot, 'dist/mir-lsp.js', ...MERGE, '--write', 'good file.mir'];
      const { status, stderr } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' });
      assert.deepEqual([status, stderr], [2, 'mir-lsp: good file.mir: permission denied\n']);
      assert.equal(read('good file.mir'), SAMPLE);
    });

    it('does not touch a file that is not UTF-8', () => {
      const latin = Buffer.from(SAMPLE, 'latin1');
      write('latin.mir', latin);
      assert.equal(run([...MERGE, '--write', 'latin.mir']).status, 1);
      assert.deepEqual(readFileSync(join(folder, 'latin.mir')), latin);
    });
  });

  describe('explain', () => {
    it('gives the reason and the line at fault', () => {
      const { status, stdout } = run(['explain', `${resolve('examples/merge.mir')}:28`]);
      assert.match(stdout, /not merged with line 25: the store on line 27 may alias/);
      assert.equal(status, 0);
    });

    it('names the error that keeps the passes away', () => {
      const { status, stdout } = run(['explain', 'bad.mir:31']);
      assert.deepEqual([status, /error on line 47/.test(stdout)], [1, true]);
    });
  });
});
