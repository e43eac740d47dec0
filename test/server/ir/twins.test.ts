import assert from 'node:assert/strict';
import fc from 'fast-check';
import { Snapshot, type Options } from '../../../server/ide/snapshot';
import { PASS_NAMES } from '../../../shared/commands';
import { unrolledKernel, withUnlikeLines } from '../../../tools/bench/inputs';
import { PROCESSORS } from '../../../tools/generators/builder';
import { generateFunction } from '../../../tools/generators/index';
import { diagnosticsOf } from '../../support/checks';
import { fuzzSettings } from '../../support/sample';

const KERNEL = unrolledKernel(320);
const twinCount = (text: string) =>
  new Snapshot(text).functions()[0]!.model.fn.instructions.filter(({ twin }) => twin).length;

function summary(text: string, options?: Options) {
  const snapshot = new Snapshot(text, options);
  return diagnosticsOf(snapshot).map(
    ({ start, code, message }) => `${snapshot.lines.lineOf(start)} ${code} ${message}`,
  );
}

describe('lines of one form', () => {
  it('are most of a long function', () => {
    assert.ok(twinCount(KERNEL) > 200);
    assert.equal(twinCount(withUnlikeLines(KERNEL)), 0);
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
      assert.deepEqual(summary(text), summary(withUnlikeLines(text)));
    });
    fc.assert(property, fuzzSettings(60));
  });
});

describe('a line that was clean in another function', () => {
  const GFX900 = { llvm: '22', mtriple: 'amdgcn', mcpu: 'gfx900' };
  const fn = (name: string, line: string, header = '') =>
    `---\nname: ${name}\n${header}body: |\n  bb.0:\n${line.replace(/^/gm, '    ')}\n...\n`;
  const codesAfter = (clean: string, last: string, header?: string) =>
    summary(['a', 'b', 'c'].map((name) => fn(name, clean)).join('') + fn('d', last, header), GFX900)
      .map((finding) => finding.split(' ')[1])
      .filter((code) => !code!.startsWith('missed-'));

  it('is checked again for another immediate', () => {
    const add = (value: number) => `$vgpr0 = V_ADD_U32_e64 ${value}, $vgpr1, 0, implicit $exec`;
    assert.deepEqual(codesAfter(add(64), add(63)), []);
    assert.deepEqual(codesAfter(add(64), add(65)), ['vop3-literal']);
  });

  it('is checked again for other classes, even if they are stated later', () => {
    const use = (name: string) => `$vgpr0 = V_AND_B32_e32 0, %1, implicit $exec\n%1:${name} = IMPLICIT_DEF`;
    assert.deepEqual(codesAfter(use('vgpr_32'), use('sgpr_32')), ['wrong-class']);
  });

  it('is checked again where the verdict rested on the header', () => {
    const line = 'renamable $sgpr20 = S_MOV_B32 0';
    const header = "machineFunctionInfo:\n  frameOffsetReg: '$sgpr20'\n";
    assert.deepEqual(codesAfter(line, line), []);
    assert.deepEqual(codesAfter(line, line, header), ['renamable-reserved']);
  });

  it('gets the diagnostics that it would on its own, whichever digits differ', () => {
    const change = fc.noBias(fc.tuple(fc.nat(9999), fc.nat(9)));
    const sample = fc.tuple(fc.constantFrom(...PASS_NAMES), fc.constantFrom(...PROCESSORS), fc.noBias(fc.nat(9999)));
    const property = fc.property(sample, fc.array(change, { minLength: 2, maxLength: 6 }), (source, changes) => {
      const original = generateFunction(...source);
      const digits = [...original.matchAll(/(?<=^ {4}.*[% ]\d*)\d/gm)];
      const variants = changes.map(([position, digit]) => {
        const { index } = digits[position % digits.length]!;
        return original.slice(0, index) + digit + original.slice(index + 1);
      });
      const text = [original, original, ...variants].map((each, copy) => each.replace('seed', `f${copy}`)).join('');
      const options = { ...GFX900, mcpu: source[1].name };
      assert.deepEqual(summary(text, options), summary(withUnlikeLines(text), options));
    });
    fc.assert(property, fuzzSettings(60));
  });
});
