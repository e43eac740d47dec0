import { createHash } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ConfigurationTarget, ProgressLocation, window, workspace, type ExtensionContext } from 'vscode';
import { counted } from '../../shared/counted';
import { withoutLinks } from '../../shared/plain-text';
import { SETTINGS_SECTION } from '../../shared/settings';
import { configuredPath, findProgram } from '../llc/find';
import { signalOf } from '../llc/toolchain';
import type { Server } from '../server';
import { runTables, type TablesResult } from './run';

const TITLE = 'Make tables from your LLVM build';
const LAST_PROGRAM = 'llvmConfig';

/** Makes a table from the user's build, keeps it in the extension's storage and lists it in the settings. */
export async function makeTables(context: ExtensionContext, server: Server): Promise<void> {
  if (!workspace.isTrusted)
    return void window.showWarningMessage(
      'Making tables runs programs of your build, so it needs a trusted workspace.',
    );
  const llvmConfig = await askForLlvmConfig(context);
  if (llvmConfig === undefined) return;

  const folder = context.globalStorageUri.fsPath;
  const output = join(folder, `amdgpu-${createHash('sha256').update(llvmConfig).digest('hex').slice(0, 8)}.table`);
  await mkdir(folder, { recursive: true });
  const result = await withProgress(context.asAbsolutePath('dist/mir-lsp.js'), llvmConfig, output);
  if (result === undefined) return;
  if (!result.succeeded) {
    const message = `No tables were made: ${result.complaints.join('. ') || 'the program was ended'}.`;
    return void window.showErrorMessage(withoutLinks(message));
  }
  await useTable(server, output);
  await announce(result.complaints);
}

async function askForLlvmConfig({ workspaceState }: ExtensionContext): Promise<string | undefined> {
  const root = workspace.workspaceFolders?.[0]?.uri.fsPath;
  const llc = workspace.getConfiguration(SETTINGS_SECTION).get('llc.path', '');
  const folders = [dirname(configuredPath(llc || 'build/bin/llc', root) ?? ''), process.env.PATH ?? ''];
  const typed = await window.showInputBox({
    title: TITLE,
    prompt: "The path of your build's bin/llvm-config",
    value: workspaceState.get(LAST_PROGRAM) ?? folders.map((each) => findProgram(['llvm-config'], each)).find(Boolean),
    ignoreFocusOut: true,
  });
  const given = typed?.trim();
  if (!given) return undefined;
  await workspaceState.update(LAST_PROGRAM, given);
  return given.includes('/') ? (configuredPath(given, root) ?? given) : given;
}

/** Undefined if the user cancels. */
function withProgress(program: string, llvmConfig: string, output: string): Thenable<TablesResult | undefined> {
  const options = { location: ProgressLocation.Notification, title: 'Making tables', cancellable: true };
  return window.withProgress(options, async (bar, token) => {
    const progress = (_step: number, steps: number, message: string): void =>
      bar.report({ message, increment: 100 / (steps + 1) });
    const result = await runTables({ program, llvmConfig, output, signal: signalOf(token), progress });
    return token.isCancellationRequested ? undefined : result;
  });
}

/** The first table of an architecture wins, so it goes first. */
async function useTable(server: Server, path: string): Promise<void> {
  const settings = workspace.getConfiguration(SETTINGS_SECTION);
  const listed = settings.get<string[]>('tables', []);
  // The server reads a table when the setting changes, and this time only the file has.
  if (listed[0] === path) return server.restart();
  const scope = workspace.workspaceFolders === undefined ? ConfigurationTarget.Global : ConfigurationTarget.Workspace;
  await settings.update('tables', [path, ...listed.filter((each) => each !== path)], scope);
}

async function announce(warnings: readonly string[]): Promise<void> {
  const done = `AMDGPU files are now checked against your build, by the setting ${SETTINGS_SECTION}.tables.`;
  if (warnings.length === 0) return void window.showInformationMessage(done);
  if (await window.showWarningMessage(`${done} Making the table gave ${counted(warnings.length, 'warning')}.`, 'Show'))
    await window.showTextDocument(await workspace.openTextDocument({ content: warnings.join('\n') }));
}
