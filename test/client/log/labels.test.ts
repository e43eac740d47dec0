import assert from 'node:assert/strict';
import { loggingFlags } from '../../../client/llc/flags';
import { dumpDescription, functionDescription } from '../../../client/log/labels';

const entry = { index: 0, line: 0, label: 'greedy', changed: true, isCut: false };

describe("the pipeline's labels", () => {
  it('give what is not zero', () => {
    const figures = {
      dump: 0,
      instructions: 9,
      counts: { added: 2, removed: 0, changed: 1 },
      peaks: { vgpr: 1, sgpr: 4, agpr: 0 },
    };
    assert.equal(dumpDescription(entry, figures), '+2 ~1 · v1 s4');
    assert.equal(dumpDescription({ ...entry, isCut: true }, undefined), 'cut short');
  });

  it('name the pass that broke a function', () => {
    const dumps = [entry, { ...entry, changed: false }];
    assert.equal(functionDescription({ name: 'f', dumps }, entry), 'broken at greedy · 1 of 2 dumps changed');
  });
});

describe('the flags for a log', () => {
  it('also print the input of a run that starts midway', () => {
    assert.deepEqual(loggingFlags(['-O2']), ['-O2', '-print-after-all']);
    assert.equal(loggingFlags(['-run-pass=greedy,virtregrewriter']).at(-1), '-print-before=greedy');
  });
});
