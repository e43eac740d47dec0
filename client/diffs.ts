import { posix } from 'node:path';
import { commands, Disposable, Uri, workspace, type TextDocument } from 'vscode';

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
    const stem = posix.basename(source.uri.path, '.mir');
    const title = `${posix.basename(source.uri.path)} ↔ ${change.cause}`;
    await commands.executeCommand('vscode.diff', this.add(stem, change.before), this.add(stem, change.after), title);
  }

  dispose(): void {
    this.resources.dispose();
  }

  private add(stem: string, text: string): Uri {
    const uri = Uri.from({ scheme: SCHEME, path: `/${stem}.mir`, query: String(this.count++) });
    this.texts.set(uri.toString(), text);
    return uri;
  }
}
