import { QuickPickItemKind, window, type QuickPickItem, type TextEditor } from 'vscode';
import { Method, type Status } from '../shared/requests';
import type { TargetOptions } from '../shared/settings';
import { cursorOf } from './editor';
import { withoutIcons } from '../shared/plain-text';
import type { Server } from './server';
import { releaseLabel, releaseOrigin, subtargetOrigin } from './status-text';

interface Choice extends QuickPickItem {
  /** The document's options once this is picked. A heading has none. */
  readonly options?: TargetOptions;
}

/** Lets the user switch one file's release, subtarget or stage until the file is closed. Says whether they did. */
export async function selectTarget(server: Server, editor: TextEditor): Promise<boolean> {
  const status = await server.ask(Method.status, editor.document, { position: cursorOf(editor) });
  if (status === null) return false;

  const picked = await window.showQuickPick(choicesOf(status), {
    title: `${releaseLabel(status)}: ${releaseOrigin(status)} · ${status.subtarget}: ${subtargetOrigin(status)}`,
    placeHolder: 'Pick a stage, a release or a processor for this file',
  });
  if (picked?.options === undefined) return false;
  await server.setTarget(editor.document, picked.options);
  return true;
}

function choicesOf(status: Status): Choice[] {
  const { overrides } = status;
  const { llvm, stage } = overrides;
  const overridden = Object.keys(overrides).length > 0;
  const ownSubtargets = status.choices.length > 1 ? status.choices : [];
  const releases = ['trunk', ...status.releases.toSorted((a, b) => b - a).map(String)];
  return [
    ...(overridden ? [{ label: '$(discard) Follow the file and the settings', options: {} }] : []),
    heading("The file's subtargets"),
    ...ownSubtargets.map((label, subtargetIndex) => ({
      label: withoutIcons(label),
      description: label === status.subtarget ? 'drives the passes' : undefined,
      options: { ...overrides, subtargetIndex },
    })),
    ...(status.stage === undefined ? [] : stageChoices(overrides)),
    heading('Releases'),
    ...releases.map((release) => ({ label: `LLVM ${release}`, options: { ...overrides, llvm: release } })),
    heading('Processors'),
    ...status.processors.map((mcpu) => ({ label: mcpu, options: { llvm, stage, mcpu } })),
  ];
}

function stageChoices(overrides: TargetOptions): Choice[] {
  return [
    heading('Stage'),
    { label: 'Finished code', description: 'check waits and hazards', options: { ...overrides, stage: 'finished' } },
    { label: 'Unfinished code', description: 'do not check them', options: { ...overrides, stage: 'unfinished' } },
  ];
}

function heading(label: string): Choice {
  return { label, kind: QuickPickItemKind.Separator };
}
