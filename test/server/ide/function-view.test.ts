import assert from 'node:assert/strict';
import { functionViewAt, pressureLenses } from '../../../server/ide/function-view';
import { finish } from '../../../server/ir/steps';
import { load } from '../../support/fixture';

const LOOP = `
  bb.0.entry:
    %0:sreg_32 = S_MOV_B32 0
  bb.1:
    %1:vreg_64 = IMPLICIT_DEF
    %2:vgpr_32 = COPY %0
    S_NOP 0, implicit %1, implicit %2
    S_CBRANCH_SCC1 %bb.1, implicit undef $scc
  bb.2:`;

describe('the pressure lens', () => {
  it('gives the peak of each file in use, and where it is', () => {
    const { text, snapshot } = load(LOOP);
    const lenses = finish(pressureLenses(snapshot));
    assert.deepEqual(
      lenses.map(({ title, peak }) => `${title} at ${text.slice(peak, peak + 2)}`),
      ['peak 1 SGPR at %0', 'peak 3 VGPRs at %2'],
    );
  });

  it('is absent when turned off, and for other targets', () => {
    assert.deepEqual(finish(pressureLenses(load(LOOP, { options: { codeLens: { pressure: false } } }).snapshot)), []);
    assert.deepEqual(finish(pressureLenses(load('$eax = MOV32ri 0', { mtriple: 'x86_64' }).snapshot)), []);
  });
});

describe('the view of a function', () => {
  it('has its blocks, its edges and the pressure on each line', () => {
    const { blocks, pressure } = finish(functionViewAt(load(LOOP).snapshot, 0))!;
    assert.deepEqual(blocks, [
      { label: 'bb.0.entry', firstLine: 4, lastLine: 5, instructionCount: 1, successors: [1] },
      { label: 'bb.1', firstLine: 6, lastLine: 10, instructionCount: 4, successors: [1, 2] },
      { label: 'bb.2', firstLine: 11, lastLine: 11, instructionCount: 0, successors: [] },
    ]);
    assert.deepEqual(
      [pressure?.lines, pressure?.vgpr, pressure?.peaks.vgpr],
      [[5, 7, 8, 9, 10], [0, 2, 3, 3, 0], { count: 3, line: 8 }],
    );
  });
});
