import assert from 'node:assert/strict';
import fc from 'fast-check';
import { quickFixes, sourceActions } from '../../../server/ide/actions';
import { inlayHints, registerTokens } from '../../../server/ide/annotations';
import { completionsAt } from '../../../server/ide/completion/index';
import { signatureAt } from '../../../server/ide/completion/signature';
import { explainLine } from '../../../server/ide/explain';
import { functionViewAt, pressureLenses } from '../../../server/ide/function-view';
import { hoverAt } from '../../../server/ide/hover/index';
import { interimDiagnostics } from '../../../server/ide/interim';
import { definitionsAt, mentionsAt } from '../../../server/ide/navigation/definitions';
import { rename } from '../../../server/ide/navigation/rename';
import { Snapshot } from '../../../server/ide/snapshot';
import { statusAt } from '../../../server/ide/status';
import { folds, outline } from '../../../server/ide/structure';
import { finish } from '../../../server/ir/steps';
import { applyEdits } from '../../../server/syntax/span';
import { diagnosticsOf, errorsOf } from '../../support/checks';
import { arbitraryEdit, edited, fuzzSettings, SAMPLE } from '../../support/sample';

const summary = (snapshot: Snapshot) =>
  diagnosticsOf(snapshot).map(({ start, end, code, message }) => [start, end, code, message]);

/** Asks everything that an editor can. No action may turn a valid file invalid. */
function askEverything(snapshot: Snapshot, offset: number, { withSourceActions = true } = {}) {
  const { text } = snapshot;
  const whole = { start: 0, end: text.length };
  const spans = [
    ...diagnosticsOf(snapshot).flatMap((diagnostic) => [diagnostic, ...diagnostic.related]),
    ...finish(definitionsAt(snapshot, offset)),
    ...finish(mentionsAt(snapshot, offset)),
    ...finish(registerTokens(snapshot, whole)),
    ...outline(snapshot),
    finish(completionsAt(snapshot, offset)),
    finish(hoverAt(snapshot, offset)) ?? whole,
  ];
  assert.deepEqual(
    spans.filter(({ start, end }) => !(start >= 0 && start <= end && end <= text.length)),
    [],
  );
  finish(inlayHints(snapshot, whole));
  finish(explainLine(snapshot, snapshot.lines.lineOf(offset)));
  finish(functionViewAt(snapshot, offset));
  finish(pressureLenses(snapshot));
  signatureAt(snapshot, offset);
  finish(statusAt(snapshot, offset));
  folds(snapshot);

  const renamed = rename(snapshot, offset, '777');
  const actions = [
    ...finish(quickFixes(snapshot, { start: offset, end: offset })),
    ...(withSourceActions ? finish(sourceActions(snapshot, offset)) : []).map(({ title, disabled, edits }) => ({
      title,
      edits: disabled ? undefined : finish(edits()),
    })),
    { title: 'rename', edits: 'edits' in renamed ? renamed.edits : undefined },
  ];
  const isValid = errorsOf(snapshot).length === 0;
  for (const { title, edits = [] } of actions) {
    const result = applyEdits(text, edits);
    if (isValid && result !== text)
      assert.deepEqual(
        errorsOf(new Snapshot(result)).map(({ message }) => `${title}: ${message}`),
        [],
      );
  }
}

describe('mangled files', () => {
  it('get the same diagnostics after edits as afresh, and an answer to every request', () => {
    const property = fc.property(fc.array(arbitraryEdit, { minLength: 1, maxLength: 4 }), (edits) => {
      let snapshot = new Snapshot(SAMPLE);
      for (const [index, edit] of edits.entries()) {
        const previous = snapshot;
        snapshot = new Snapshot(edited(previous.text, edit), {}, previous);
        interimDiagnostics(snapshot, previous.text, diagnosticsOf(previous));
        // Source actions rework the whole file, which is most often still valid after the first edit.
        askEverything(snapshot, edit.at % (snapshot.text.length + 1), { withSourceActions: index === 0 });
        assert.deepEqual(summary(snapshot), summary(new Snapshot(snapshot.text)));
      }
    });
    fc.assert(property, fuzzSettings(100));
  });

  it('get an answer to every request when cut short', () => {
    const property = fc.property(fc.noBias(fc.nat(SAMPLE.length)), (length) =>
      askEverything(new Snapshot(SAMPLE.slice(0, length)), length),
    );
    fc.assert(property, fuzzSettings(100));
  });
});
