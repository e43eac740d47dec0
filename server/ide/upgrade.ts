// Upgrades a file and checks the result, for the command and the editor alike.
import type { Steps } from '../ir/steps';
import { atTop, releaseComment } from '../rewrite/test-head';
import { upgradePart, type Upgrade } from '../rewrite/upgrade/index';
import type { Fills } from '../rewrite/upgrade/instruction';
import type { Leftover } from '../rewrite/upgrade/model';
import { offsetMap, undoing } from '../syntax/compose';
import { inOrder, type TextEdit } from '../syntax/span';
import { readDirectives } from '../target/context/directives';
import { partsMeantToFail } from '../target/context/meant-to-fail';
import { targetOf } from '../target/load';
import type { Architecture, Target } from '../target/model';
import { DiagnosticCollector, fileFindings, type Diagnostic } from './diagnostics';
import { Snapshot } from './snapshot';

export interface UpgradeRequest {
  /** A release, or a table of the user's. */
  readonly to: number | Target;
  readonly fills?: Fills;
  /** Whether a file with leftovers gets a comment that names the release, so that an editor shows them as errors. */
  readonly marksLeftovers?: boolean;
}

/** Offsets are those of the old text, in order. */
export interface FileUpgrade {
  readonly edits: readonly TextEdit[];
  /** At most one for each line. */
  readonly leftovers: readonly Leftover[];
  readonly staleChecks: readonly number[];
  /** False if the result looks like the old file to a second upgrade, and no comment can tell them apart. */
  readonly isRepeatable: boolean;
}

export function* upgradeFile(given: Snapshot, request: UpgradeRequest): Steps<FileUpgrade> {
  const { to } = request;
  const release = typeof to === 'number' ? to : to.release;
  // After a rebase the checkout is at the target, and says nothing about the tests that are yet to be ported.
  const isRebased = (given.options.checkout?.release ?? 0) >= release;
  const snapshot = isRebased ? new Snapshot(given.text, { ...given.options, checkout: undefined }, given) : given;
  const { leftovers, staleChecks, ambiguous, ...rewritten } = yield* rewrite(snapshot, request);
  const edits = inOrder(rewritten.edits);
  const options = typeof to === 'number' ? { llvm: String(to), customTargets: [] } : { customTargets: [to] };
  const upgraded = snapshot.edited(edits, { ...snapshot.options, ...options });
  const errors = yield* errorsOf(upgraded);
  const all = leftovers.concat(yield* unexpected(snapshot, errors, edits));

  const isNamed = readDirectives(snapshot.file).releases.length > 0;
  const repeats =
    ambiguous && (yield* rewrite(new Snapshot(upgraded.text, snapshot.options), request)).edits.length > 0;
  const isOlder = snapshot.parts.some(({ context }) => context.target.release < release);
  const getsComment = !isNamed && isOlder && (repeats || (request.marksLeftovers === true && all.length > 0));
  const byLine = new Map(all.toReversed().map((leftover) => [snapshot.lines.lineOf(leftover.offset), leftover]));
  return {
    edits: getsComment ? inOrder([atTop(snapshot.text, releaseComment(release)), ...edits]) : edits,
    leftovers: [...byLine.values()].sort((a, b) => a.offset - b.offset),
    staleChecks,
    isRepeatable: !repeats || isOlder,
  };
}

function* rewrite(snapshot: Snapshot, { to, fills = new Map() }: UpgradeRequest): Steps<Upgrade> {
  const goalFor = (architecture: Architecture): Target | undefined =>
    typeof to === 'number' ? targetOf(architecture, to) : to.architecture === architecture ? to : undefined;
  const { file } = snapshot;
  const parts: Upgrade[] = [];
  const leftovers: Leftover[] = [];
  for (const part of snapshot.parts) {
    const { target, foreign } = part.context;
    const goal = goalFor(target.architecture);
    const offset = file.starts[part.first] ?? 0;
    const hasCode = file.documents.slice(part.first, part.last).some(({ kind }) => kind === 'function');
    if (foreign || !hasCode) continue;
    if (goal === undefined) {
      // A table of the user's says nothing about other targets.
      if (typeof to === 'number')
        leftovers.push({ offset, reason: `there are no tables of LLVM ${to} for this target` });
      continue;
    }
    const upgrade = yield* upgradePart(file, part, { to: goal, fills }, parts.length === 0);
    if (upgrade !== undefined) parts.push(upgrade);
    else leftovers.push({ offset, reason: `this is for LLVM ${target.release}, which is later than ${goal.release}` });
    if (upgrade !== undefined && target.architecture === 'other' && target.release < goal.release)
      leftovers.push({
        offset,
        reason: "there are no tables for this file's target, so its instructions are as they were",
      });
  }
  return {
    edits: parts.flatMap(({ edits }) => edits).concat(parts.length > 0 ? renamedRelease(snapshot, to) : []),
    leftovers: leftovers.concat(parts.flatMap((part) => part.leftovers)),
    staleChecks: parts.flatMap(({ staleChecks }) => staleChecks),
    ambiguous: parts.some(({ ambiguous }) => ambiguous),
  };
}

/** The comments that name an earlier release now name the target. */
function renamedRelease({ file }: Snapshot, to: number | Target): TextEdit[] {
  const text = String(typeof to === 'number' ? to : to.release);
  return readDirectives(file)
    .releases.filter(({ release }) => Number(release) < Number(text))
    .map(({ value: { start, end } }) => ({ start, end, text }));
}

function* errorsOf(snapshot: Snapshot): Steps<Diagnostic[]> {
  const collector = new DiagnosticCollector(snapshot);
  collector.add(fileFindings(snapshot), 0);
  for (const { model, start } of snapshot.functions()) collector.add(yield* model.faults(), start);
  return collector.diagnostics.filter(({ severity }) => severity === 'error');
}

/** The errors of the result, placed in the old text. A test that is meant to fail keeps those that it had. */
function* unexpected(snapshot: Snapshot, errors: readonly Diagnostic[], edits: readonly TextEdit[]): Steps<Leftover[]> {
  const before = offsetMap(undoing(snapshot.text, edits));
  const isMeant = errors.length > 0 && partsMeantToFail(snapshot.file).some(({ fails }) => fails);
  const meant = new Set((isMeant ? yield* errorsOf(snapshot) : []).map(({ start }) => snapshot.lines.lineOf(start)));
  return errors
    .map(({ start, message }) => ({ offset: before(start), reason: message }))
    .filter(({ offset }) => !meant.has(snapshot.lines.lineOf(offset)));
}
