import { QuickPickItemKind, window, type QuickPickItem, type TextEditor } from 'vscode';
import { PASS_NAMES, type PassName } from '../shared/commands';
import { counted } from '../shared/counted';
import { Method, type Position } from '../shared/requests';
import type { Diffs } from './diffs';
import { cursorOf } from './editor';
import { withoutLinks } from '../shared/plain-text';
import type { Server } from './server';

const MOST_NAMED = 5;

interface Choice extends QuickPickItem {
  readonly request?: { readonly pass: PassName; readonly position?: Position };
}

/** Shows what one of the server's passes would change, and leaves the file as it is. */
export async function previewPass(server: Server, diffs: Diffs, editor: TextEditor): Promise<void> {
  const choices = [...group('whole file', undefined), ...group('function at the cursor', cursorOf(editor))];
  const picked = await window.showQuickPick(choices, { placeHolder: 'Pass to preview', matchOnDescription: true });
  if (picked?.request === undefined) return;

  const before = editor.document.getText();
  const preview = await server.ask(Method.previewPass, editor.document, picked.request);
  if (preview === null) return;
  const { pass } = picked.request;
  const skipped = preview.skipped ?? [];
  if ('text' in preview) await diffs.open(editor.document, { before, after: preview.text, cause: pass });
  else if (skipped.length === 0) void window.showInformationMessage(withoutLinks(preview.reason));
  if (skipped.length === 0) return;

  const named = skipped.slice(0, MOST_NAMED).map(({ name, reason }) => `${name} (${reason})`);
  if (skipped.length > MOST_NAMED) named.push(`${skipped.length - MOST_NAMED} more`);
  const outcome = 'text' in preview ? '' : 'changed nothing and ';
  void window.showWarningMessage(
    withoutLinks(`${pass} ${outcome}skipped ${counted(skipped.length, 'function')}: ${named.join('; ')}.`),
  );
}

function group(description: string, position: Position | undefined): Choice[] {
  return [
    { label: '', kind: QuickPickItemKind.Separator },
    ...PASS_NAMES.map((pass) => ({ label: pass, description, request: { pass, position } })),
  ];
}
