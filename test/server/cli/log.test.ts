import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MAX_FILE_LENGTH } from '../../../server/ide/limits';
import { PROGRAM } from '../../../tools/stdio-client';
import { after, ALLOCATED } from '../../support/logs';

const EXAMPLE = 'examples/pipeline.log';
const lineOf = (text: string) =>
  String(
    readFileSync(EXAMPLE, 'utf8')
      .split('\n')
      .findIndex((line) => line.includes(text)) + 1,
  );
const run = (args: string[], input?: string | Buffer) =>
  spawnSync(process.execPath, [PROGRAM, ...args], { input, encoding: 'utf8' });

describe('mir-lsp log', () => {
  it('lists the passes that changed each function', () => {
    const { stdout } = run(['log', EXAMPLE]);
    assert.match(stdout, /^pair: 13 dumps, 10 changed\n +2 {2}amdgpu-isel\n/);
    assert.doesNotMatch(stdout, /gcn-dpp-combine/);
  });

  it('says once that the lines of a log have a prefix, and how to remove it', () => {
    const prefixed = (prefix: string) => readFileSync(EXAMPLE, 'utf8').replace(/^/gm, prefix);
    for (const prefix of ['2026-01-02T03:04:05.6789012Z ', '# | ', '    ']) {
      const advice = `\`cut -b ${prefix.length + 1}-\``;
      const findings = JSON.parse(run(['check', '--format', 'json', '-'], prefixed(prefix)).stdout);
      assert.equal(findings.length, 1);
      assert.ok(findings[0].message.includes(advice));
      assert.ok(run(['log', '-'], prefixed(prefix)).stderr.includes(advice));
    }
    assert.equal(run(['check', '-'], prefixed('# CHECK: ')).status, 0);
    assert.equal(run(['check', '-'], after('a', 'S_ENDPGM 0').replace(/^/gm, '    ')).status, 0);
  });

  it('lists every dump as JSON, also from a pipe', () => {
    const log =
      after('a', 'S_ENDPGM 0') + after('b', 'S_NOP 0', { name: 'g' }) + after('c', '0B\tbb.0:\n16B\t  S_ENDPGM 0');
    assert.deepEqual(JSON.parse(run(['log', '--format', 'json', '--function', 'f', '-'], log).stdout), [
      { line: 1, pass: 'a', when: 'after', function: 'f', changed: true, cut: false },
      { line: 17, pass: 'c', when: 'after', function: 'f', changed: false, cut: false },
    ]);
  });

  it('shows a diff, a history and a file', () => {
    const merged = lineOf('DS_READ2');
    assert.match(
      run(['log', '--diff', merged, EXAMPLE]).stdout,
      /^\+\+\+ pair, si-load-store-opt.*\n@@[^]*\n- .*DS_READ_B32.*\n\+ .*DS_READ2/m,
    );
    const [first] = JSON.parse(run(['log', '--format', 'json', '--history', merged, EXAMPLE]).stdout);
    assert.deepEqual([first.line, first.pass, first.change], [Number(merged), 'si-load-store-opt', 'merged']);
    const file = run(['log', '--extract', merged, EXAMPLE]).stdout;
    assert.match(run(['check', '--level', 'warning', '-'], file).stdout, /^1 file checked: no errors/);
  });

  for (const [args, status, message] of [
    [['--history', '2', EXAMPLE], 2, /no instruction on line 2/],
    [['--diff', '1', EXAMPLE], 2, /no dump of machine code on line 1/],
    [['--extract', '99999', EXAMPLE], 2, /no dump of machine code on line 99999/],
    [['--diff', 'x', EXAMPLE], 2, /takes a line of the log/],
    [['--diff', '2', '--extract', '2', EXAMPLE], 2, /only one of/],
    [['--function', 'pairs', EXAMPLE], 2, /did you mean 'pair'/],
    [['examples'], 2, /examples: .*directory/],
    [['examples/merge.mir'], 1, /holds no dump/],
  ] as const) {
    it(`ends with ${status} for: ${args.join(' ')}`, () => {
      const result = run(['log', ...args]);
      assert.deepEqual([result.status, result.stdout], [status, '']);
      assert.match(result.stderr, message);
    });
  }
});

describe('a log in the other commands', () => {
  it('is checked and explained, but not rewritten', () => {
    assert.equal(run(['check', EXAMPLE]).stdout, '1 file checked: no errors\n');
    assert.match(run(['explain', `${EXAMPLE}:${lineOf('V_MUL_F32_e64')}`]).stdout, /\[missed-/);
    const { status, stdout, stderr } = run(['opt', '--pass', 'si-fold-operands', EXAMPLE]);
    assert.deepEqual([status, stdout], [1, '']);
    assert.match(stderr, /this is a log/);
  });

  it('is checked past the limit for a file, from disk and from a pipe, whatever bytes its noise has', () => {
    const noise = Buffer.alloc(MAX_FILE_LENGTH, `${'\xff'.repeat(1023)}\n`, 'latin1');
    const broken = after('b', 'S_ENDPGM 0, implicit $vgpr1', { properties: ALLOCATED });
    const log = Buffer.concat([Buffer.from(after('a', 'S_ENDPGM 0')), noise, Buffer.from(broken)]);
    const folder = mkdtempSync(join(tmpdir(), 'mir-lsp-log-'));
    try {
      writeFileSync(join(folder, 'log'), log);
      for (const { stdout } of [run(['check', join(folder, 'log')]), run(['check', '-'], log)])
        assert.match(stdout, /:32781:15: error: .*first seen after b.*\n {2}S_ENDPGM 0, implicit \$vgpr1\n/);
    } finally {
      rmSync(folder, { recursive: true });
    }
  });
});
