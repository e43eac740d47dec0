// What to show between a keystroke and the end of the analysis.
import { buildSnippet } from '../ir/build';
import { finish } from '../ir/steps';
import { indexAt, inOrder, type Span } from '../syntax/span';
import { commonEnds, lineEnd, lineStart } from '../syntax/text';
import type { Related } from '../verify/rule';
import { DiagnosticCollector, type Diagnostic } from './diagnostics';
import { CHECKS } from './function-model';
import type { Snapshot } from './snapshot';

/** A larger edit, such as a paste, waits for the analysis. */
const MAX_STATEMENTS = 200;

interface Interim {
  readonly diagnostics: Diagnostic[];
  /** The edited lines, in the new text. */
  readonly edited: Span;
}

/** Checks the edited lines on their own, and moves the `shown` diagnostics of the other lines along with the text. */
export function interimDiagnostics(snapshot: Snapshot, oldText: string, shown: readonly Diagnostic[]): Interim {
  const { text } = snapshot;
  const { prefix, suffix } = commonEnds(oldText, text);
  const edited = { start: lineStart(text, prefix), end: lineEnd(text, text.length - suffix) };
  const growth = text.length - oldText.length;
  /** How far a place moves; nothing if it is on an edited line. */
  const shiftOf = ({ start, end }: Span): number | undefined => {
    if (end < edited.start || (end === edited.start && start < end)) return 0;
    return start + growth > edited.end ? growth : undefined;
  };
  const kept: Diagnostic[] = [];
  for (const diagnostic of shown) {
    const by = shiftOf(diagnostic);
    if (by === undefined) continue;
    const { start, end, code, severity, message, rule } = diagnostic;
    const related: Related[] = [];
    for (const place of diagnostic.related) {
      const placeBy = shiftOf(place);
      if (placeBy !== undefined)
        related.push({ start: place.start + placeBy, end: place.end + placeBy, message: place.message });
    }
    kept.push({ start: start + by, end: end + by, code, severity, message, related, rule, fixes: undefined });
  }

  const collector = new DiagnosticCollector(snapshot);
  let budget = MAX_STATEMENTS;
  for (const { model, start } of snapshot.log === undefined ? snapshot.functions(edited) : []) {
    const { starts } = model.document.body;
    const first = Math.max(0, indexAt(starts, edited.start - start));
    const last = indexAt(starts, edited.end - start) + 1;
    budget -= Math.max(1, last - first);
    if (budget < 0) break;
    collector.add(finish(CHECKS.check(finish(buildSnippet(model.document, model.context, first, last)))), start);
  }
  const fresh = collector.diagnostics.filter(({ start }) => edited.start <= start && start <= edited.end);
  return { diagnostics: inOrder(fresh.concat(kept)), edited };
}
