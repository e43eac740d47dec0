import { randomUUID } from 'node:crypto';
import { Disposable, languages, Uri, ViewColumn, window, workspace, type TextEditor, type WebviewPanel } from 'vscode';
import { Method, type Range } from '../../shared/requests';
import { activeMirEditor, cursorOf, goToPosition } from '../editor';
import { Refresher } from '../refresher';
import { isServed, type Server } from '../server';
import type { FromPage, ToPage } from './messages';
import { pageHtml } from './page';

const VIEW_TYPE = 'mir-lsp.functionView';

/** The one function view. It shows the function at the cursor of the MIR editor that was last active. */
export class FunctionPanel {
  private panel: WebviewPanel | undefined;
  private editor: TextEditor | undefined;
  /** Where the function on the page stands, as long as the page is up to date. */
  private shown: Range | undefined;
  private readonly refresher = new Refresher(
    (isCurrent) => this.update(isCurrent),
    (error) => this.server.error('The function view was not updated.', error, false),
  );
  /** Without this, a reload drops the view and leaves its editor group empty. */
  private readonly serializer = window.registerWebviewPanelSerializer(VIEW_TYPE, {
    deserializeWebviewPanel: (panel) => Promise.resolve(this.restore(panel)),
  });

  constructor(
    private readonly server: Server,
    private readonly extensionUri: Uri,
  ) {}

  show(editor: TextEditor): void {
    this.panel ??= this.adopt(
      window.createWebviewPanel(VIEW_TYPE, 'MIR Function', { viewColumn: ViewColumn.Beside, preserveFocus: true }),
    );
    this.panel.reveal(undefined, true);
    this.follow(editor);
  }

  dispose(): void {
    this.serializer.dispose();
  }

  private restore(panel: WebviewPanel): void {
    // A view that was hidden at the reload is restored only when it is shown, and there may be a new one by then.
    this.panel?.dispose();
    this.panel = this.adopt(panel);
    this.followAny();
  }

  private adopt(panel: WebviewPanel): WebviewPanel {
    const dist = Uri.joinPath(this.extensionUri, 'dist');
    const { webview } = panel;
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
    const address = (name: string): string => webview.asWebviewUri(Uri.joinPath(dist, name)).toString();
    webview.html = pageHtml({
      script: address('webview.js'),
      style: address('webview.css'),
      origin: webview.cspSource,
      nonce: randomUUID(),
    });
    const listeners = Disposable.from(
      this.refresher,
      webview.onDidReceiveMessage((message: FromPage) => this.receive(message)),
      window.onDidChangeActiveTextEditor((editor) => editor && this.follow(editor)),
      window.onDidChangeTextEditorSelection(({ textEditor }) => this.follow(textEditor)),
      window.onDidChangeVisibleTextEditors(() => this.editor === undefined && this.followAny()),
      // New diagnostics are the sign that the server has taken in another target or setting, or has restarted.
      languages.onDidChangeDiagnostics(({ uris }) => {
        if (uris.some((uri) => uri.toString() === this.editor?.document.uri.toString())) this.invalidate();
      }),
      workspace.onDidChangeTextDocument(({ document }) => document === this.editor?.document && this.invalidate()),
      workspace.onDidCloseTextDocument((document) => document === this.editor?.document && this.invalidate()),
    );
    panel.onDidDispose(() => {
      listeners.dispose();
      this.panel = this.editor = this.shown = undefined;
    });
    return panel;
  }

  private followAny(): void {
    const editor = activeMirEditor() ?? window.visibleTextEditors.find(({ document }) => isServed(document));
    if (editor !== undefined) this.follow(editor);
  }

  private follow(editor: TextEditor): void {
    if (!isServed(editor.document)) return;
    const { line } = editor.selection.active;
    const { shown } = this;
    const stays =
      editor.document === this.editor?.document && shown && shown.start.line <= line && line < shown.end.line;
    this.editor = editor;
    if (stays) this.post({ kind: 'cursor', line });
    else this.invalidate();
  }

  private invalidate(): void {
    this.shown = undefined;
    this.refresher.schedule();
  }

  private async update(isCurrent: () => boolean): Promise<void> {
    const { editor } = this;
    // A hidden page is discarded, and says that it is ready when it is shown again.
    if (this.panel?.visible !== true) return;
    if (editor === undefined) return this.post({ kind: 'function', uri: undefined, view: null });
    const position = cursorOf(editor);
    const view = await this.server.ask(Method.functionView, editor.document, { position });
    if (!isCurrent()) return;

    this.shown = view?.range;
    this.post({ kind: 'function', uri: editor.document.uri.toString(), view });
    this.post({ kind: 'cursor', line: position.line });
  }

  private async receive(message: FromPage): Promise<void> {
    if (message.kind === 'ready') return this.invalidate();
    const document = this.editor?.document;
    if (document === undefined || message.line >= document.lineCount) return;
    const character = document.lineAt(message.line).firstNonWhitespaceCharacterIndex;
    await goToPosition(document.uri.toString(), { line: message.line, character });
  }

  private post(message: ToPage): void {
    void this.panel?.webview.postMessage(message);
  }
}
