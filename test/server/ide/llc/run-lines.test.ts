import assert from 'node:assert/strict';
import { runLinesOf } from '../../../../server/ide/llc/run-lines';
import { Snapshot } from '../../../../server/ide/snapshot';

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
    assert.deepEqual(runLinesOf(new Snapshot(module + FUNCTION)), { commands: [], targetFlags: ['-mtriple=amdgcn--'] });
  });
});
