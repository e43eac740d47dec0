import type { ServerCapabilities } from 'vscode-languageserver';
import { Command } from '../../../shared/commands';
import { Method } from '../../../shared/requests';
import { functionViewAt, pressureLenses } from '../../ide/function-view';
import type { Session } from '../session';

export function registerSeeing(session: Session): ServerCapabilities {
  session.connection.onCodeLens(
    session.inSteps(function* (document) {
      return (yield* pressureLenses(document.snapshot)).map((lens) => ({
        range: document.rangeOf(lens),
        command: {
          title: lens.title,
          command: Command.goToPosition,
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
