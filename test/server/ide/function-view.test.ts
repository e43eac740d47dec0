import assert from 'node:assert/strict';
import { functionViewAt, pressureLenses } from '../../../server/ide/function-view';
import { finish } from '../../../server/ir/steps';
import { PROCESSORS } from '../../../tools/generators/builder';
import { generateLoop } from '../../../tools/generators/loops';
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
      [
        [5, 7, 8, 9, 10],
        [0, 2, 3, 3, 0],
        {
          count: 3,
          line: 8,
          values: [
            { name: '%1', count: 2, line: 7 },
            { name: '%2', count: 1, line: 8 },
          ],
        },
      ],
    );
  });
});

describe('the values that are live at a peak', () => {
  const viewOf = (fixture) => finish(functionViewAt(load(fixture).snapshot, 0))!;
  const listed = (fixture) =>
    viewOf(fixture).pressure!.peaks.vgpr.values.map(({ name, count, line }) => `${name} ${count} @${line}`);

  it('include one that only passes through the block, and only the live part of a tuple', () => {
    const fixture = `
      bb.0:
        %through:vgpr_32 = IMPLICIT_DEF
        %1:vreg_128 = IMPLICIT_DEF
      bb.1:
        %2:vreg_96 = IMPLICIT_DEF
        S_NOP 0, implicit %2, implicit %1.sub0_sub1
      bb.2:
        S_NOP 0, implicit %through`;
    assert.deepEqual(listed(fixture), ['%2 3 @8', '%1 2 @6', '%through 1 @5']);
  });

  it('are, once allocated, what one operand wrote or one live-in brought', () => {
    const fixture = `
      liveins: $vgpr0_vgpr1
      $vgpr2 = V_MOV_B32_e32 0, implicit $exec
      $vgpr2 = V_MOV_B32_e32 1, implicit $exec
      $vgpr4_vgpr5_vgpr6_vgpr7 = GLOBAL_LOAD_DWORDX4 $vgpr0_vgpr1, 0, 0, implicit $exec
      GLOBAL_STORE_DWORDX4 $vgpr0_vgpr1, $vgpr4_vgpr5_vgpr6_vgpr7, 0, 0, implicit $exec, implicit $vgpr2`;
    assert.deepEqual(listed(fixture), ['$vgpr[4:7] 4 @8', '$vgpr[0:1] 2 @5', '$vgpr2 1 @7']);
  });

  it('add up to the peak', () => {
    for (let seed = 0; seed < 40; seed++) {
      for (const { count, values } of Object.values(viewOf(generateLoop(PROCESSORS[3]!, seed)).pressure!.peaks)) {
        assert.equal(
          values.reduce((sum, value) => sum + value.count, 0),
          count,
          `seed ${seed}`,
        );
      }
    }
  });
});
