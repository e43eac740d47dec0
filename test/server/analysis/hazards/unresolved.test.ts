import assert from 'node:assert/strict';
import { catalogue } from '../../../../server/analysis/hazards/catalogue';
import { paddingCoversHazard } from '../../../../server/analysis/hazards/covered';
import { Search } from '../../../../server/analysis/hazards/search';
import { isHeader } from '../../../../server/analysis/hazards/terms';
import { unresolvedHazards } from '../../../../server/analysis/hazards/unresolved';
import { hoverAt } from '../../../../server/ide/hover/index';
import { asPlainText } from '../../../../server/ide/hover/markdown';
import { Snapshot } from '../../../../server/ide/snapshot';
import { finish } from '../../../../server/ir/steps';
import { applyEdits } from '../../../../server/syntax/span';
import { HAZARD_TARGETS, HazardGenerator } from '../../../../tools/generators/hazards';
import { errorsOf } from '../../../support/checks';
import { load } from '../../../support/fixture';
import { bodyOf, BUFFER_LOAD, depctr, E, EXPORT, MASK_READ, move, optionsFor, RCP, READ_LANE, tuple } from './cases';
import { checkMended, checkPadding, messagesOf, snapshotOf, warningsOf } from './support';

const WAVE64 = 'gfx1100 +wavefrontsize64';

describe('unresolved-hazard', () => {
  it('names the register, the earlier instruction, and the wait states there and needed', () => {
    const snapshot = snapshotOf('gfx900', [READ_LANE, 'S_NOP 1', BUFFER_LOAD]);
    const [{ start, end, message, related }] = warningsOf(snapshot);
    assert.equal(
      message,
      '`valu-sgpr-vmem`: `$sgpr4` is written by `V_READFIRSTLANE_B32`; 2 wait states lie between, 5 are needed',
    );
    assert.equal(snapshot.text.slice(start, end), '$sgpr4');
    assert.deepEqual(
      related.map((each) => snapshot.text.slice(each.start, each.end)),
      ['V_READFIRSTLANE_B32'],
    );
  });

  it('lengthens the nop above, and keeps its comment', () => {
    checkMended('gfx900', READ_LANE, '-S_NOP 1 ; stays', '+S_NOP 4 ; stays', BUFFER_LOAD);
  });

  it('finds the short arm of a diamond, which llc overlooks', () => {
    const diamond = [
      READ_LANE,
      'S_CBRANCH_SCC1 %bb.2, implicit $scc',
      'bb.1:',
      'S_NOP 2',
      'S_BRANCH %bb.3',
      'bb.2:',
      'bb.3:',
    ];
    checkPadding('gfx900', ...diamond, BUFFER_LOAD);
    const { related } = checkMended('gfx900', ...diamond, '+S_NOP 3', BUFFER_LOAD);
    assert.equal(related[0]!.message, 'the earlier instruction, on the path %bb.0, %bb.2, %bb.3');
  });

  it('follows a back edge', () => {
    checkMended('gfx900', 'bb.1:', '+S_NOP 3', BUFFER_LOAD, READ_LANE, 'S_BRANCH %bb.1');
  });

  it('looks as far as gfx950 needs, where llc stops one short', () => {
    const [result, factor] = [tuple('v', 0, 16), tuple('v', 16, 8)];
    const mfma = (format: number) =>
      `${result} = V_MFMA_F32_32X32X64_F8F6F4_f8_f8_vgprcd_e64 ${factor}, ${factor}, 0, ${format}, 2, implicit $mode, ${E}`;
    const rest = ['S_NOP 15', 'S_NOP 2', move('$vgpr30', '$vgpr0')];
    checkPadding('gfx950', mfma(0), ...rest);
    assert.match(messagesOf('gfx950', mfma(0), ...rest).join(), /19 wait states lie between, 20 are needed/);
    assert.deepEqual(messagesOf('gfx950', mfma(2), ...rest), []);
  });

  it('reports once what one fix mends', () => {
    checkMended('gfx900 -xnack', READ_LANE, '+S_NOP 4', BUFFER_LOAD, BUFFER_LOAD, BUFFER_LOAD);
    assert.equal(messagesOf('gfx900', READ_LANE, BUFFER_LOAD, READ_LANE, BUFFER_LOAD).length, 2);
  });

  it('takes a wait for a mask anywhere before the next read', () => {
    const write = [MASK_READ, '$sgpr2 = S_MOV_B32 0'];
    assert.deepEqual(messagesOf(WAVE64, ...write, '$sgpr9 = S_MOV_B32 0', depctr(61854)), []);
    assert.equal(messagesOf(WAVE64, ...write, '$sgpr9 = S_MOV_B32 $sgpr2', depctr(61854)).length, 1);
  });

  it('finds a hazard for each case of a long switch', () => {
    const cases = Array.from({ length: 300 }, (_, at) => [
      ...[`bb.${2 * at + 1}:`, `S_CBRANCH_SCC1 %bb.${2 * at + 3}, implicit $scc`],
      ...[`bb.${2 * at + 2}:`, move('$vgpr3', `$vgpr${at % 3}`), 'S_ENDPGM 0'],
    ]);
    assert.equal(messagesOf('gfx1100', RCP, ...cases.flat(), 'bb.601:', 'S_ENDPGM 0').length, 100);
  });

  it('finds the near hazard below a long chain of branches without a VALU', () => {
    const chain = Array.from({ length: 300 }, (_, at) => [
      `bb.${at + 1}:`,
      `S_CBRANCH_SCC1 %bb.${at + 2}, implicit $scc`,
    ]);
    const arm = ['bb.301:', 'S_CBRANCH_SCC1 %bb.303, implicit $scc', 'bb.302:', move('$vgpr0'), '$exec = S_MOV_B64 -1'];
    const reader = ['bb.303:', move('$vgpr1'), `$vgpr2 = V_ADD_U32_e32 $vgpr0, $vgpr1, ${E}`];
    assert.match(messagesOf(WAVE64, ...chain.flat(), ...arm, ...reader).join(), /^`partial-forwarding`/);
  });

  it('asks for no priority where the calling convention is unknown', () => {
    assert.deepEqual(messagesOf('gfx1150', 'S_SETPRIO 1', EXPORT, 'S_SETPRIO 0'), []);
  });

  it('is silent on unfinished code, and where a line between cannot be read', () => {
    const options = optionsFor('gfx900');
    assert.deepEqual(
      warningsOf(load(bodyOf([READ_LANE, BUFFER_LOAD], 'before'), { ...options, options: {} }).snapshot),
      [],
    );
    assert.deepEqual(warningsOf(load(bodyOf([READ_LANE, 'S_NO', BUFFER_LOAD], 'before'), options).snapshot), []);
  });

  it('takes a nop that covers a hazard for the work of the pass, and no other nop', () => {
    const covers = (...lines: string[]) => paddingCoversHazard(snapshotOf('gfx900', lines).functions()[0]!.model.fn);
    assert.equal(covers(READ_LANE, 'S_NOP 4', BUFFER_LOAD), true);
    assert.equal(covers(READ_LANE, 'S_NOP 3', BUFFER_LOAD), false);
    assert.equal(covers('S_NOP 4', BUFFER_LOAD), false);
  });

  for (const processor of HAZARD_TARGETS) {
    const generated = () => {
      const generator = new HazardGenerator(processor);
      const text = Array.from({ length: 25 }, (_, seed) => generator.generate(seed)).join('');
      return new Snapshot(text, {
        llvm: '22',
        mtriple: 'amdgcn',
        mcpu: processor.name,
        mattr: processor.mattr,
        stage: 'finished',
      });
    };

    it(`finds all that a fresh search at each instruction does, and mends it, on ${processor.name} ${processor.mattr ?? ''}`, () => {
      let snapshot = generated();
      const summary = ({ row, later, need, distance }) => `${row.name} ${later.id} ${need - distance}`;
      for (const { fn } of snapshot.functions().map(({ model }) => model)) {
        const plain = fn.instructions
          .filter((later) => !isHeader(later))
          .flatMap((later) =>
            catalogue(fn.subtarget).flatMap(
              (row) => (row.later(later.opcode) && new Search(fn, fn.subtarget).find(row, later)) || [],
            ),
          );
        assert.deepEqual(finish(unresolvedHazards(fn, fn.subtarget)).map(summary), plain.map(summary));
      }
      assert.notEqual(warningsOf(snapshot).length, 0);
      // Two fixes for one instruction touch the same text, and a moved shift amount has hazards of its own.
      for (let round = 0; round < 4; round++) {
        const byLine = new Map(warningsOf(snapshot).map((each) => [snapshot.lines.lineOf(each.start), each]));
        snapshot = new Snapshot(
          applyEdits(
            snapshot.text,
            [...byLine.values()].flatMap(({ fixes }) => fixes!()[0]!.edits),
          ),
          snapshot.options,
        );
      }
      assert.deepEqual(
        [...warningsOf(snapshot), ...errorsOf(snapshot)].map(({ message }) => message),
        [],
      );
    });
  }
});

describe("a nop's hover", () => {
  const hoverOf = (...lines: string[]) => {
    const { snapshot, cursor } = load(bodyOf(lines, 'before'), optionsFor('gfx900'));
    return asPlainText(finish(hoverAt(snapshot, cursor))!.markdown);
  };

  it('names the hazard, both instructions, and the distance without it', () => {
    assert.match(
      hoverOf(READ_LANE, 'S_NOP 1', '‸S_NOP 2', BUFFER_LOAD),
      /Covers the hazard valu-sgpr-vmem for BUFFER_LOAD_DWORD_OFFSET on line 9: .*\. Here \$sgpr4 is written by V_READFIRSTLANE_B32 on line 6; without this, 2 wait states lie between, 5 are needed\./,
    );
  });

  it('says nothing of hazards before allocation', () => {
    assert.doesNotMatch(hoverOf('%0:vgpr_32 = IMPLICIT_DEF', '‸S_NOP 0, implicit %0'), /hazard/);
  });

  it('does not call a spare one needless', () => {
    assert.match(
      hoverOf(READ_LANE, 'S_NOP 4', '‸S_NOP 0', BUFFER_LOAD),
      /Covers no hazard that post-RA-hazard-rec knows on gfx900, though/,
    );
  });
});
