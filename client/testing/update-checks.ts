import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import {
  ProgressLocation,
  Range,
  window,
  workspace,
  WorkspaceEdit,
  type OutputChannel,
  type TextDocument,
} from 'vscode';
import { Method } from '../../shared/requests';
import { SETTINGS_SECTION } from '../../shared/settings';
import { configuredPath, findProgram } from '../llc/find';
import { CANCELLED } from '../llc/process';
import {
  copyNameOf,
  folderOf,
  lackOfSetting,
  nameOf,
  offer,
  signalOf,
  tellLack,
  toolchainFor,
  type Lack,
  type Notify,
} from '../llc/toolchain';
import type { Server } from '../server';
import { changedLines, findUpdateScript, runUpdateScript, UPDATE_SCRIPT } from './update-script';

const SETTING = 'updateScript';
const LONGEST_EXCERPT = 400;

/** Lets the checkout's script rewrite a copy of the text, and applies the result as one edit. */
export async function updateChecks(server: Server, log: OutputChannel, document: TextDocument): Promise<void> {
  const [text, version] = [document.getText(), document.version];
  const runLines = await server.ask(Method.runLines, document, {});
  if (runLines === null) return;
  // This comes first, since it also asks for trust.
  const llc = await toolchainFor(document, runLines.releases[0]);
  if ('reason' in llc) return tellLack(llc);
  const script = scriptFor(document);
  if (typeof script !== 'string') return tellLack(script);
  const python = findProgram(
    process.platform === 'win32' ? ['py', 'python'] : ['python3', 'python'],
    process.env.PATH ?? '',
  );
  if (python === undefined) return void window.showWarningMessage(`${UPDATE_SCRIPT} needs Python 3 on the PATH.`);

  const name = copyNameOf(document);
  const timeoutSeconds = llc.timeoutSeconds * Math.max(1, runLines.commands.length);
  log.appendLine(`$ ${python} ${script} --llc-binary ${llc.program} ${name}`);
  const progress = { location: ProgressLocation.Notification, title: `Running ${UPDATE_SCRIPT}`, cancellable: true };
  const result = await window.withProgress(progress, (_, token) =>
    runUpdateScript({ python, script, llc: llc.program, name, text, timeoutSeconds, signal: signalOf(token) }),
  );
  log.appendLine(`${result.stderr}${UPDATE_SCRIPT} ${result.failure ?? 'succeeded'}.\n`);
  const tell = (show: Notify, message: string): void => offer(show, message, 'Show Output', () => log.show());
  const said = result.stderr.trim();
  if (result.failure === CANCELLED) return;
  if (result.failure !== undefined) {
    const cause = /^.*\berror:.*/im.exec(said)?.[0] ?? said.slice(said.lastIndexOf('\n') + 1);
    return tell(window.showErrorMessage, `${UPDATE_SCRIPT} ${result.failure}. ${cause.slice(0, LONGEST_EXCERPT)}`);
  }
  const change = changedLines(text, result.text);
  if (change !== undefined) {
    const edit = new WorkspaceEdit();
    edit.replace(document.uri, document.validateRange(new Range(change.first, 0, change.last, 0)), change.text);
    if (document.version !== version || !(await workspace.applyEdit(edit))) {
      return tell(window.showWarningMessage, 'The file changed while the script ran, so its result was not applied.');
    }
  }
  const summary =
    change === undefined ? 'The script changed nothing.' : `The CHECK lines are updated with ${nameOf(llc)}.`;
  if (said === '') tell(window.showInformationMessage, summary);
  else tell(window.showWarningMessage, `${summary} It warns: ${said.slice(0, LONGEST_EXCERPT)}`);
}

function scriptFor(document: TextDocument): string | Lack {
  const setting = `${SETTINGS_SECTION}.${SETTING}`;
  const configured = workspace.getConfiguration(SETTINGS_SECTION, document).get(SETTING, '');
  const folder = folderOf(document);
  if (configured !== '') {
    const path = configuredPath(configured, folder);
    return path !== undefined && existsSync(path)
      ? path
      : lackOfSetting(`${setting} is "${configured}", which is not a file.`, setting);
  }
  const start = document.isUntitled ? folder : dirname(document.fileName);
  const reason =
    `No checkout of LLVM is above this file. ${UPDATE_SCRIPT} is in llvm/utils of llvm-project, and in no package; ` +
    `set ${setting} to your checkout's.`;
  return (start && findUpdateScript(start)) || lackOfSetting(reason, setting);
}
