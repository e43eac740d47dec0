// Applies edits to a copy of the text, and tells what the checks make of the result.
import type { StageStatus } from '../../shared/requests';
import type { Steps } from '../ir/steps';
import { offsetMap } from '../syntax/compose';
import { inOrder, shifted, type Span, type TextEdit } from '../syntax/span';
import type { FileContext } from '../target/context/model';
import { syntaxError } from '../verify/parser/syntax-error';
import type { Finding } from '../verify/rule';
import { fileFindings, placedFixes } from './diagnostics';
import { FunctionModel } from './function-model';
import type { Snapshot } from './snapshot';

/** Offsets are those of the edited text. */
export interface Outcome {
  readonly edited: Snapshot;
  /** The errors and warnings that were not there before. */
  readonly added: readonly Finding[];
  /** Where an offset of the old text is now. */
  moved(offset: number): number;
  /** Whether the line of `start`, an offset of the old text, has lost a finding with this code. */
  mends(code: string, start: number): boolean;
  /** Whether that line is left without an error. */
  clears(start: number): boolean;
}

/** Tries edits on the function that holds one place of a file. */
export class Trial {
  private readonly scope: Span;
  private readonly context: FileContext | undefined;
  private before: Finding[] | undefined;

  constructor(
    private readonly snapshot: Snapshot,
    offset: number,
    /** The function's, before and after any edit. */
    private readonly stage: StageStatus['stage'] = 'unfinished',
  ) {
    const placed = snapshot.functionAt(offset);
    this.scope = placed ?? { start: offset, end: offset };
    this.context = placed?.part.context;
  }

  *run(edits: readonly TextEdit[]): Steps<Outcome> {
    const { snapshot, scope } = this;
    this.before ??= yield* this.findingsIn(snapshot, scope);
    const edited = snapshot.edited(edits);
    const moved = offsetMap(inOrder(edits));
    const end = scope.end + edited.text.length - snapshot.text.length;
    const after = yield* this.findingsIn(edited, { start: scope.start, end });

    // Messages and columns change with an edit, so a finding is known by its rule and its line.
    // A line shows only its first syntax error, so for those the column tells the mended one from the next.
    const keyOf = (code: string, start: number): string =>
      `${code} ${code === syntaxError.code ? start : edited.lines.lineOf(start)}`;
    const unmatched = new Map<string, number>();
    for (const { rule, start } of this.before) {
      const key = keyOf(rule.code, moved(start));
      unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
    }
    const added: Finding[] = [];
    for (const finding of after) {
      const key = keyOf(finding.rule.code, finding.start);
      const count = unmatched.get(key) ?? 0;
      if (count > 0) unmatched.set(key, count - 1);
      else if (finding.blocking || finding.severity === 'warning') added.push(finding);
    }
    const faultyLines = new Set(
      after.filter(({ blocking }) => blocking).map(({ start }) => edited.lines.lineOf(start)),
    );
    return {
      edited,
      added,
      moved,
      mends: (code, start) => (unmatched.get(keyOf(code, moved(start))) ?? 0) > 0,
      clears: (start) => !faultyLines.has(edited.lines.lineOf(moved(start))),
    };
  }

  private *findingsIn(snapshot: Snapshot, { start, end }: Span): Steps<Finding[]> {
    const findings = fileFindings(snapshot);
    if (this.context === undefined) return findings;
    for (const placed of snapshot.functions({ start, end: end - 1 })) {
      const { document, context } = placed.model;
      // The target stays as it was: a fix must not pass by making the file look like another release's.
      const model =
        context.file === this.context
          ? placed.model
          : new FunctionModel(document, this.context.forFunction(document.name?.text));
      for (const finding of (yield* model.faults()).concat(yield* model.findingsAt(this.stage))) {
        const { rule, fixes } = finding;
        const placedFinding = { ...finding, ...shifted(finding, placed.start) };
        findings.push({ ...placedFinding, fixes: fixes && (() => placedFixes(rule, fixes, placed.start)) });
      }
    }
    return findings;
  }
}

/** An edit of the edited text as one of the old text, unless it touches what `edits` wrote. */
export function editBefore(edits: readonly TextEdit[], later: TextEdit): TextEdit | undefined {
  let growth = 0;
  for (const { start, end, text } of inOrder(edits)) {
    if (later.start < start + growth + text.length) {
      if (later.end >= start + growth) return undefined;
      break;
    }
    growth += text.length - (end - start);
  }
  return { ...shifted(later, -growth), text: later.text };
}
