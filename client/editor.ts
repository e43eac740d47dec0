import { Range, TextEditorRevealType, Uri, ViewColumn, window, type TextEditor } from 'vscode';
import type { Position } from '../shared/requests';
import { isServed } from './server';

export function activeMirEditor(): TextEditor | undefined {
  const editor = window.activeTextEditor;
  return editor !== undefined && isServed(editor.document) ? editor : undefined;
}

/** Makes a command that acts on the active MIR file, or says that there is none. */
export function withMirEditor(action: (editor: TextEditor) => Promise<void> | void): () => Promise<void> {
  return async () => {
    const editor = activeMirEditor();
    if (editor !== undefined) return action(editor);
    void window.showInformationMessage('Open a .mir file first.');
  };
}

export function cursorOf(editor: TextEditor): Position {
  const { line, character } = editor.selection.active;
  return { line, character };
}

export async function goToPosition(uri: string, { line, character }: Position): Promise<void> {
  const target = Uri.parse(uri);
  const selection = new Range(line, character, line, character);
  const shown = window.visibleTextEditors.find((editor) => editor.document.uri.toString() === target.toString());
  const editor = await window.showTextDocument(target, { selection, viewColumn: shown?.viewColumn ?? ViewColumn.One });
  editor.revealRange(selection, TextEditorRevealType.InCenterIfOutsideViewport);
}
