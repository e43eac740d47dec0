// The user's llc and settings, for every command that runs it.
import { basename } from 'node:path';
import { commands, window, workspace, type CancellationToken, type TextDocument } from 'vscode';
import { withoutLinks } from '../../shared/plain-text';
import { DEFAULT_LLC_TIMEOUT_SECONDS, SETTINGS_SECTION, type Settings } from '../../shared/settings';
import { findLlc, type Llc, type Toolchain } from './find';

/** Why nothing can run, and the command that leads to the remedy. */
export interface Lack {
  readonly reason: string;
  readonly remedy: { readonly button: string; readonly command: readonly [string, ...unknown[]] };
}

export type Notify = (message: string, button: string) => Thenable<string | undefined>;

const PATH_SETTING = `${SETTINGS_SECTION}.llc.path`;
const LONGEST_TIMEOUT_SECONDS = 3600;

export async function toolchainFor(document: TextDocument, release: number): Promise<Toolchain | Lack> {
  if (!workspace.isTrusted) {
    const remedy = { button: 'Manage Trust', command: ['workbench.trust.manage'] } as const;
    return { reason: 'llc runs only in a trusted workspace.', remedy };
  }
  const settings = workspace.getConfiguration(SETTINGS_SECTION, document).get<Settings['llc']>('llc');
  const configured = settings?.path ?? '';
  const llc = await findLlc({ configured, folder: folderOf(document), release, searchPath: process.env.PATH ?? '' });
  if (llc === undefined) return lackOfSetting(missingLlcMessage(configured, release), PATH_SETTING);
  const seconds = Number(settings?.timeout) || DEFAULT_LLC_TIMEOUT_SECONDS;
  return {
    ...llc,
    timeoutSeconds: Math.min(LONGEST_TIMEOUT_SECONDS, Math.max(1, seconds)),
    allowedFlags: Array.isArray(settings?.allowedFlags) ? settings.allowedFlags.map(String) : [],
  };
}

export function folderOf(document: TextDocument): string | undefined {
  return (workspace.getWorkspaceFolder(document.uri) ?? workspace.workspaceFolders?.[0])?.uri.fsPath;
}

/** The name of a copy that a program is given. */
export function copyNameOf(document: TextDocument): string {
  return document.isUntitled ? 'untitled.mir' : basename(document.fileName);
}

/** Such as "llc 22.1.8". */
export function nameOf({ version }: Llc): string {
  return version === undefined ? 'llc' : `llc ${version}`;
}

export function lackOfSetting(reason: string, setting: string): Lack {
  return { reason, remedy: { button: 'Open Setting', command: ['workbench.action.openSettings', setting] } };
}

export function tellLack({ reason, remedy }: Lack): undefined {
  offer(window.showWarningMessage, reason, remedy.button, () => commands.executeCommand(...remedy.command));
  return undefined;
}

export function offer(show: Notify, message: string, button: string, action: () => unknown): void {
  void show(withoutLinks(message), button).then((pressed) => pressed === button && action());
}

export function signalOf(token: CancellationToken): AbortSignal {
  const cancellation = new AbortController();
  token.onCancellationRequested(() => cancellation.abort());
  return cancellation.signal;
}

function missingLlcMessage(configured: string, release: number): string {
  if (configured !== '') return `${PATH_SETTING} is "${configured}", which is not a program.`;
  return (
    `No llc is on the PATH. Install LLVM (apt install llvm-${release}, brew install llvm), ` +
    `or set ${PATH_SETTING} to your build's bin/llc. Only the commands that run llc need it.`
  );
}
