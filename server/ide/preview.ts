import type { PassPreview } from '../../shared/requests';
import type { Steps } from '../ir/steps';
import { applyEdits, type TextEdit } from '../syntax/span';
import { passNamed, runPass } from './passes';
import type { Snapshot } from './snapshot';

/** Runs a pass on the function at `offset`, or else on all. */
export function* previewPass(snapshot: Snapshot, name: string, offset: number | undefined): Steps<PassPreview> {
  const pass = passNamed(name);
  if (pass === undefined) return { reason: `there is no pass ${name}` };
  const atCursor = offset === undefined ? undefined : snapshot.functionAt(offset);
  const edits: TextEdit[][] = [];
  const skipped: { name: string; reason: string }[] = [];
  for (const placed of atCursor === undefined ? snapshot.functions() : [atCursor]) {
    const result = yield* runPass(snapshot, pass, [placed]);
    edits.push(result.edits);
    for (const reason of result.refusals) skipped.push({ name: placed.model.document.name?.text ?? 'unnamed', reason });
  }
  const all = edits.flat();
  const outcome =
    all.length > 0
      ? { text: applyEdits(snapshot.text, all) }
      : { reason: skipped[0]?.reason ?? `${name} finds nothing to change` };
  return skipped.length > 0 ? { ...outcome, skipped } : outcome;
}
