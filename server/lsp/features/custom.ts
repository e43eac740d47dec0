import { Method } from '../../../shared/requests';
import { locateLlcErrors } from '../../ide/llc/locate-errors';
import { runLinesOf } from '../../ide/llc/run-lines';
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
  session.onCustom(Method.runLines, (document) => atOnce(runLinesOf(document.snapshot)));
  session.onCustom(Method.litTest, (document) => atOnce(testScriptOf(document.snapshot)));
  session.onCustom(Method.locateLlcErrors, (document, { stderr, part }) => {
    const errors = locateLlcErrors(document.snapshot.file, stderr, part && document.spanOf(part));
    return atOnce(errors.map((error) => ({ range: document.rangeOf(error), message: error.message })));
  });
  session.onCustom(Method.previewPass, (document, { pass, position }) =>
    previewPass(document.snapshot, pass, position && document.offsetAt(position)),
  );
}
