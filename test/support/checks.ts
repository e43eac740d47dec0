import assert from 'node:assert/strict';
import { quickFixes } from '../../server/ide/actions';
import { diagnose } from '../../server/ide/diagnostics';
import { attemptsAt, lineFinder, passNamed, runPass } from '../../server/ide/passes';
import { Snapshot } from '../../server/ide/snapshot';
import { finish } from '../../server/ir/steps';
import { shifted, applyEdits } from '../../server/syntax/span';
import { load, mark, unmark, wrap, type FixtureOptions } from './fixture';

export const diagnosticsOf = (snapshot: Snapshot) => finish(diagnose(snapshot));
export const errorsOf = (snapshot: Snapshot) => diagnosticsOf(snapshot).filter(({ severity }) => severity === 'error');
const summary = (diagnostics: { code: string; message: string }[]) => diagnostics.map((d) => `${d.code}: ${d.message}`);

/** The rule reports exactly the marked ranges (none if there are none), and no other rule reports an error. */
export function checkRule(code: string, fixture: string, options: FixtureOptions & { message?: RegExp } = {}) {
  const { text, snapshot, ranges } = load(fixture, options);
  const diagnostics = diagnosticsOf(snapshot);
  const found = diagnostics.filter((diagnostic) => diagnostic.code === code);
  assert.deepEqual(summary(diagnostics.filter((d) => d.code !== code && d.severity === 'error')), []);
  assert.equal(mark(text, found), mark(text, ranges));
  if (options.message) assert.match(found[0]?.message ?? '', options.message);
  return found;
}

/** Neither an error nor a warning. */
export function checkClean(fixture: string, options: FixtureOptions = {}) {
  const diagnostics = diagnosticsOf(load(fixture, options).snapshot);
  assert.deepEqual(summary(diagnostics.filter(({ severity }) => severity === 'error' || severity === 'warning')), []);
}

const enabledFixes = (snapshot: Snapshot, at: number) =>
  finish(quickFixes(snapshot, { start: at, end: at })).filter((fix) => fix.edits !== undefined);

/** Applies the first quick fix at the cursor whose title matches. The result has fewer errors, or none. */
export function checkFix(title: RegExp, options: FixtureOptions & { before: string; after: string }) {
  const { text, snapshot, cursor } = load(options.before, options);
  const fixes = enabledFixes(snapshot, cursor);
  const fix = fixes.find((each) => title.test(each.title));
  assert.ok(
    fix,
    `no such fix among ${JSON.stringify(fixes.map((each) => each.title))}; errors: ${summary(errorsOf(snapshot))}`,
  );
  const result = applyEdits(text, fix.edits!);
  assert.equal(result, unmark(wrap(options.after, options)).text);
  const errors = errorsOf(new Snapshot(result, snapshot.options));
  assert.ok(errors.length < Math.max(1, errorsOf(snapshot).length), `errors remain: ${summary(errors)}`);
}

export function checkNoFix(title: RegExp, fixture: string, options: FixtureOptions = {}) {
  const { snapshot, cursor } = load(fixture, options);
  assert.deepEqual(
    enabledFixes(snapshot, cursor)
      .map((fix) => fix.title)
      .filter((each) => title.test(each)),
    [],
  );
}

/** Runs a whole pass. Without `after`, it must change nothing. The input and the result have no error. */
export function checkPass(name: string, options: FixtureOptions & { before: string; after?: string }) {
  const { text, snapshot } = load(options.before, options);
  const { edits, refusals } = finish(runPass(snapshot, passNamed(name)!, snapshot.functions()));
  assert.deepEqual(refusals, []);
  const result = applyEdits(text, edits);
  assert.equal(result, unmark(wrap(options.after ?? options.before, options)).text);
  assert.deepEqual(summary(errorsOf(new Snapshot(result, snapshot.options))), []);
}

/** A pass is blocked at the cursor's instruction for `reason`. A marked range is the culprit. Gives the sentence. */
export function checkBlocked(reason: string, fixture: string, options: FixtureOptions & { message?: RegExp } = {}) {
  const { text, snapshot, cursor, ranges } = load(fixture, options);
  assert.deepEqual(summary(errorsOf(snapshot)), []);
  const placed = snapshot.functionAt(cursor)!;
  const attempts = attemptsAt(placed.model.fn.instructionAt(cursor - placed.start)!);
  const miss = attempts.filter((attempt) => attempt.kind === 'blocked').find((attempt) => attempt.reason === reason);
  assert.ok(
    miss,
    `got ${JSON.stringify(attempts.map((each) => (each.kind === 'blocked' ? each.reason : each.title)))}`,
  );
  if (ranges.length > 0)
    assert.equal(mark(text, miss.culprit ? [shifted(miss.culprit, placed.start)] : []), mark(text, ranges));
  const sentence = miss.explain(lineFinder(snapshot, placed));
  if (options.message) assert.match(sentence, options.message);
  return sentence;
}
