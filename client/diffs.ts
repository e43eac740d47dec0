import { posix } from 'node:path';
import { commands, Disposable, Uri, ViewColumn, workspace, type TextDocument } from 'vscode';

const SCHEME = 'mir-lsp-diff';

/** Opens read-only diffs of texts that exist in no file. */
export class Diffs {
  private readonly texts = new Map<string, string>();
  private count = 0;
  private readonly resources = Disposable.from(
    workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.toString()),
    }),
    workspace.onDidCloseTextDocument((document) => this.texts.delete(document.uri.toString())),
  );

  async open(source: TextDocument, change: { before: string; after: string; cause: string }): Promise<void> {
    const name = `${posix.basename(source.uri.path, '.mir')}.mir`;
    const title = `${posix.basename(source.uri.path)} ↔ ${change.cause}`;
    await commands.executeCommand('vscode.diff', this.add(name, change.before), this.add(name, change.after), title);
  }

  /** Opens one text, under a name whose extension picks its language. */
  async show(name: string, text: string): Promise<void> {
    await commands.executeCommand('vscode.open', this.add(name, text), ViewColumn.Beside);
  }

  dispose(): void {
    this.resources.dispose();
  }

  private add(name: string, text: string): Uri {
    const uri = Uri.from({ scheme: SCHEME, path: `/${name}`, query: String(this.count++) });
    this.texts.set(uri.toString(), text);
    return uri;
  }
}
