// One slip in a generated function: no fix may leave a new error, and a preferred one gives back the original.
import assert from 'node:assert/strict';
import { quickFixes } from '../../../server/ide/actions';
import { Snapshot } from '../../../server/ide/snapshot';
import { finish } from '../../../server/ir/steps';
import { applyEdits } from '../../../server/syntax/span';
import { PROCESSORS } from '../../../tools/generators/builder';
import { branchingFunction } from '../../../tools/generators/control-flow';
import { BLOCK_PASSES, generateFunction } from '../../../tools/generators/index';
import { Random } from '../../../tools/generators/random';
import { errorsOf } from '../../support/checks';

const RUNS = Number(process.env.FIX_RUNS ?? 12);

/** Leaves out, doubles or swaps a character. */
function typo(word: string, random: Random) {
  const at = random.between(1, word.length - 2);
  const [before, char, next, after] = [word.slice(0, at), word[at], word[at + 1], word.slice(at + 2)];
  return before + random.pick([next, char + char + next, next + char]) + after;
}

const SLIPS = {
  'misspelt opcode': { at: /\b[A-Z]+_[A-Z]\w+/g, to: typo },
  'opcode without its suffix': { at: /_(?:e32|e64|IMM|OFFSET|OFFEN)\b/g, to: () => '' },
  'misspelt class': { at: /(?<=%\d+:)\w+/g, to: typo },
  'register as in assembly': { at: /(?<=\$[sv])gpr(?=\d+\b)/g, to: () => '' },
  'operand left out': { at: /(?<!liveins:.*), (?!implicit)[^,:\n]+(?=,)/g, to: () => '' },
  'operand written twice': { at: /(?<!liveins:.*), (?!implicit)[^,:\n]+(?=,)/g, to: (found) => found + found },
  'implicit operand left out': { at: /, implicit(?:-def)? \$(?:exec|mode|scc|m0)\b/g, to: () => '' },
  'implicit operand turned round': { at: /\bimplicit(?= \$(?:exec|mode)\b)/g, to: () => 'implicit-def' },
  'comma left out': { at: /(?<! :: .*),(?= )/g, to: () => '' },
  'label deleted': { at: /^ {2}bb\.\d+:\n/gm, to: () => '', branching: true, maxErrors: 3 },
  'wrong block number': { at: /(?<=%bb\.)\d+/g, to: () => '19', branching: true },
  'misspelt header key': { at: /(?<=^|[{,] )[a-zA-Z]{4,}(?=:)/gm, to: typo, branching: true, maxErrors: 1 },
};

function slipped(slip, seed: number) {
  const random = new Random(seed);
  const processor = random.pick(PROCESSORS);
  const options = { llvm: '22', mtriple: 'amdgcn', mcpu: processor.name };
  const original = slip.branching
    ? branchingFunction(random, 'f')
    : generateFunction(random.pick(BLOCK_PASSES), processor, seed);
  assert.deepEqual(errorsOf(new Snapshot(original, options)), []);
  const matches = [...original.matchAll(slip.at)];
  if (matches.length === 0) return undefined;
  const { 0: found, index } = random.pick(matches);
  const text = original.slice(0, index) + slip.to(found, random) + original.slice(index + found.length);
  return { original, snapshot: new Snapshot(text, options) };
}

describe('the fixes for one slip', () => {
  for (const [kind, slip] of Object.entries(SLIPS)) {
    it(kind, () => {
      const tally = { slips: 0, offered: 0, preferred: 0 };
      for (let seed = 1; tally.slips < RUNS; seed++) {
        const { original, snapshot } = slipped(slip, seed) ?? {};
        const errors = snapshot ? errorsOf(snapshot) : [];
        if (errors.length === 0) continue;
        const where = `seed ${seed}: ${errors.map(({ message }) => message).join('; ')}`;
        assert.ok(errors.length <= (slip.maxErrors ?? Infinity), where);
        const fixes = errors
          .flatMap((error) => finish(quickFixes(snapshot, error)))
          .filter(({ edits, title }) => edits !== undefined && !title.includes('trunk'))
          .map((fix) => ({ ...fix, result: applyEdits(snapshot.text, fix.edits) }));
        for (const { title, preferred, result } of fixes) {
          if (preferred) assert.equal(result, original, `${where}: ${title}`);
          const left = errorsOf(new Snapshot(result, snapshot.options));
          const added = left.filter(({ message }) => !errors.some((error) => error.message === message));
          assert.deepEqual(
            added.map(({ message }) => message),
            [],
            `${where}: ${title}`,
          );
          assert.ok(left.length < errors.length, `${where}: ${title}`);
        }
        tally.slips++;
        if (fixes.some(({ result }) => result === original)) tally.offered++;
        if (fixes.some(({ preferred }) => preferred)) tally.preferred++;
      }
      if (process.env.FIX_RUNS) console.log(kind, tally);
      assert.ok(tally.offered > 0, 'no fix gave back the original');
    });
  }
});
