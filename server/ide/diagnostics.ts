import type { Severity } from '../../shared/settings';
import { finish, type Steps } from '../ir/steps';
import { noteNovelties } from '../lint/newer-llvm';
import { foreignMir } from '../lint/notes';
import { RULES } from '../lint/rules';
import { inOrder, shifted, shiftedEdits, type Name, type Span } from '../syntax/span';
import type { Releases } from '../target/release/releases';
import { logFault } from '../verify/faults';
import type { Finding, Fix, Related, Rule } from '../verify/rule';
import { createFinding } from '../verify/run';
import { REFUSED } from './limits';
import { verificationOf } from './log/verify';
import { RuleLevels } from './rule-levels';
import type { PlacedFunction, Snapshot } from './snapshot';
import { stageOf } from './stage';

export interface Diagnostic extends Span {
  readonly code: string;
  readonly severity: Severity;
  readonly message: string;
  readonly related: readonly Related[];
  readonly rule?: Rule;
  /** Other releases that accept the line. */
  readonly acceptedBy?: Releases;
  /** Candidates, which `offerFor` tries. */
  readonly fixes?: () => readonly Fix[];
}

const FILE_RULES = RULES.filter((rule) => rule.checkFile !== undefined);
const FINISHED_RULES = RULES.filter((rule) => rule.finishedOnly !== undefined);

/** The diagnostics of the whole file, or at least those of the functions that meet `within`, in order. */
export function diagnose(snapshot: Snapshot, within?: Span): Steps<Diagnostic[]> {
  return gather(snapshot, within, { releases: false });
}

/** For a file that is asked nothing else. What is built for a function is dropped before the next, which is cheaper. */
export function diagnoseOnce(snapshot: Snapshot): Diagnostic[] {
  return finish(gather(snapshot, undefined, { releases: true }));
}

function* gather(
  snapshot: Snapshot,
  within: Span | undefined,
  { releases }: { readonly releases: boolean },
): Steps<Diagnostic[]> {
  if (snapshot.refusal !== undefined) return [refusal(snapshot.refusal)];
  if (snapshot.log !== undefined) return yield* verificationOf(snapshot).ofLog();
  const collector = new DiagnosticCollector(snapshot);
  collector.add(fileFindings(snapshot), 0);
  for (const placed of snapshot.functions(within)) {
    const { model, start } = placed;
    collector.add(model.finished ?? (yield* model.findings()), start);
    collector.add(yield* finishedCodeFindings(snapshot, placed, collector), start);
    if (releases) model.release();
  }
  collector.addNote();
  return inOrder(collector.diagnostics);
}

/** A comment that gives such a rule a level also turns it on, unless the user has named the stage. */
function* finishedCodeFindings(
  snapshot: Snapshot,
  placed: PlacedFunction,
  collector: DiagnosticCollector,
): Steps<readonly Finding[]> {
  const { model, start } = placed;
  if (model.context.file.target.architecture !== 'amdgpu') return [];
  const { stage, origin } = yield* stageOf(snapshot, placed);
  const due = yield* model.findingsAt(stage);
  const isNamed = origin === 'option' || origin === 'comment';
  if (isNamed || !FINISHED_RULES.some(({ code }) => collector.levels.turnsOn(code, placed))) return due;
  const others = (yield* model.findingsAt('finished')).slice(due.length);
  return due.concat(others.filter((finding) => collector.levels.turnsOn(finding.rule.code, shifted(finding, start))));
}

/** Only those that no single function shows, such as an assumed processor. */
export function fileDiagnostics(snapshot: Snapshot): Diagnostic[] {
  const collector = new DiagnosticCollector(snapshot);
  collector.add(fileFindings(snapshot), 0);
  return inOrder(collector.diagnostics);
}

export function refusal(message: string): Diagnostic {
  return { start: 0, end: 0, code: REFUSED, severity: 'error', message, related: [] };
}

/** Places findings in the file, at the level that the user has chosen for them. */
export class DiagnosticCollector {
  readonly diagnostics: Diagnostic[] = [];
  readonly levels: RuleLevels;
  private readonly novelties: Name[] = [];

  constructor(private readonly snapshot: Snapshot) {
    this.levels = new RuleLevels(snapshot.file);
  }

  add(findings: readonly Finding[], base: number): void {
    for (const finding of findings) {
      const { rule, message, related, fixes, novelty, acceptedBy } = finding;
      const start = finding.start + base;
      const chosen = this.levels.at(rule.code, start) ?? this.snapshot.options.rules?.[rule.code];
      if (novelty !== undefined && chosen === undefined) {
        this.novelties.push({ start, end: finding.end + base, text: novelty });
        continue;
      }
      const mayBeRight = acceptedBy !== 0 && (acceptedBy & (this.snapshot.partAt(start)?.alternatives ?? 0)) !== 0;
      const severity = chosen ?? (mayBeRight ? 'warning' : finding.severity);
      if (severity === 'off') continue;
      this.diagnostics.push({
        start,
        end: finding.end + base,
        code: rule.code,
        severity,
        message,
        related: related.length === 0 ? related : shiftedRelated(related, base),
        rule,
        acceptedBy,
        fixes: fixes && placedFixes.bind(undefined, rule, fixes, base),
      });
    }
  }

  /** One for the whole file, on all that has been added and may be new in its release. */
  addNote(): void {
    const places = new Map<string, Span>();
    for (const novelty of this.novelties.sort((a, b) => a.start - b.start))
      if (!places.has(novelty.text)) places.set(novelty.text, novelty);
    const part = this.novelties[0] && this.snapshot.partAt(this.novelties[0].start);
    if (part !== undefined) this.add([noteNovelties(part.context, places)], 0);
  }
}

function shiftedRelated(related: readonly Related[], by: number): Related[] {
  return related.map(({ start, end, message }) => ({ start: start + by, end: end + by, message }));
}

export function fileFindings({ file, parts }: Snapshot): Finding[] {
  const findings: Finding[] = [];
  for (const part of parts) {
    for (const rule of part.context.foreign ? [foreignMir] : FILE_RULES) {
      try {
        rule.checkFile?.({
          file,
          part,
          report: (...finding) => findings.push(createFinding(rule, part.context, ...finding)),
        });
      } catch (thrown) {
        logFault(`rule ${rule.code}`, thrown);
      }
    }
  }
  return findings;
}

export function placedFixes(rule: Rule, fixes: () => readonly Fix[], base: number): Fix[] {
  try {
    return fixes().map((fix) => ({ ...fix, edits: shiftedEdits(fix.edits, base) }));
  } catch (thrown) {
    logFault(`a fix of ${rule.code}`, thrown);
    return [];
  }
}
