import assert from 'node:assert/strict';
import { Container } from '../../../server/target/table/container';
import { TableTarget } from '../../../server/target/table/target';
import { compact } from '../../../server/tables/compact';

const FIRST_TARGET_TYPE = 13;

/** A dump of a release after 22 with just these opcodes, whose operands are pairs of a type and a name id. */
function compactFork(opcodes) {
  const doubts: string[] = [];
  const dump = {
    ...{ architecture: 'amdgpu', version: '23.0.0git', release: 23, flagBits: {}, targetIndependentCount: 0 },
    ...{ firstTargetOperandType: FIRST_TARGET_TYPE, firstGenericOperandType: 6, lastGenericOperandType: 11 },
    opcodes: Object.entries(opcodes).map(([name, operands]) => ({
      ...{ name, defCount: 1, bytes: 4, flags: '0', targetFlags: '0', implicitDefs: [], implicitUses: [] },
      operands: operands.map(([type, nameId]) => [type, nameId, -1, 0, 0]),
    })),
    registers: [{ name: 'noreg', encoding: 0, hasDwarfNumber: false, parts: [], units: [] }],
    ...{ intrinsics: [], classes: [], subRegIndices: [], registerMasks: {}, banks: {}, features: {}, processors: {} },
    ...{ directFlags: [], bitmaskFlags: [], memoryFlags: [], targetIndices: [] },
    ...{ subtargets: [], operandClasses: [], encodings: [], reserved: [], mnemonics: {} },
  };
  const table = compact(dump, { newest: undefined, doubt: (message) => doubts.push(message) });
  return { target: new TableTarget(new Container(table, 'fork')), doubts };
}

describe('making a table from a fork', () => {
  it('labels what the anchors know and reports the rest', () => {
    const { target, doubts } = compactFork({
      S_NEW: [
        [2, 5],
        [FIRST_TARGET_TYPE + 3, 6],
        [FIRST_TARGET_TYPE + 4, 7],
      ],
      S_ADDK_I32: [[2, 5]],
      S_MOV_B32: [
        [2, 5],
        [FIRST_TARGET_TYPE + 3, -1],
      ],
    });
    assert.equal(target.release, 23);
    assert.deepEqual(
      target.opcode('S_NEW')!.slots.map(({ name, kind }) => [name, kind]),
      [
        ['sdst', 'register'],
        [undefined, 'source'],
        [undefined, 'other'],
      ],
    );
    assert.deepEqual(
      doubts.filter((doubt) => doubt.includes('S_NEW')),
      [
        'no anchor names operand 1 of S_NEW',
        'no anchor names operand 2 of S_NEW',
        'no anchor labels operand type 17, as of operand 2 of S_NEW',
      ],
    );
    assert.ok(doubts.includes('bit 0 of the target flags does not seem to mean SALU'));
  });

  it('leaves an operand unnamed where anchors disagree', () => {
    const { target, doubts } = compactFork({
      S_ADDK_I32: [[2, 0]],
      S_ATC_PROBE_IMM: [
        [2, 0],
        [2, 1],
      ],
    });
    assert.deepEqual(
      target.opcode('S_ATC_PROBE_IMM')!.slots.map(({ name }) => name),
      [undefined, 'sbase'],
    );
    assert.ok(doubts.includes('operand sdata of S_ATC_PROBE_IMM contradicts an earlier anchor'));
  });
});
