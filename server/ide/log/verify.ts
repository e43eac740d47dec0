// Verifies every dump of a log. A fault that persists is reported only in the first dump that has it.
import { SharedSteps, type Steps } from '../../ir/steps';
import { badMachineCode } from '../../lint/bad-machine-code';
import { NOTE_RULES } from '../../lint/notes';
import { LineIndex } from '../../syntax/lines';
import { isWhole, momentOf, type Dump, type Pipeline } from '../../syntax/log/model';
import { nameIn, TITLE } from '../../syntax/log/dump-text';
import { memoize } from '../../syntax/memoize';
import { inOrder, shifted, type Span } from '../../syntax/span';
import { detached, lineStart } from '../../syntax/text';
import type { FilePart } from '../../target/context/model';
import { withoutConsequences } from '../../verify/consequences';
import { syntaxError } from '../../verify/parser/syntax-error';
import type { Finding, FindingDetails, Related, Rule } from '../../verify/rule';
import { createFinding } from '../../verify/run';
import { DiagnosticCollector, refusal, type Diagnostic } from '../diagnostics';
import type { FunctionModel } from '../function-model';
import { DUMP_TOO_LARGE } from '../limits';
import type { Snapshot } from '../snapshot';
import { stageOf } from '../stage';
import { comparisonsOf } from './comparisons';
import { isTooLarge, lengthOf, type Log } from './log';
import { linkReports, type LinkedReport } from './reports';
import { loggedStage } from './stage';

/** A diagnostic of the dump before, or one that it has kept from an earlier dump. */
interface Fault {
  readonly diagnostic: Diagnostic;
  /** As the rule gave it. */
  readonly message: string;
  /** The index of its instruction, in the latest dump. */
  readonly row: number | undefined;
}

/** A log that is wrong throughout must not fill the memory with saying so. */
const MAX_DIAGNOSTICS = 100_000;

export const verificationOf = memoize((snapshot: Snapshot) => new Verification(snapshot, snapshot.log as Log));

class Verification {
  private readonly results = memoize((pipeline: Pipeline) => new SharedSteps(() => this.verify(pipeline)));
  private readonly total: number;
  private readonly collector: DiagnosticCollector;
  private readonly novelties = new Set<string>();
  private done = 0;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly log: Log,
  ) {
    this.collector = new DiagnosticCollector(snapshot);
    this.total = log.index.dumps.reduce((sum, dump) => sum + lengthOf(dump), 0);
  }

  /** From 0 to 1. */
  get progress(): number {
    return this.done / Math.max(1, this.total);
  }

  *ofLog(): Steps<Diagnostic[]> {
    const found: Diagnostic[][] = [];
    const noted = new Set<FilePart>();
    let count = 0;
    for (const pipeline of this.log.index.pipelines) {
      const part = this.log.partOf(pipeline);
      if (!noted.has(part)) found.push(this.notesOn(part, pipeline.dumps[0] as Dump));
      noted.add(part);
      const diagnostics = yield* this.ofPipeline(pipeline);
      found.push(diagnostics);
      if ((count += diagnostics.length) <= MAX_DIAGNOSTICS) continue;
      found.push([
        refusal(`this log has more than the limit of ${MAX_DIAGNOSTICS} findings, and the rest is not checked`),
      ]);
      break;
    }
    this.collector.addNote();
    return inOrder(found.flat().concat(this.collector.diagnostics.splice(0)));
  }

  ofPipeline(pipeline: Pipeline): Steps<Diagnostic[]> {
    return this.results(pipeline).get();
  }

  private notesOn({ notes, context }: FilePart, dump: Dump): Diagnostic[] {
    const collector = new DiagnosticCollector(this.snapshot);
    const findings = notes.map(({ code, message }) => {
      const rule = NOTE_RULES.find((each) => each.code === code) as Rule;
      return createFinding(
        rule,
        context,
        this.nameOf(dump),
        message.replace('no RUN line or setting', 'neither the log nor a setting'),
      );
    });
    collector.add(findings, 0);
    return collector.diagnostics;
  }

  private nameOf(dump: Dump): Span {
    const title = this.log.text.slice(dump.start, dump.start + 2 * TITLE.length);
    return shifted(nameIn(title, dump), dump.start);
  }

  private *verify({ dumps }: Pipeline): Steps<Diagnostic[]> {
    const { log } = this;
    const reported: Diagnostic[] = [];
    let faults: Fault[] = [];
    for (const [position, dump] of dumps.entries()) {
      const before = dumps[position - 1];
      const isNews =
        log.isChanged(dump) ||
        dump.reports.length > 0 ||
        loggedStage(dump)?.stage !== (before && loggedStage(before)?.stage);
      if (isTooLarge(dump)) {
        if (before === undefined || !isTooLarge(before))
          reported.push({ ...refusal(DUMP_TOO_LARGE), ...this.nameOf(dump) });
      } else if (isNews && reported.length <= MAX_DIAGNOSTICS) {
        const now = yield* this.faultsOf(dump, faults, reported);
        // What a dump that is cut short does not show may still be there.
        faults = dump.isCut ? now.concat(faults) : now;
      }
      this.done += lengthOf(dump);
      yield;
    }
    return reported;
  }

  /** The faults of a dump. Adds the new ones to `reported`. */
  private *faultsOf(dump: Dump, earlier: readonly Fault[], reported: Diagnostic[]): Steps<Fault[]> {
    const model = this.log.freshModel(dump);
    yield;
    const found = this.placed(dump, yield* this.findingsOf(dump, model));
    if (found.length === 0 && dump.reports.length === 0) return [];

    const comparisons = comparisonsOf(this.log);
    const lines = new LineIndex(model.document.text);
    const rowAt = ({ start }: Span): number | undefined =>
      comparisons.rowOn(dump, lines.lineOf(start - dump.start))?.index;
    const heirs = yield* this.carried(dump, earlier);
    const moment = momentOf(dump);
    const faults = found.map((diagnostic): Fault => {
      const [row, message] = [rowAt(diagnostic), detached(diagnostic.message)];
      const old = heirs.take(diagnostic.code, row, message);
      if (old !== undefined) return { ...old, row, message };
      const related = diagnostic.related.map((place) => ({ ...place, message: detached(place.message) }));
      const first = moment === undefined ? message : `${message} (first seen ${moment})`;
      reported.push({ ...diagnostic, message: first, related, fixes: undefined });
      return { diagnostic: reported.at(-1) as Diagnostic, message, row };
    });

    for (const report of linkReports(this.log, dump, model.fn)) {
      const row = rowAt(report.place);
      const same = faults.find(
        (fault) => row !== undefined && fault.row === row && fault.diagnostic.severity === 'error',
      );
      reported.push(...this.linked(dump, report, same?.diagnostic));
    }
    return faults;
  }

  /** A report joins the error on the `same` instruction. If that stands in an earlier dump, a note marks this one. */
  private linked(dump: Dump, { message, heading, place, isAmbiguous }: LinkedReport, same?: Diagnostic): Diagnostic[] {
    const said = detached(`llc's verifier reports: ${message}`);
    (same?.related as Related[] | undefined)?.push({ ...heading, message: said });
    if (same !== undefined && same.start >= dump.start) return [];
    const moment = momentOf(dump);
    const doubt = isAmbiguous ? '; it may mean a later instruction that reads the same' : '';
    const text = `${said}${moment === undefined ? '' : ` (${moment})`}${doubt}`;
    const details: FindingDetails = {
      related: [{ ...shifted(heading, -dump.start), message: 'the report' }],
      severity: same && 'info',
    };
    const { context } = this.log.partOf(dump.pipeline);
    return this.placed(dump, [createFinding(badMachineCode, context, shifted(place, -dump.start), text, details)]);
  }

  private *findingsOf(dump: Dump, model: FunctionModel): Steps<readonly Finding[]> {
    const { context, document } = model;
    let findings: readonly Finding[] = withoutConsequences(yield* model.build(), yield* model.faults());
    if (context.file.target.architecture === 'amdgpu' && isWhole(dump)) {
      const placed = { start: dump.start, end: dump.end, dump, model, part: this.log.partOf(dump.pipeline) };
      findings = findings.concat(yield* model.findingsAt((yield* stageOf(this.snapshot, placed)).stage));
    }
    // Back ends print operands of their own that no parser reads, and only for those with tables are they known.
    if (context.file.target.architecture === 'other') findings = findings.filter(({ rule }) => rule !== syntaxError);
    // The last line of a dump that is cut short may be so too.
    const end = dump.isCut ? lineStart(document.text, document.text.trimEnd().length) : Infinity;
    return findings.filter(({ start }) => start < end);
  }

  /** At the levels that the user has chosen. What may be new in the log's release is gathered for one note. */
  private placed(dump: Dump, findings: readonly Finding[]): Diagnostic[] {
    for (const finding of findings) {
      const novelty = finding.novelty && detached(finding.novelty);
      const isNoted = novelty !== undefined && this.snapshot.options.rules?.[finding.rule.code] === undefined;
      if (isNoted && this.novelties.has(novelty)) continue;
      if (isNoted) this.novelties.add(novelty);
      this.collector.add([{ ...finding, novelty }], dump.start);
    }
    return inOrder(this.collector.diagnostics.splice(0));
  }

  private *carried(dump: Dump, earlier: readonly Fault[]): Steps<Heirs> {
    const heirs = new Heirs();
    if (earlier.length === 0) return heirs;
    const { forward, groups } = yield* comparisonsOf(this.log).matching(dump);
    const inGroups = new Map(groups.flatMap(({ old, now }) => old.map((row) => [row, now])));
    for (const fault of earlier) {
      const next = forward[fault.row ?? -1] ?? -1;
      heirs.add(fault, next >= 0 ? [next] : (inGroups.get(fault.row ?? -1) ?? []));
    }
    return heirs;
  }
}

/** The faults of the dump before, by where they would stand now. */
class Heirs {
  private readonly byRow = new Map<string, Fault>();
  /** A fault may move to another instruction when its own goes, so its words tell too, once. */
  private readonly byMessage = new Map<string, Fault[]>();

  add(fault: Fault, rows: readonly number[]): void {
    const { code } = fault.diagnostic;
    for (const row of rows) this.byRow.set(`${code} ${row}`, fault);
    const key = `${code} ${wordsOf(fault)}`;
    if (rows.length > 0) return;
    const alike = this.byMessage.get(key) ?? [];
    alike.push(fault);
    this.byMessage.set(key, alike);
  }

  take(code: string, row: number | undefined, message: string): Fault | undefined {
    return this.byRow.get(`${code} ${row}`) ?? this.byMessage.get(`${code} ${wordsOf({ message })}`)?.shift();
  }
}

/** Passes renumber the blocks. */
function wordsOf({ message }: Pick<Fault, 'message'>): string {
  return message.replace(/%bb\.\d+/g, '%bb');
}
