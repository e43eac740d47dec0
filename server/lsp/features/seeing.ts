import { ErrorCodes, MessageType, Position, ResponseError, type ServerCapabilities } from 'vscode-languageserver';
import { Method } from '../../../shared/requests';
import { functionViewAt, pressureLenses } from '../../ide/function-view';
import type { Session } from '../session';

/** Moves the cursor. Its arguments are an open document's URI and a position. */
const GO_TO_COMMAND = 'mir-lsp.goToPosition';

export function registerSeeing(session: Session): ServerCapabilities {
  session.commands.set(GO_TO_COMMAND, ([uri, position]) => goTo(session, uri, position));
  session.connection.onCodeLens(
    session.inSteps(function* (document) {
      return (yield* pressureLenses(document.snapshot)).map((lens) => ({
        range: document.rangeOf(lens),
        command: {
          title: lens.title,
          command: GO_TO_COMMAND,
          arguments: [document.uri, document.positionAt(lens.peak)],
        },
      }));
    }),
  );
  session.onCustom(Method.functionView, function* (document, { position }) {
    const view = yield* functionViewAt(document.snapshot, document.offsetAt(position));
    return view && { name: view.name, range: document.rangeOf(view), blocks: view.blocks, pressure: view.pressure };
  });
  return { codeLensProvider: {} };
}

async function goTo(session: Session, uri: unknown, position: unknown): Promise<void> {
  if (typeof uri !== 'string' || !session.documents.has(uri) || !Position.is(position))
    throw new ResponseError(ErrorCodes.InvalidParams, `${GO_TO_COMMAND} takes an open document and a position`);
  if (session.capabilities.window?.showDocument?.support !== true)
    return session.tell(MessageType.Info, `see line ${position.line + 1}`);
  await session.connection.window.showDocument({ uri, takeFocus: true, selection: { start: position, end: position } });
}
