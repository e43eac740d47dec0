import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { hoverAt } from '../../../../server/ide/hover/index';
import { extracted } from '../../../../server/ide/log/extract';
import { historyAt } from '../../../../server/ide/log/history';
import { logFolds, logOutline } from '../../../../server/ide/log/outline';
import { figuresOf } from '../../../../server/ide/log/pipeline';
import { definitionsAt } from '../../../../server/ide/navigation/definitions';
import { Snapshot } from '../../../../server/ide/snapshot';
import { finish } from '../../../../server/ir/steps';
import { errorsOf } from '../../../support/checks';

const LOG = readFileSync('examples/pipeline.log', 'utf8');
const FIRST_DUMP = LOG.indexOf('bb.0');
const offsets = fc.integer({ min: FIRST_DUMP, max: LOG.length });
const RUNS = { seed: 1, numRuns: 40 };

describe('a damaged log', () => {
  it('has no error wherever it is cut short', () => {
    fc.assert(
      fc.property(offsets, fc.constantFrom('', 'PLEASE submit a bug report\n #0 0x7f00\n'), (end, trace) => {
        assert.deepEqual(errorsOf(new Snapshot(LOG.slice(0, end) + trace)), []);
      }),
      RUNS,
    );
  });

  it('answers every request, whatever is missing from it', () => {
    fc.assert(
      fc.property(offsets, fc.nat(3000), offsets, (start, length, offset) => {
        const snapshot = new Snapshot(LOG.slice(0, start) + LOG.slice(start + length));
        const { lines, text } = snapshot;
        const log = snapshot.log!;
        errorsOf(snapshot);
        finish(hoverAt(snapshot, Math.min(offset, text.length)));
        finish(definitionsAt(snapshot, Math.min(offset, text.length)));
        finish(logFolds(snapshot, log));
        finish(figuresOf(log, log.index.pipelines[0]));
        for (const dump of log.index.dumps) extracted(log, dump);
        for (const step of finish(historyAt(log, lines, lines.lineOf(offset))) ?? [])
          assert.ok(lines.textOf(step.line).includes(step.text));
        for (const { start: from, end, nameSpan } of finish(logOutline(snapshot, log)).flatMap(
          ({ children }) => children,
        ))
          assert.ok(from <= nameSpan.start && nameSpan.end <= end);
      }),
      RUNS,
    );
  });
});
