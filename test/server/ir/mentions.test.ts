import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Snapshot } from '../../../server/ide/snapshot';
import { editsOf } from '../../../server/ir/edit/diff';
import { WorkingCopy } from '../../../server/ir/edit/working-copy';
import type { MachineFunction } from '../../../server/ir/function';
import { finish } from '../../../server/ir/steps';
import { PASSES } from '../../../server/passes/index';
import { PROCESSORS } from '../../../tools/generators/builder';
import { generateFunction } from '../../../tools/generators/index';
import { PASS_NAMES } from '../../../shared/commands';
import { loadFunction } from '../../support/fixture';
import { fuzzSettings } from '../../support/sample';

const placesOf = (fn: MachineFunction) =>
  fn.registers.map((register) => register.mentions().map(({ parent, index }) => `${parent.id}.${index}`));

describe('operands that are made on demand', () => {
  const USES = `
    %0:vgpr_32 = IMPLICIT_DEF
    %1:vgpr_32 = IMPLICIT_DEF
    ‸%2:vgpr_32 = V_SUB_U32_e32 %0, %1, implicit $exec
    DBG_VALUE %0, $noreg
    %3:vgpr_32 = V_OR_B32_e32 %0, %0, implicit $exec`;

  it('are the same objects from the instruction and from the register, whichever is asked first', () => {
    const { fn, atCursor } = loadFunction(USES);
    assert.ok(atCursor.operands[1] === fn.register('0')!.uses.first);
    assert.ok(fn.register('0')!.uses.last === fn.instructions[4]!.operands[2]);
    assert.deepEqual(placesOf(fn)[0], ['0.0', '2.1', '4.1', '4.2', '3.0']);
  });

  it('stay out of a list that is first asked for after they were erased', () => {
    const { fn, atCursor } = loadFunction(USES);
    const copy = new WorkingCopy(fn);
    copy.trial(() => {
      copy.erase(atCursor);
      assert.deepEqual(placesOf(fn).slice(1, 3), [['1.0'], []]);
    });
    assert.deepEqual(placesOf(fn).slice(1, 3), [['1.0', '2.2'], ['2.0']]);
  });

  it('keep their registers when they change places first', () => {
    const { fn, atCursor } = loadFunction(USES);
    const [result, left, right, exec] = atCursor.operands;
    new WorkingCopy(fn).setOperands(atCursor, [result!, right!, left!, exec!]);
    assert.deepEqual(placesOf(fn)[1], ['1.0', '2.1']);
  });

  it('show a new register to an instruction that has not made the others', () => {
    const { fn, atCursor } = loadFunction(USES);
    const [zero, one] = fn.registers;
    new WorkingCopy(fn).replaceRegister(one!, zero!);
    assert.equal(atCursor.virtualRegisterAt(2)?.name, '0');
    assert.equal(atCursor.names(one!), false);
  });

  it('give each pass the results that it has when all are made first', () => {
    const sample = fc.tuple(fc.constantFrom(...PASS_NAMES), fc.constantFrom(...PROCESSORS), fc.noBias(fc.nat(9999)));
    const property = fc.property(sample, (source) => {
      const pass = PASSES.find(({ name }) => name === source[0])!;
      const options = { llvm: '22', mtriple: 'amdgcn', mcpu: source[1].name };
      const resultsAfter = (prepare: (fn: MachineFunction) => unknown) => {
        const build = () => {
          const { fn } = new Snapshot(generateFunction(...source), options).functions()[0]!.model;
          prepare(fn);
          return fn;
        };
        const sightings = finish(pass.survey(new WorkingCopy(build()))).map(({ span, message }) => ({ span, message }));
        return { sightings, edits: editsOf(build(), (copy) => pass.run(copy)) };
      };
      const makeAll = (fn: MachineFunction) => [fn.instructions.map(({ operands }) => operands), placesOf(fn)];
      assert.deepEqual(
        resultsAfter(() => undefined),
        resultsAfter(makeAll),
      );
    });
    fc.assert(property, fuzzSettings(90));
  });
});

describe('a regular register', () => {
  const DEF = '%0:vreg_64 = IMPLICIT_DEF';
  const USE = 'S_NOP 0, implicit %0';
  const irregularIn = (...lines: string[]) =>
    loadFunction(lines.join('\n')).fn.irregularRegisters.map(({ name }) => name);

  it('has one def above its uses, debug ones aside', () => {
    assert.deepEqual(irregularIn('DBG_VALUE %0, $noreg', DEF, USE, USE), []);
  });

  for (const [what, lines] of Object.entries({
    'two defs': [DEF, DEF],
    'no def': ['S_NOP 0, implicit %0:vreg_64'],
    'a use above its def': [USE, DEF],
    'a use in its def': ['%0:vreg_64 = COPY %0'],
    'a def of a part': ['%0.sub0:vreg_64 = IMPLICIT_DEF'],
    'a dead def': [`dead ${DEF}`],
    'a killed use': [DEF, 'S_NOP 0, implicit killed %0'],
    'a use in a PHI': [DEF, '%1:vreg_64 = PHI %0, %bb.0'],
    'a use in a bundle': [DEF, 'BUNDLE {', USE, '}'],
  })) {
    it(`is not one with ${what}`, () => assert.deepEqual(irregularIn(...lines), ['0']));
  }
});
