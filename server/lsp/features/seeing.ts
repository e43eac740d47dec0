import {
  ErrorCodes,
  MessageType,
  Position,
  ResponseError,
  type CodeLens,
  type ServerCapabilities,
} from 'vscode-languageserver';
import { Method, type DocumentParams } from '../../../shared/requests';
import { functionViewAt, pressureLenses } from '../../ide/function-view';
import { isLongLog } from '../../ide/log/log';
import type { Steps } from '../../ir/steps';
import type { Span } from '../../syntax/span';
import type { OpenDocument } from '../open-document';
import type { Session } from '../session';

/** Moves the cursor. Its arguments are an open document's URI and a position. */
const GO_TO_COMMAND = 'mir-lsp.goToPosition';

interface LensData extends DocumentParams {
  readonly offset: number;
}

export function registerSeeing(session: Session): ServerCapabilities {
  session.commands.set(GO_TO_COMMAND, ([uri, position]) => goTo(session, uri, position));
  session.connection.onCodeLens(
    session.inSteps(function* (document) {
      const { snapshot, uri } = document;
      if (!isLongLog(snapshot)) return yield* lensesOf(document);
      // The editor asks for the figures of those that come into view.
      return (snapshot.options.codeLens?.pressure === false ? [] : snapshot.functions()).map(({ start }): CodeLens => {
        const data: LensData = { textDocument: { uri }, offset: start };
        return { range: document.rangeOf({ start, end: start }), data };
      });
    }),
  );
  const lensesAt = session.inSteps((document, { offset }: LensData) =>
    lensesOf(document, { start: offset, end: offset }),
  );
  session.connection.onCodeLensResolve(async (lens, token) => {
    if (lens.command !== undefined) return lens;
    const commands = ((await lensesAt(lens.data as LensData, token)) ?? []).flatMap(({ command }) => command ?? []);
    const title = commands.map((command) => command.title).join(' | ') || 'no registers';
    return { ...lens, command: { command: '', ...commands[0], title } };
  });
  session.onCustom(Method.functionView, function* (document, { position }) {
    const view = yield* functionViewAt(document.snapshot, document.offsetAt(position));
    if (view === undefined) return undefined;
    const { name, blocks, pressure, occupancy } = view;
    return { name, range: document.rangeOf(view), blocks, pressure, occupancy };
  });
  return { codeLensProvider: { resolveProvider: true } };
}

function* lensesOf(document: OpenDocument, within?: Span): Steps<CodeLens[]> {
  return (yield* pressureLenses(document.snapshot, within)).map((lens) => ({
    range: document.rangeOf(lens),
    command: { title: lens.title, command: GO_TO_COMMAND, arguments: [document.uri, document.positionAt(lens.peak)] },
  }));
}

async function goTo(session: Session, uri: unknown, position: unknown): Promise<void> {
  if (typeof uri !== 'string' || !session.documents.has(uri) || !Position.is(position))
    throw new ResponseError(ErrorCodes.InvalidParams, `${GO_TO_COMMAND} takes an open document and a position`);
  if (session.capabilities.window?.showDocument?.support !== true)
    return session.tell(MessageType.Info, `see line ${position.line + 1}`);
  await session.connection.window.showDocument({ uri, takeFocus: true, selection: { start: position, end: position } });
}
