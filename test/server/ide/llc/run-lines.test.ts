import assert from 'node:assert/strict';
import { runLinesOf } from '../../../../server/ide/llc/run-lines';
import { Snapshot } from '../../../../server/ide/snapshot';
import { linesOf } from '../../../../shared/lit';

const FUNCTION = '---\nname: f\nbody: |\n  bb.0:\n    S_ENDPGM 0\n';
const TEST = `# A test.
# RUN: llc -mtriple=amdgcn -mcpu=gfx1030 -mattr=+wavefrontsize64 \\
# RUN:   -passes='a,b' %s 2>&1 | llc -x mir | FileCheck %s
# RUN: not llc -march=amdgcn < %s > %t
${FUNCTION}`;

describe('RUN lines for a client', () => {
  it('gives the llc commands that read the file, as words', () => {
    assert.deepEqual(runLinesOf(new Snapshot(TEST)).commands, [
      { line: 1, arguments: ['-mtriple=amdgcn', '-mcpu=gfx1030', '-mattr=+wavefrontsize64', '-passes=a,b', '%s'] },
      { line: 3, arguments: ['-march=amdgcn'] },
    ]);
  });

  it('gives the flags of the subtarget in force', () => {
    assert.deepEqual(runLinesOf(new Snapshot(TEST, { mcpu: 'gfx1100' })).targetFlags, [
      '-mtriple=amdgcn',
      '-mcpu=gfx1100',
      '-mattr=+wavefrontsize64',
    ]);
  });

  it("leaves a function's own processor to llc", () => {
    const module = `--- |\n  target triple = "amdgcn--"\n  define void @f() "target-cpu"="gfx90a" { ret void }\n...\n`;
    const { commands, targetFlags } = runLinesOf(new Snapshot(module + FUNCTION));
    assert.deepEqual([commands, targetFlags], [[], ['-mtriple=amdgcn--']]);
  });

  it('gives every subtarget of every part that holds MIR', () => {
    const run = (cpu, part) => `# RUN: llc -mtriple=amdgcn -mcpu=${cpu} %t/${part}.mir\n`;
    const runs = `# RUN: split-file %s %t\n${run('gfx900', 'a')}${run('gfx942', 'b')}${run('gfx90a', 'a')}`;
    const text = `${runs}#--- a.mir\n${FUNCTION}#--- notes.txt\nnotes\n#--- b.mir\n${FUNCTION.trimEnd()}`;
    const { targets, commands } = runLinesOf(new Snapshot(text));
    assert.deepEqual(
      targets.map(({ flags, part }) => [flags[1], part!.start.line, linesOf(text, part!).trimEnd()]),
      [
        ['gfx900', 5],
        ['gfx90a', 5],
        ['gfx942', 13],
      ].map(([cpu, line]) => [`-mcpu=${cpu}`, line, FUNCTION.trimEnd()]),
    );
    assert.deepEqual(
      commands.map(({ part }) => part!.start.line),
      [5, 13, 5],
    );
  });
});
