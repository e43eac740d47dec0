import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { globMatcher } from '../../../server/cli/glob';
import { PROGRAM } from '../../../tools/stdio-client';
import { SAMPLE } from '../../support/sample';

const LLC = 'llc -mtriple=amdgcn -mcpu=gfx900';
const functionOf = (...lines: string[]) =>
  `---\nname: f\nbody: |\n  bb.0:\n${lines.map((line) => `    ${line}\n`).join('')}...\n`;
const BROKEN = functionOf('S_NOPP 0', 'S_ENDPGM 0');

describe('check as a gate', () => {
  let folder: string;
  const write = (name: string, content: string | Buffer) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  };
  const check = (args: string[], nodeFlags: string[] = []) => {
    const options = { cwd: folder, encoding: 'utf8', env: {} } as const;
    const { status, stdout, stderr } = spawnSync(process.execPath, [...nodeFlags, PROGRAM, 'check', ...args], options);
    return { status, stdout, stderr };
  };
  const findings = (...args: string[]): Record<string, string>[] =>
    JSON.parse(check(['--format=json', ...args]).stdout);
  const lastLine = (...args: string[]) => check(args).stdout.split('\n').at(-2);

  beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'mir-lsp-'))));
  afterEach(() => rmSync(folder, { recursive: true }));

  it('leaves out with --lit only what is meant to fail', () => {
    write('not.mir', `# RUN: not ${LLC} %s 2>&1 | FileCheck %s\n# RUN: not --crash ${LLC} < %s\n${BROKEN}`);
    write('xfail.mir', `# XFAIL: *\n# RUN: ${LLC} %s\n${BROKEN}`);
    assert.equal(check(['.']).status, 1);
    assert.deepEqual(check(['--lit', '.']), {
      status: 0,
      stdout: '0 files checked, 2 left out as meant to fail: no errors\n',
      stderr: '',
    });

    write('mixed.mir', `# RUN: not ${LLC} %s\n# RUN: ${LLC} %s\n${BROKEN}`);
    write('no-run.mir', BROKEN);
    write('not-filecheck.mir', `# RUN: ${LLC} %s | not FileCheck %s\n${BROKEN}`);
    const runs = `# RUN: split-file %s %t\n# RUN: not ${LLC} %t/a.mir\n# RUN: ${LLC} %t/b.mir\n`;
    write('parts.mir', `${runs}#--- a.mir\n${BROKEN}#--- b.mir\n${BROKEN}`);
    assert.deepEqual(
      findings('--lit', '--level=error', '.').map(({ file, line }) => `${file}:${line}`),
      ['mixed.mir:7', 'no-run.mir:5', 'not-filecheck.mir:6', 'parts.mir:17'],
    );
  });

  it('shows and counts nothing below --level', () => {
    write('a.mir', SAMPLE);
    const severities = (...args: string[]) => new Set(findings(...args, 'a.mir').map(({ severity }) => severity));
    assert.deepEqual(severities(), new Set(['info', 'hint']));
    assert.deepEqual(severities('--level', 'info'), new Set(['info']));
    assert.equal(check(['--level', 'warning', 'a.mir']).stdout, '1 file checked: no errors\n');
    assert.match(check(['--level', 'hint', 'a.mir']).stdout, / hint: /);
  });

  it('leaves out what --exclude matches, named or found', () => {
    for (const name of ['a.mir', 'a-bad.mir', 'Inputs/b.mir', 'Inputs/c.mir']) write(name, BROKEN);
    const files = findings('--level=error', '--exclude', 'Inputs', '--exclude', '*-bad.mir', '.', 'Inputs/c.mir');
    assert.deepEqual(
      files.map(({ file }) => file),
      ['a.mir'],
    );
  });

  for (const [glob, matched, other] of [
    ['a', 'x/a/b.mir', 'x/aa/b.mir'],
    ['./a/', 'a/b.mir', 'b/a.mir'],
    ['a/*.mir', 'a/b.mir', 'a/b/c.mir'],
    ['a/**/c.mir', 'a/c.mir', 'b/c.mir'],
    ['**/a/**', 'a/b/c.mir', 'b/a.mir'],
    ['{a,b?}[!0-4].mir', 'bb5.mir', 'bb4.mir'],
    ['a+(b).mir', 'a+(b).mir', 'aab.mir'],
    [join(process.cwd(), 'a'), 'a/b.mir', 'b/b.mir'],
  ] as const) {
    it(`has a glob match ${matched} and not ${other}`, () =>
      assert.deepEqual([matched, other].map(globMatcher([glob])), [true, false]));
  }

  it('shows a repeated finding once in text, and counts each', () => {
    write('a.mir', `# RUN: ${LLC} %s\n${functionOf('S_NOPP 0', 'S_NOPP 1', 'S_NOPE 0', 'S_NOPP 2')}`);
    const { stdout } = check(['a.mir']);
    assert.deepEqual(stdout.match(/^a\.mir:\d+(?=:\d+: error)|^repeated.*/gm), [
      'a.mir:6',
      'repeated: 3 times in this file, on lines 6, 7, 9 (--all lists them)',
      'a.mir:8',
    ]);
    assert.equal(check(['--all', 'a.mir']).stdout.match(/: error: /g)?.length, 4);
    assert.equal(lastLine('a.mir', 'missing.mir'), '1 file checked, 1 could not be checked: 4 errors');
  });

  it('describes every code in SARIF, and lists hints only with --all', () => {
    write('a.mir', SAMPLE);
    write('binary.mir', Buffer.from([0xff]));
    const sarif = (...args: string[]) => JSON.parse(check(['--format=sarif', ...args, '.']).stdout);
    const codes = (log: ReturnType<typeof sarif>): string[] =>
      log.runs[0].results.map(({ ruleId }: Record<string, string>) => ruleId);
    const all = sarif('--all');
    const helped = all.runs[0].tool.driver.rules.flatMap((rule: { id: string; help: { text: string } }) =>
      rule.help.text ? rule.id : [],
    );
    assert.deepEqual(
      codes(all).filter((code) => !helped.includes(code)),
      [],
    );
    assert.deepEqual(
      codes(all),
      findings('.').map(({ code }) => code),
    );
    assert.deepEqual(
      codes(sarif()),
      findings('--level=info', '.').map(({ code }) => code),
    );
    assert.doesNotMatch(JSON.stringify(all.runs[0].tool), /\]\([\w-]+\.md/);
    assert.match(all.$schema, /sarif-schema-2\.1\.0\.json$/);
  });

  describe('with threads', () => {
    const PADDING = `# ${'-'.repeat(600_000)}\n`;
    const inWorkers = (code: string) => {
      write('hook.cjs', `if (!require('node:worker_threads').isMainThread) ${code}`);
      return ['--require', './hook.cjs'];
    };
    beforeEach(() => {
      for (const [index, text] of [SAMPLE, BROKEN, SAMPLE, SAMPLE, BROKEN, SAMPLE].entries())
        write(`${index}.mir`, text + PADDING);
    });

    for (const format of ['text', 'json', 'sarif']) {
      it(`writes the same ${format} as with one`, () => {
        const args = ['--format', format, '.', 'missing.mir'];
        assert.deepEqual(check(['--jobs=3', ...args]), check(['--jobs=1', ...args]));
      });
    }

    it('names the file that a failed thread held, and checks the others', () => {
      const { status, stdout, stderr } = check(['--jobs=2', '.'], inWorkers(`throw new Error('no memory')`));
      assert.deepEqual([status, stderr], [2, 'mir-lsp: 1.mir: not checked, as its thread failed: no memory\n']);
      assert.match(stdout, /^5 files checked, 1 could not be checked: 1 error/m);
    });

    it('starts none for little input or --jobs 1', () => {
      const dying = inWorkers('process.exit(0)');
      const calls = [
        ['--jobs=2', '0.mir', '2.mir'],
        ['--jobs=1', '.'],
        ['--jobs=2', '.'],
      ];
      assert.deepEqual(
        calls.map((args) => check(args, dying).status),
        [0, 1, 2],
      );
    });
  });
});
