// Decides which of a rule's candidate fixes are offered. Each is tried: it must mend its finding and add no error.
import { finish, type Steps } from '../ir/steps';
import type { TextEdit } from '../syntax/span';
import { syntaxError } from '../verify/parser/syntax-error';
import type { Finding, Fix } from '../verify/rule';
import { diagnose, type Diagnostic } from './diagnostics';
import { editBefore, Trial } from './fix-trial';
import type { Snapshot } from './snapshot';

/** How many fixes may be joined to a candidate, for errors that its own had hidden: safe ones, or more of syntax. */
const MAX_FOLLOW_UPS = 3;
/** Each trial checks the whole function again. */
const MAX_QUICK_STATEMENTS = 500;

export interface Offer {
  /** Equally likely; the user chooses. */
  readonly fixes: readonly Fix[];
  /** Whether there is just one, and it needs no judgement. */
  readonly preferred: boolean;
  /** Where there is none: the best candidate, with the error that it would add. */
  readonly rejected?: { readonly title: string; readonly error: string };
}

/** How well a candidate that adds no error suits the code around it, the best first. */
const Fit = { Exact: 0, WithFollowUps: 1, WithWarning: 2 } as const;

interface Passed {
  readonly fix: Fix;
  readonly fit: number;
  /** If its line keeps another error, both may come from one slip that this fix does not undo. */
  readonly clearsLine: boolean;
}

type Verdict = Passed | { readonly error: string } | undefined;

export function* offerFor(snapshot: Snapshot, diagnostic: Diagnostic): Steps<Offer> {
  const candidates = (diagnostic.fixes?.() ?? []).toSorted((a, b) => rankOf(a) - rankOf(b));
  const due = diagnostic.rule?.finishedOnly;
  const trial = new Trial(snapshot, diagnostic.start, due === true ? 'finished' : due);
  let passed: Passed[] = [];
  let rejected: Offer['rejected'];
  for (const candidate of candidates) {
    if (passed.some(({ fix, fit }) => fit === Fit.Exact && rankOf(fix) < rankOf(candidate))) break;
    const verdict = yield* judge(trial, diagnostic, candidate);
    if (verdict === undefined) continue;
    if ('fix' in verdict) passed.push(verdict);
    else if (isConfident(candidate)) rejected ??= { title: candidate.title, error: verdict.error };
  }
  const [best] = passed.sort((a, b) => a.fit - b.fit);
  if (best === undefined) return { fixes: [], preferred: false, rejected };
  passed = passed.filter(({ fix }) => rankOf(fix) === rankOf(best.fix));
  // A name that suits the operands and the processor leaves no room for one that does not.
  if (best.fix.rank !== undefined) passed = passed.filter(({ fit }) => fit === best.fit);

  // What the tables lack may well exist in a later release.
  const mayBeRight =
    diagnostic.severity !== 'error' && snapshot.partAt(diagnostic.start)?.context.beyondTables === true;
  const restores = best.fix.restores === true && best.fit !== Fit.WithWarning && !mayBeRight;
  return {
    fixes: passed.map(({ fix }) => fix),
    preferred: passed.length === 1 && best.clearsLine && (best.fix.safety === 'safe' || restores),
  };
}

/** For a report that must not wait. A valid file costs no trial, and an error in a long function gets no fix. */
export function quickOffer(snapshot: Snapshot, diagnostic: Diagnostic): readonly Fix[] {
  if (diagnostic.fixes === undefined) return [];
  if (diagnostic.rule?.severity !== 'error') return diagnostic.fixes().slice(0, 1);
  const length = snapshot.functionAt(diagnostic.start)?.model.document.body.statements.length ?? 0;
  return length > MAX_QUICK_STATEMENTS ? [] : finish(offerFor(snapshot, diagnostic)).fixes;
}

/** The safe fixes of the whole file. A pass is never among them: a test's input is often unoptimised on purpose. */
export function* safeEdits(snapshot: Snapshot): Steps<TextEdit[]> {
  const byFunction = new Map<number, Fix[]>();
  let reached = -1;
  for (const diagnostic of yield* diagnose(snapshot)) {
    // Their fixes are guesses at a spelling, and slow to find.
    if (diagnostic.fixes === undefined || diagnostic.code.startsWith('unknown-')) continue;
    const fix = safeFixOf(diagnostic);
    yield;
    // Of two fixes that touch the same text, the second waits for the next round.
    if (fix === undefined || fix.edits.some((edit) => edit.start <= reached)) continue;
    reached = Math.max(reached, ...fix.edits.map(({ end }) => end));
    const start = snapshot.functionAt(diagnostic.start)?.start ?? diagnostic.start;
    const fixes = byFunction.get(start) ?? [];
    fixes.push(fix);
    byFunction.set(start, fixes);
  }
  const kept: Fix[][] = [];
  for (const [start, fixes] of byFunction) kept.push(yield* withoutHarmful(new Trial(snapshot, start), fixes));
  return kept.flat().flatMap(({ edits }) => edits);
}

/** One trial serves a whole function: a fix is left out if its line gains an error that needs judgement. */
function* withoutHarmful(trial: Trial, fixes: readonly Fix[]): Steps<Fix[]> {
  const { edited, added, moved } = yield* trial.run(fixes.flatMap(({ edits }) => edits));
  const errors = added.filter((finding) => finding.blocking && safeFixOf(finding) === undefined);
  const lines = new Set(errors.map(({ start }) => edited.lines.lineOf(start)));
  const isHarmful = ({ start }: TextEdit): boolean => lines.has(edited.lines.lineOf(moved(start)));
  return fixes.filter(({ edits }) => lines.size === 0 || !edits.some(isHarmful));
}

function* judge(trial: Trial, { code, start }: Diagnostic, candidate: Fix): Steps<Verdict> {
  let fix = candidate;
  for (let followUps = 0; ; followUps++) {
    const { added, mends, clears } = yield* trial.run(fix.edits);
    if (!mends(code, start)) return undefined;
    const error = added.find(({ blocking }) => blocking);
    if (error === undefined) {
      const fit = added.length > 0 ? Fit.WithWarning : followUps > 0 ? Fit.WithFollowUps : Fit.Exact;
      return { fix, fit, clearsLine: clears(start) };
    }
    const next = code === syntaxError.code && error.rule === syntaxError ? error.fixes?.()[0] : safeFixOf(error);
    const longer = followUps < MAX_FOLLOW_UPS ? joined(fix, next) : undefined;
    if (longer === undefined) return { error: error.message };
    fix = longer;
  }
}

function joined(fix: Fix, next: Fix | undefined): Fix | undefined {
  const edits = next?.edits.flatMap((edit) => editBefore(fix.edits, edit) ?? []);
  if (next === undefined || edits?.length !== next.edits.length) return undefined;
  const clause = `, and ${next.title.replace(/^./, (letter) => letter.toLowerCase())}`;
  const isRepeat = next.title === fix.title || fix.title.endsWith(clause);
  return { ...fix, title: isRepeat ? fix.title : fix.title + clause, edits: [...fix.edits, ...edits] };
}

export function safeFixOf({ fixes }: Finding | Diagnostic): Fix | undefined {
  return fixes?.().find(({ safety }) => safety === 'safe');
}

function isConfident({ safety, restores }: Fix): boolean {
  return safety === 'safe' || restores === true;
}

function rankOf({ rank }: Fix): number {
  return rank ?? 0;
}
