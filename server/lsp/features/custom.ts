import { Method, type Requests } from '../../../shared/requests';
import { locateLlcErrors } from '../../ide/llc/locate-errors';
import { commentsOf, runLinesOf } from '../../ide/llc/run-lines';
import { testScriptOf } from '../../ide/llc/test-script';
import { previewPass } from '../../ide/preview';
import { statusAt } from '../../ide/status';
import { atOnce } from '../../ir/steps';
import type { Session } from '../session';

export function registerCustomRequests(session: Session): void {
  session.onCustom(Method.status, function* (document, { position }) {
    const status = yield* statusAt(document.snapshot, position === undefined ? 0 : document.offsetAt(position));
    return status && { ...status, overrides: document.overrides };
  });
  session.connection.onRequest(
    Method.runLines,
    session.guarded(async (params: Requests[typeof Method.runLines]['params']) => {
      const snapshot =
        typeof params.text === 'string'
          ? commentsOf(params.text, session.options)
          : session.documentOf(params)?.snapshot;
      return snapshot === undefined ? null : runLinesOf(snapshot);
    }),
  );
  session.onCustom(Method.litTest, (document) => atOnce(testScriptOf(document.snapshot)));
  session.onCustom(Method.locateLlcErrors, (document, { stderr, part }) => {
    const errors = locateLlcErrors(document.snapshot.file, stderr, part && document.spanOf(part));
    return atOnce(errors.map((error) => ({ range: document.rangeOf(error), message: error.message })));
  });
  session.onCustom(Method.previewPass, (document, { pass, position }) =>
    previewPass(document.snapshot, pass, position && document.offsetAt(position)),
  );
}
