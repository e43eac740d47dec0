// What to show between a keystroke and the end of the analysis.
import { buildFunction } from '../ir/build';
import { finish } from '../ir/steps';
import { indexAt, shifted, type Span } from '../syntax/span';
import { commonEnds, lineEnd, lineStart } from '../syntax/text';
import { DiagnosticCollector, inOrder, type Diagnostic } from './diagnostics';
import { indicesBetween } from './excerpt';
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
  const move = <Place extends Span>(place: Place): Place[] => {
    if (place.end < edited.start || (place.end === edited.start && place.start < place.end)) return [place];
    return place.start + growth > edited.end ? [{ ...place, ...shifted(place, growth) }] : [];
  };
  const kept = shown
    .flatMap(move)
    .map((diagnostic) => ({ ...diagnostic, related: diagnostic.related.flatMap(move), fixes: undefined }));

  const collector = new DiagnosticCollector(snapshot);
  let budget = MAX_STATEMENTS;
  for (const { model, start } of snapshot.functions(edited)) {
    const { starts } = model.document.body;
    const first = Math.max(0, indexAt(starts, edited.start - start));
    const last = indexAt(starts, edited.end - start) + 1;
    budget -= Math.max(1, last - first);
    if (budget < 0) break;
    const excerpt = { statements: indicesBetween(first, last), withHeader: false };
    collector.add(finish(CHECKS.check(finish(buildFunction(model.document, model.context, excerpt)))), start);
  }
  const fresh = collector.diagnostics.filter(({ start }) => edited.start <= start && start <= edited.end);
  return { diagnostics: inOrder(fresh.concat(kept)), edited };
}
