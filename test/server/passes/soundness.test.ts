import assert from 'node:assert/strict';
import fc from 'fast-check';
import { attemptsAt, passNamed, runPass } from '../../../server/ide/passes';
import { Snapshot } from '../../../server/ide/snapshot';
import { editsOf } from '../../../server/ir/edit/diff';
import { finish } from '../../../server/ir/steps';
import { STEPPED_PASSES } from '../../../server/passes/index';
import { applyEdits, touches } from '../../../server/syntax/span';
import type { PassName } from '../../../shared/commands';
import { PROCESSORS } from '../../../tools/generators/builder';
import { generateFunction } from '../../../tools/generators/index';
import { errorsOf } from '../../support/checks';
import { findBehaviourChange } from '../../support/interpreter/index';

const RUNS = Number(process.env.SOUNDNESS_RUNS ?? 80);
/** A whole pass is one rewrite, so more functions fit in the same time. Fewer would miss a swap across `$exec`. */
const WHOLE_PASS_RUNS = 5 * RUNS;
/** The fixes that a pass's functions must lead to, or the check could not fail. */
const EXPECTED_CODES: Record<string, string[]> = {
  'si-load-store-opt': ['missed-merge'],
  'si-shrink-instructions': ['missed-swap', 'missed-shrink'],
  'si-fold-operands': ['missed-fold', 'dead-move'],
};

const functionOf = (snapshot: Snapshot) => snapshot.functions()[0]!.model.fn;

function forGeneratedFunctions(pass: string, numRuns: number, check: (snapshot: Snapshot) => void) {
  const property = fc.property(fc.constantFrom(...PROCESSORS), fc.noBias(fc.nat(1_000_000)), (processor, seed) => {
    const text = generateFunction(pass as PassName, processor, seed);
    const snapshot = new Snapshot(text, { llvm: '22', mtriple: 'amdgcn', mcpu: processor.name });
    assert.deepEqual(errorsOf(snapshot), []);
    check(snapshot);
  });
  fc.assert(property, { seed: 1, numRuns, endOnFailure: true, includeErrorInReport: true });
}

function assertSound(before: Snapshot, text: string, what: string) {
  const after = new Snapshot(text, before.options);
  const fault = errorsOf(after)[0]?.message ?? findBehaviourChange(functionOf(before), functionOf(after));
  assert.ok(fault === undefined, `${what}: ${fault}\n${before.text}\n${text}`);
}

for (const { name } of STEPPED_PASSES) {
  describe(`${name} keeps registers and memory as they were`, () => {
    it('when run on a whole function', () => {
      let changed = 0;
      forGeneratedFunctions(name, WHOLE_PASS_RUNS, (snapshot) => {
        const { edits } = finish(runPass(snapshot, passNamed(name)!, snapshot.functions()));
        if (edits.length > 0) changed++;
        assertSound(snapshot, applyEdits(snapshot.text, edits), name);
      });
      assert.ok(changed > WHOLE_PASS_RUNS / 2, `only ${changed} functions changed`);
    });

    it('and its survey points out all that there is to do at any instruction', () => {
      const pass = passNamed(name)!;
      const shown = (found) => [...new Set(found.map(({ span, message }) => `${span.start} ${message}`))].sort();
      forGeneratedFunctions(name, RUNS, (snapshot) => {
        const fn = functionOf(snapshot);
        const examined = fn.instructions.flatMap((instruction) =>
          pass.examine(instruction).filter(({ span }) => touches(instruction.span, span.start)),
        );
        const surveyed = finish(pass.survey(fn));
        assert.deepEqual(shown(surveyed), shown(examined.filter(({ kind }) => kind === 'opportunity')));
      });
    });

    it('after any one fix that is offered on its functions', () => {
      const counts = new Map<string, number>();
      forGeneratedFunctions(name, RUNS, (snapshot) => {
        const placed = snapshot.functions()[0]!;
        const { fn } = placed.model;
        const results = new Set<string>();
        for (const attempt of fn.instructions.flatMap((instruction) => attemptsAt(instruction))) {
          if (attempt.kind !== 'opportunity') continue;
          const text = applyEdits(snapshot.text, editsOf(fn, attempt.apply));
          assert.notEqual(text, snapshot.text, `${attempt.title} changes nothing`);
          if (results.has(text)) continue;
          results.add(text);
          counts.set(attempt.code, (counts.get(attempt.code) ?? 0) + 1);
          assertSound(snapshot, text, attempt.title);
        }
      });
      for (const code of EXPECTED_CODES[name]!) assert.ok((counts.get(code) ?? 0) > RUNS / 10, `too few ${code}`);
    });
  });
}
