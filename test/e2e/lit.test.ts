// RUN lines with the real llc and FileCheck, but without an editor.
import assert from 'node:assert/strict';
import { findFileCheck, findLlc } from '../../client/llc/find';
import { runTest } from '../../client/testing/run-test';
import { locateLlcErrors } from '../../server/ide/llc/locate-errors';
import { testScriptOf } from '../../server/ide/llc/test-script';
import { Snapshot } from '../../server/ide/snapshot';
import { mark, unmark } from '../support/fixture';
import { functionWith, litTest } from '../support/lit-test';
import { program } from './support/programs';

const LLC = 'llc -mtriple=amdgcn -mcpu=gfx900 -run-pass=none';
const GOOD = functionWith('f', 'CHECK: S_ENDPGM 0');
const runLines = (...lines: string[]) => lines.map((line) => `# RUN: ${line}\n`).join('');

describe('running a test', () => {
  let llc;
  before(async () => {
    program('FileCheck-22');
    const found = await findLlc({ configured: program('llc-22'), folder: undefined, release: 22, searchPath: '' });
    llc = { ...found, timeoutSeconds: 120, allowedFlags: [] };
  });

  /** Checks that the failures stand on the marked ranges. Gives each line's state, and what is said of it. */
  async function run(marked: string, job = {}) {
    const { text, ranges } = unmark(marked);
    const snapshot = new Snapshot(text);
    const { lines, file } = snapshot;
    const position = (offset) => ({
      line: lines.lineOf(offset),
      character: offset - lines.startOf(lines.lineOf(offset)),
    });
    const offset = ({ line, character }) => lines.startOf(line) + character;
    const span = ({ start, end }) => ({ start: offset(start), end: offset(end) });
    const script = testScriptOf(snapshot);
    const verdicts = await runTest({
      ...{ name: 'a test.mir', text, script, wanted: [...script.runs.keys()], llc, log: () => undefined },
      fileCheck: findFileCheck(llc, process.env.PATH!),
      locate: async (stderr, part) =>
        locateLlcErrors(file, stderr, part && span(part)).map(({ start, end, message }) => ({
          range: { start: position(start), end: position(end) },
          message,
        })),
      ...job,
    });
    const failures = [...verdicts.values()].flatMap((verdict) => (verdict.state === 'failed' ? verdict.failures : []));
    assert.equal(
      mark(
        text,
        failures.flatMap(({ range }) => (range ? span(range) : [])),
      ),
      mark(text, ranges),
    );
    return [...verdicts.values()]
      .map((verdict) => [verdict.state, verdict.reason ?? verdict.failures?.[0].message ?? []].flat().join(': '))
      .join('\n');
  }

  it('passes, also with CRLF', async () => {
    const test = litTest('CHECK-LABEL: name: f\nCHECK: S_ENDPGM 0');
    for (const text of [test, test.replaceAll('\n', '\r\n')]) assert.equal(await run(text), 'passed');
  });

  it('puts a failure on its pattern, with what llc printed there', async () => {
    assert.match(
      await run(litTest('CHECK: bb.0:\né   CHECK-NEXT:    «S_NOP  0»')),
      /^failed: llc printed: S_ENDPGM 0\n/,
    );
    assert.match(await run(litTest('CHECK-NOT: «S_ENDPGM»')), /^failed: llc printed: S_ENDPGM 0\n.*excluded/);
    assert.match(await run(litTest('CHECK: body:\nCHECK-NEXT: «S_ENDPGM»')), /^failed: llc printed: bb.0:/);
    assert.match(await run(litTest('CHECK: S_ENDPGM [[V:0]]\nCHECK: «a:1:1: error: [[V]]»')), /with "V" equal to "0"/);
  });

  it('reports the first failure under each label', async () => {
    await run(
      litTest('CHECK-LABEL: name: f\nCHECK: «S_NOP»') + functionWith('g', 'CHECK-LABEL: name: g\nCHECK: «S_NOP»'),
    );
  });

  it("leaves a failure that has no line on the RUN line, and puts llc's on its own", async () => {
    assert.match(await run(litTest('CHECK: bb.0', '-check-prefix=A')), /^failed: no check strings found/);
    assert.match(await run(litTest('CHECK: bb.0', '-implicit-check-not=S_END')), /^failed: llc printed: S_ENDPGM/);
    assert.match(await run(litTest('CHECK: bb.0').replace('S_ENDPGM', '«S_END»')), /unknown machine instruction/);
  });

  it('tells a failure from a crash under `not`, and merges the streams', async () => {
    const crashing = functionWith('f', 'CHECK: Bad machine code').replace('S_ENDPGM 0', 'S_ENDPGM 0, 0');
    const lines = ['not --crash', 'not'].map((not) => `${not} ${LLC} -o - %s 2>&1 | FileCheck %s`);
    assert.match(await run(runLines(...lines) + crashing), /^passed\nfailed: llc ended with SIG.*expects it to fail/);
    assert.match(await run(runLines(`not ${LLC} -o - %s`) + GOOD), /^failed: llc succeeded, but/);
  });

  it('splits the file, also for one line that is run alone', async () => {
    const lines = ['a', 'b', 'c'].map((part) => `${LLC} -o - %t/${part}.mir | FileCheck %t/${part}.mir`);
    const parts = [GOOD, functionWith('f', 'CHECK: «S_NOP»'), GOOD.replace('S_ENDPGM 0\n...', '«S_END» 0\n...')];
    for (const split of ['split-file', 'split-file --leading-lines']) {
      const text =
        runLines(`rm -rf %t && ${split} %s %t`, ...lines) +
        parts.map((part, at) => `#--- ${'abc'[at]}.mir\n${part}`).join('');
      assert.match(await run(text), /^passed\npassed\nfailed: llc printed[^]*\nfailed: unknown machine/);
      assert.equal(await run(text.replace(/[«»]/g, ''), { wanted: [1] }), 'passed');
    }
  });

  it('hands temporary files from line to line', async () => {
    const lines = [
      `${LLC} %s -o %t.mir 2> %t.err`,
      'FileCheck %s < %t.mir',
      'cat %t.mir | FileCheck %s',
      'count 0 < %t.err',
    ];
    assert.equal(await run(runLines(...lines) + GOOD), 'passed\npassed\npassed\npassed');
  });

  it('never passes a line that was not run as written', async () => {
    const lines = ['sed s/a/b/ %s > %t.mir', `not ${LLC} %t.mir`, `${LLC} -o - %s`];
    assert.match(await run(runLines(...lines) + GOOD), /^skipped: .*`sed`.*\nskipped: .*line 1.*\npassed$/);
    assert.match(await run(runLines(`not ${LLC} %t.mir`) + GOOD), /^skipped: no line before it/);
    assert.match(await run(`# REQUIRES: asserts\n${litTest('CHECK: bb')}`), /^skipped: `REQUIRES: asserts`/);
    assert.match(await run(`# DEFINE: %a = 1\n${litTest('CHECK: bb')}`), /^skipped: lit would refuse line 1/);
    assert.match(await run(litTest('CHECK: bb'), { fileCheck: undefined }), /^skipped: no FileCheck/);
    assert.match(await run(runLines(`not ${LLC} %s`) + GOOD, { signal: AbortSignal.abort() }), /^skipped: .*cancelled/);
  });

  it('fails where split-file, rm or mkdir would', async () => {
    for (const parts of ['', '#--- a\n#--- a\n', '#--- a \n', '#---  a\n']) {
      assert.match(await run(runLines('split-file %s %t') + parts), /^failed: split-file found/);
    }
    assert.equal(await run(`${runLines('split-file %s %t')}#--- a\r\n#--- b`), 'passed');
    for (const line of ['rm %t', 'mkdir %t && mkdir %t', 'mkdir %t && rm -f %t', 'mkdir %t/a/b']) {
      assert.match(await run(runLines(line)), /^failed/);
    }
  });

  it('turns the verdict round under XFAIL', async () => {
    assert.match(await run(`# XFAIL: *\n${litTest('CHECK: S_NOP')}`), /^skipped: it fails, as/);
    assert.match(await run(`# XFAIL: *\n${litTest('CHECK: bb')}`), /^failed: The test passes/);
    assert.match(await run(`# XFAIL: expensive_checks\n${litTest('CHECK: bb')}`), /^skipped: only lit's/);
  });
});
