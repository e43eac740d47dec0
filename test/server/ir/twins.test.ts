import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Snapshot } from '../../../server/ide/snapshot';
import { unrolledKernel } from '../../../tools/bench/inputs';
import { diagnosticsOf } from '../../support/checks';
import { fuzzSettings } from '../../support/sample';

const KERNEL = unrolledKernel(320);
/** A comment of its own on each line leaves no two lines with one form. */
const withoutForms = (text: string) => text.replace(/(?<=^ {4}[%A-Z].*)$/gm, (_, offset) => ` ; ${offset}`);
const twinCount = (text: string) =>
  new Snapshot(text).functions()[0]!.model.fn.instructions.filter(({ twin }) => twin).length;

function summary(text: string) {
  const snapshot = new Snapshot(text);
  return diagnosticsOf(snapshot).map(
    ({ start, code, message }) => `${snapshot.lines.lineOf(start)} ${code} ${message}`,
  );
}

describe('lines of one form', () => {
  it('are most of a long function', () => {
    assert.ok(twinCount(KERNEL) > 200);
    assert.equal(twinCount(withoutForms(KERNEL)), 0);
  });

  it('get the diagnostics that they would on their own, whichever registers they name', () => {
    const numbers = [...KERNEL.matchAll(/(?<=%)\d+/g)];
    const swap = fc.noBias(fc.tuple(fc.nat(numbers.length - 1), fc.integer({ min: -8, max: 8 })));
    const property = fc.property(fc.array(swap, { minLength: 1, maxLength: 3 }), (swaps) => {
      let text = KERNEL;
      for (const [position, distance] of swaps) {
        const { 0: old, index } = numbers[position]!;
        const other = numbers[position + distance]?.[0] ?? old;
        if (other.length === old.length) text = text.slice(0, index) + other + text.slice(index + old.length);
      }
      assert.deepEqual(summary(text), summary(withoutForms(text)));
    });
    fc.assert(property, fuzzSettings(60));
  });
});
