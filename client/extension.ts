import { commands, Uri, window, workspace, type ExtensionContext } from 'vscode';
import { Command } from '../shared/commands';
import { Diffs } from './diffs';
import { withMirEditor } from './editor';
import { LlcCommands } from './llc/commands';
import { LogCommands, told } from './log/commands';
import { previewPass } from './preview-pass';
import { selectTarget } from './select-target';
import { Server } from './server';
import { StatusItem } from './status-item';
import { makeTables } from './tables/command';
import { Testing } from './testing/controller';
import { updateChecks } from './testing/update-checks';
import { FunctionPanel } from './view/panel';
import { registerWhyNot } from './why-not';

let running: Server | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const server = new Server(context.asAbsolutePath('dist/mir-lsp.js'));
  running = server;
  // It does not throw, so that the commands are there even if the start fails.
  await server.restart();

  const diffs = new Diffs();
  const status = new StatusItem(server);
  const panel = new FunctionPanel(server, context.extensionUri);
  const llc = new LlcCommands(server, diffs);
  const testing = new Testing(server);
  const logs = new LogCommands(server);
  const handlers: Record<keyof typeof Command, Parameters<typeof commands.registerCommand>[1]> = {
    previewPass: withMirEditor((editor) => previewPass(server, diffs, editor)),
    selectTarget: withMirEditor(async (editor) => {
      if (await selectTarget(server, editor)) llc.errors.forget(editor.document);
      status.refresh();
    }),
    showFunctionView: withMirEditor((editor) => panel.show(editor)),
    verifyWithLlc: withMirEditor((editor) => llc.verify(editor)),
    runWithLlc: withMirEditor((editor) => llc.runPass(editor)),
    // A lens names its file and its RUN line.
    runTest: async (uri?: unknown, index?: unknown) =>
      uri instanceof Uri && typeof index === 'number'
        ? testing.runDocument(await workspace.openTextDocument(uri), index)
        : withMirEditor(({ document }) => testing.runDocument(document))(),
    updateChecks: withMirEditor(({ document }) => updateChecks(server, llc.log, document)),
    logWithLlc: told(async () => {
      const path = await llc.writeLog(window.activeTextEditor);
      if (path !== undefined) await logs.open(Uri.file(path));
    }),
    readAsLog: logs.readAsLog,
    openLog: logs.openFromDisk,
    diffDump: logs.diff,
    showDump: logs.showDump,
    previousChange: () => logs.step('previous'),
    nextChange: () => logs.step('next'),
    showHistory: logs.history,
    extractDump: logs.extract,
    makeTables: () => makeTables(context, server),
    restartServer: () => server.restart(),
  };
  context.subscriptions.push(diffs, status, panel, testing, llc, logs, registerWhyNot());
  for (const name of Object.keys(handlers) as (keyof typeof Command)[]) {
    context.subscriptions.push(commands.registerCommand(Command[name], handlers[name]));
  }
}

export async function deactivate(): Promise<void> {
  if (running?.isRunning() === true) await running.stop();
}
