// VS Code hides a disabled quick fix, and with it the reason. These stand in for them in the lightbulb's menu.
import { CodeAction, commands, window, type Command, type Disposable } from 'vscode';
import { withoutLinks } from '../shared/plain-text';

const COMMAND = 'mir-lsp.showWhyNot';
/** The menu is as wide as its longest row. */
const LONGEST_TITLE = 120;

export function registerWhyNot(): Disposable {
  return commands.registerCommand(COMMAND, (message: string) => {
    void window.showInformationMessage(withoutLinks(message));
  });
}

export function withReasons(actions: readonly (CodeAction | Command)[]): (CodeAction | Command)[] {
  const rows = new Map<string, CodeAction>();
  for (const action of actions) {
    if (!(action instanceof CodeAction) || action.disabled === undefined || action.kind?.value !== 'quickfix') continue;
    const reason = action.disabled.reason.replaceAll('`', '');
    // A pass's reason says what it is about; any other follows on its title.
    const sentence = /^(?:\S+ is )?not /.test(reason) ? reason.replace(/^not /, 'Not ') : `${action.title}: ${reason}`;
    const title = `Why not? ${sentence}`;
    // Without a kind it comes last, and neither an auto-fix nor a save takes it.
    const row = new CodeAction(title.length > LONGEST_TITLE ? `${title.slice(0, LONGEST_TITLE - 1)}…` : title);
    row.command = { title, command: COMMAND, arguments: [sentence] };
    rows.set(title, row);
  }
  return [...actions, ...rows.values()];
}
