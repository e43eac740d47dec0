// Which flags a command runs llc with.
import { window } from 'vscode';
import { withoutIcons } from '../../shared/plain-text';
import type { LlcCommand, RunLines } from '../../shared/requests';
import { vetFlags } from './flags';

/** A RUN line. Without one, an IR file that names its target needs no flags, and for any other the user is asked. */
export async function commandToLog(
  { input, language, runLines }: { input: string; language: 'mir' | 'ir'; runLines: RunLines },
  cursorLine: number,
): Promise<Omit<LlcCommand, 'line'> | undefined> {
  const { commands, targetFlags, isTargetChosen } = runLines;
  if (commands.length > 0) return pickCommand(commands, cursorLine);
  if (language === 'ir' && /^target triple = /m.test(input)) return { arguments: isTargetChosen ? targetFlags : [] };
  const value = [...targetFlags, ...(language === 'ir' ? [] : ['-start-before=dead-mi-elimination'])].join(' ');
  const typed = await window.showInputBox({ prompt: 'This file has no RUN line that calls llc. Flags for llc', value });
  return typed === undefined ? undefined : { arguments: typed.match(/\S+/g) ?? [] };
}

/** The command on the cursor's line or the file's only one; else the user chooses. */
export async function pickCommand(all: readonly LlcCommand[], cursorLine: number): Promise<LlcCommand | undefined> {
  if (all.length === 0) return void window.showInformationMessage('This file has no RUN line that calls llc.');

  const onLine = all.filter((command) => command.line === cursorLine);
  const candidates = onLine.length > 0 ? onLine : all;
  if (candidates.length === 1) return candidates[0];

  const items = candidates.map((command) => ({
    label: withoutIcons(vetFlags(command.arguments).allowed.join(' ')),
    description: `line ${command.line + 1}`,
    command,
  }));
  return (await window.showQuickPick(items, { placeHolder: 'RUN line to run with llc' }))?.command;
}
