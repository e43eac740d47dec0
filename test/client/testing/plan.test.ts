import assert from 'node:assert/strict';
import { holds } from '../../../client/testing/features';
import { planRun } from '../../../client/testing/plan';
import { testScriptOf } from '../../../server/ide/llc/test-script';
import { Snapshot } from '../../../server/ide/snapshot';

const LLC = { program: 'llc', version: '22.1.0', hasAssertions: false, targets: ['amdgcn'], allowedFlags: ['--mine'] };
const plan = (line: string) => planRun(testScriptOf(new Snapshot(`# RUN: ${line}\n`)).runs[0]!, LLC).flat();

describe('planning a RUN line', () => {
  it('keeps what is written, with each flag as one word', () => {
    const [llc, check] = plan('not llc -mcpu gfx900 -mine 3 -o %t.s %s 2>&1 | FileCheck -check-prefix A -D V=1 %s');
    assert.deepEqual(llc, {
      ...{ tool: 'llc', expects: 'failure', flags: ['-mcpu=gfx900', '-mine=3'] },
      ...{ files: ['%s'], named: '%t.s', stderr: 'stdout' },
    });
    assert.deepEqual(check!.flags, ['--dump-input=never', '--check-prefix=A', '-DV=1']);
  });

  it('takes the branch that holds for the llc', () => {
    assert.deepEqual(plan('llc %if asserts %{ -debug %} %else %{ -O0 %} %s')[0]!.flags, ['-O0']);
  });

  for (const [line, reason] of [
    ['sed s/a/b/ %s | llc', /`sed`/],
    ['./llc %s', /`.\/llc`/],
    ['env A=1 llc %s', /`env`/],
    ['llc %s || true', /`\|\|` needs a shell/],
    ['llc $(cat flags) %s', /needs lit's configuration or a shell/],
    ['llc %{flags} %s', /`%\{flags\}`/],
    ['llc %if windows %{ -O0 %} %s', /`%if`/],
    ['llc -time-trace %s', /`-time-trace`.*allowedFlags/],
    ['llc -mine=a/b %s', /`-mine=a\/b`/],
    ['llc %S/Inputs/a.mir', /neither the test/],
    ['llc -filetype=obj %s', /-filetype=obj/],
    ['llc %s -o out.s', /`out.s`/],
    ['llc %s > %s', /changes `%s`/],
    ['llc %s > %t/../a', /changes/],
    ['rm -rf %S', /changes `%S`/],
    ['split-file %s parts', /`parts`/],
    ['FileCheck %s -input-file=notes.txt', /`notes.txt`/],
    ['FileCheck %s --help', /`--help`/],
    ['llc-14 %s', /another release/],
    ['split-file %s /dev/null', /only `split-file/],
    ['FileCheck -dump-input-on-failure -check-prefix=A %s', /-dump-input-on-failure/],
    ['FileCheck -dump-input=help %s', /checks nothing/],
    ['', /no command/],
  ] as const) {
    it(`skips "${line}"`, () => assert.throws(() => plan(line), reason));
  }

  it('decides the features that llc shows, and no others', () => {
    const expressions = ['amdgpu-registered-target && !asserts', 'asserts && linux', 'asserts || linux', '!(asserts)'];
    assert.deepEqual(
      expressions.map((expression) => holds(expression, LLC)),
      [true, false, undefined, undefined],
    );
  });
});
