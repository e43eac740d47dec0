import { commands, Disposable, RelativePattern, Uri, window, workspace, type TextDocument } from 'vscode';
import { SIGN_OF_A_LOG } from '../../shared/logs';
import { Refresher } from '../refresher';
import { DUMP_SCHEME, isServed, type Server } from '../server';
import { LogRefusal, OpenLog } from './open-log';
import type { PipelineTree } from './tree';

const IN_LOG = 'mir-lsp.inLog';

/** The version of the document that the tree shows. */
interface Source {
  readonly document: TextDocument;
  readonly version: number;
}

/** Keeps the tree on the log in the active editor, or on one that was opened from disk, and reads it again when it changes. */
export class LogFollower {
  private readonly folded = new WeakSet<TextDocument>();
  private shown: Source | undefined;
  private readonly refresher = this.refresherOf((isCurrent) => this.follow(isCurrent));
  /** A new run of llc may write the log again while an editor shows something else. */
  private readonly reloader = this.refresherOf((isCurrent) => this.reload(isCurrent));
  private watcher: Disposable | undefined;
  private readonly resources: Disposable;

  constructor(
    private readonly server: Server,
    private readonly tree: PipelineTree,
  ) {
    this.resources = Disposable.from(
      this.refresher,
      this.reloader,
      window.onDidChangeActiveTextEditor(() => this.refresher.schedule()),
      // A change of language opens the document anew.
      workspace.onDidOpenTextDocument(() => this.refresher.schedule()),
      workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (document === this.shown?.document && contentChanges.length > 0) this.reloader.schedule();
        else if (contentChanges.some(({ text }) => SIGN_OF_A_LOG.test(text))) this.refresher.schedule();
      }),
      workspace.onDidCloseTextDocument((document) => {
        if (document === this.shown?.document && document.isUntitled) void this.showInTree(undefined);
      }),
    );
    this.refresher.schedule();
  }

  /** Shows the log in the active editor, if that has one. */
  async follow(isCurrent = (): boolean => true): Promise<void> {
    const document = window.activeTextEditor?.document;
    let isLog = document?.uri.scheme === DUMP_SCHEME;
    if (document !== undefined && !isLog && isServed(document)) {
      isLog = await this.showDocument(document, isCurrent).then(
        () => true,
        async (thrown) => {
          unlessRefusal(thrown);
          if (document === this.shown?.document) await this.showInTree(undefined);
          return false;
        },
      );
    }
    if (isCurrent()) await commands.executeCommand('setContext', IN_LOG, isLog);
  }

  private async reload(isCurrent: () => boolean): Promise<void> {
    const uri = this.tree.log?.uri;
    const source = this.shown && { ...this.shown, version: this.shown.document.version };
    const log = uri && (await OpenLog.read(this.server, uri).catch(unlessRefusal));
    // A log that is being written has no dump at first, and the next change brings them.
    if (log !== undefined && isCurrent()) await this.showInTree(log, source);
  }

  async showDocument(document: TextDocument, isCurrent = (): boolean => true): Promise<void> {
    const { version } = document;
    const isShown = (): boolean => this.shown?.document === document && this.shown.version === version;
    const log = isShown() ? undefined : await OpenLog.read(this.server, document.uri);
    if (log === undefined || !isCurrent() || isShown()) return;
    await this.showInTree(log, { document, version });
    if (this.folded.has(document) || window.activeTextEditor?.document !== document) return;
    this.folded.add(document);
    // The server gives the unchanged dumps as regions.
    await commands.executeCommand('editor.foldAllMarkerRegions');
  }

  async showInTree(log: OpenLog | undefined, source?: Source): Promise<void> {
    this.shown = source;
    this.reloader.dispose();
    this.watcher?.dispose();
    this.watcher = log?.uri.scheme === 'file' ? watch(log.uri, () => this.reloader.schedule()) : undefined;
    await this.tree.show(log);
  }

  dispose(): void {
    this.watcher?.dispose();
    this.resources.dispose();
  }

  private refresherOf(refresh: (isCurrent: () => boolean) => Promise<void>): Refresher {
    return new Refresher(refresh, (error) => this.server.error('The pipeline was not updated.', error, false));
  }
}

function unlessRefusal(thrown: unknown): undefined {
  if (thrown instanceof LogRefusal) return undefined;
  throw thrown;
}

function watch(file: Uri, onChange: () => void): Disposable {
  const watcher = workspace.createFileSystemWatcher(new RelativePattern(Uri.joinPath(file, '..'), '*'));
  for (const event of [watcher.onDidChange, watcher.onDidCreate]) event((uri) => uri.path === file.path && onChange());
  return watcher;
}
