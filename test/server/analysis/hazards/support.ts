import assert from 'node:assert/strict';
import { explainLine } from '../../../../server/ide/explain';
import { Snapshot } from '../../../../server/ide/snapshot';
import { finish } from '../../../../server/ir/steps';
import { applyEdits } from '../../../../server/syntax/span';
import { checkPass, diagnosticsOf, errorsOf } from '../../../support/checks';
import { load, wrap } from '../../../support/fixture';
import { bodyOf, optionsFor } from './cases';

export const warningsOf = (snapshot: Snapshot) =>
  diagnosticsOf(snapshot).filter(({ code }) => code === 'unresolved-hazard');

export function snapshotOf(target: string, lines: readonly string[], side: 'before' | 'after' = 'before') {
  const { snapshot } = load(bodyOf(lines, side), optionsFor(target));
  assert.deepEqual(
    errorsOf(snapshot).map(({ message }) => message),
    [],
  );
  return snapshot;
}

export const messagesOf = (target: string, ...lines: string[]) =>
  warningsOf(snapshotOf(target, lines)).map(({ message }) => message);

/** The pass makes the marked changes and no others. */
export function checkPadding(target: string, ...lines: string[]) {
  checkPass('post-RA-hazard-rec', {
    ...optionsFor(target),
    before: bodyOf(lines, 'before'),
    after: bodyOf(lines, 'after'),
  });
}

/** There is one warning, whose fix makes the marked changes and leaves none. */
export function checkMended(target: string, ...lines: string[]) {
  const snapshot = snapshotOf(target, lines);
  const warnings = warningsOf(snapshot);
  assert.equal(warnings.length, 1, warnings.map(({ message }) => message).join('\n'));
  const fixed = applyEdits(snapshot.text, warnings[0]!.fixes!()[0]!.edits);
  assert.equal(fixed, wrap(bodyOf(lines, 'after'), optionsFor(target)));
  assert.deepEqual(warningsOf(new Snapshot(fixed, snapshot.options)), []);
  return warnings[0]!;
}

/** What `explain` says of each inserted line. */
export function explanationsOf(target: string, lines: readonly string[]) {
  const snapshot = snapshotOf(target, lines, 'after');
  const firstLine = snapshot.text.split('\n').indexOf('  bb.0:') + 1;
  return lines
    .filter((line) => !line.startsWith('-'))
    .flatMap((line, index) =>
      line.startsWith('+') ? [finish(explainLine(snapshot, firstLine + index))!.sentences.join('\n')] : [],
    );
}
