import { Method, type PassPreview } from '../../../shared/requests';
import { locateLlcErrors } from '../../ide/llc/locate-errors';
import { runLinesOf } from '../../ide/llc/run-lines';
import { passNamed, runPass } from '../../ide/passes';
import type { Snapshot } from '../../ide/snapshot';
import { statusAt } from '../../ide/status';
import { atOnce, type Steps } from '../../ir/steps';
import { applyEdits } from '../../syntax/span';
import type { Session } from '../session';

export function registerCustomRequests(session: Session): void {
  session.onCustom(Method.status, function* (document, { position }) {
    const status = yield* statusAt(document.snapshot, position === undefined ? 0 : document.offsetAt(position));
    return status && { ...status, overrides: document.overrides };
  });
  session.onCustom(Method.runLines, (document) => atOnce(runLinesOf(document.snapshot)));
  session.onCustom(Method.locateLlcErrors, (document, { stderr }) => {
    const errors = locateLlcErrors(document.snapshot.file, stderr);
    return atOnce(errors.map((error) => ({ range: document.rangeOf(error), message: error.message })));
  });
  session.onCustom(Method.previewPass, (document, { pass, position }) =>
    preview(document.snapshot, pass, position && document.offsetAt(position)),
  );
}

function* preview(snapshot: Snapshot, name: string, offset: number | undefined): Steps<PassPreview> {
  const pass = passNamed(name);
  if (pass === undefined) return { reason: `there is no pass ${name}` };
  const atCursor = offset === undefined ? undefined : snapshot.functionAt(offset);
  const { edits, refusals } = yield* runPass(
    snapshot,
    pass,
    atCursor === undefined ? snapshot.functions() : [atCursor],
  );
  if (edits.length > 0) return { text: applyEdits(snapshot.text, edits) };
  return { reason: refusals[0] ?? `${name} finds nothing to change` };
}
