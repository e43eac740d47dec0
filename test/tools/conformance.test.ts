import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { passNamed } from '../../server/ide/passes';
import { classifyDifference } from '../../tools/conformance/differences';
import { listingsOf } from '../../tools/conformance/listing';
import { mutate } from '../../tools/conformance/mutations';
import { PROCESSORS } from '../../tools/generators/builder';
import { generateFunction } from '../../tools/generators/index';
import { Random } from '../../tools/generators/random';
import { load } from '../support/fixture';

const SAVE = '$vgpr2 = COPY $vgpr0';
const OVERWRITE = '$vgpr0 = COPY $vgpr1';
const RESTORE = '$vgpr1 = COPY $vgpr2';
const SWAP = '$vgpr0, $vgpr1 = V_SWAP_B32 $vgpr1, $vgpr0, implicit $exec';

function side(lines: string[]) {
  const { snapshot } = load([...lines, 'S_ENDPGM 0, implicit $vgpr0, implicit $vgpr1'].join('\n'));
  return { fn: snapshot.functions()[0]!.model.fn, listing: listingsOf(snapshot).get('f')! };
}

function classify(input: string[], theirs: string[], ours: string[], complaint?: string) {
  const pass = passNamed('si-shrink-instructions')!;
  const outputs = { theirs: side(theirs), ours: side(ours) };
  return classifyDifference({ pass, input: side(input).fn, ...outputs, findUnreadable: () => complaint }).result;
}

describe('the conformance run', () => {
  it('compares up to register numbers, classes and liveness flags, and no further', () => {
    const listing = (line: string) => side([line]).listing;
    const plain = listing('%0:vgpr_32 = COPY %1.sub0');
    assert.deepEqual(listing('dead %7:av_32 = COPY killed %x.sub0 ; note'), plain);
    for (const other of ['%1.sub1', '%0.sub0', 'undef %1.sub0']) {
      assert.notDeepEqual(listing(`%0:vgpr_32 = COPY ${other}`), plain);
    }
  });

  it('counts a missed rewrite as a difference', () => {
    const moves = [SAVE, OVERWRITE, RESTORE];
    assert.equal(classify(moves, [SAVE, SWAP], moves), 'different');
    assert.equal(classify(moves, [SAVE, SWAP], moves, 'error: cannot read it'), 'llcFails');
  });

  it('blames whichever side changes the behaviour', () => {
    const narrow = '$exec = S_MOV_B64 1';
    const [moves, swapped] = [
      [SAVE, OVERWRITE, narrow, RESTORE],
      [SAVE, SWAP, narrow],
    ];
    assert.equal(classify(moves, swapped, moves), 'llcMiscompiles');
    assert.equal(classify(moves, moves, swapped), 'different');
  });

  it('excuses a harmless difference only where its cause shows', () => {
    const moves = [SAVE, OVERWRITE, '$exec = S_MOV_B64 -1', RESTORE];
    assert.equal(classify(moves, [SAVE, SWAP, moves[2]!], moves), 'deliberate');
    const withMove = [...moves, '$sgpr0 = S_MOV_B32 1000'];
    assert.equal(classify(withMove, [...moves, '$sgpr0 = S_MOVK_I32 1000'], withMove), 'different');
  });

  it('refuses to print for a processor that the pass has no generator for', () => {
    const flags = ['--print', '--only', 'post-RA-hazard-rec', '--mcpu', 'gfx803'];
    const main = require.resolve('../../tools/conformance/main');
    const { status, stderr } = spawnSync(process.execPath, ['--require', 'tsx/cjs', main, ...flags]);
    assert.equal(status, 2);
    assert.match(String(stderr), /^--print needs/);
  });

  it('makes the same function and the same one-line mutant from the same seed', () => {
    for (let seed = 0; seed < 50; seed++) {
      const [first, second] = [0, 1].map(() => generateFunction('si-fold-operands', PROCESSORS[3]!, seed));
      const mutant = mutate(first!, new Random(seed));
      assert.deepEqual(mutate(second!, new Random(seed)), mutant);
      assert.notEqual(mutant.text, first);
      assert.ok(first!.includes(mutant.was) && mutant.text.includes(mutant.is));
    }
  });
});
