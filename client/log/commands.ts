import { posix } from 'node:path';
import {
  languages,
  ProgressLocation,
  TabInputText,
  Uri,
  window,
  workspace,
  type TextDocument,
  type TextEditor,
} from 'vscode';
import { NO_DUMPS, SIGN_OF_A_LOG, type InstructionPlace } from '../../shared/logs';
import { withoutLinks } from '../../shared/plain-text';
import { Method } from '../../shared/requests';
import { LANGUAGE_ID } from '../../shared/settings';
import { goToPosition } from '../editor';
import type { Server } from '../server';
import { addressOf, Dumps } from './dumps';
import { LogFollower } from './follower';
import { pickStep } from './history';
import { askLog, LogRefusal, OpenLog, type DumpNode } from './open-log';
import { PipelineTree } from './tree';

/** VS Code hands no longer file to an extension. */
const LONGEST_SHARED_FILE = 50 * 1024 * 1024;

export class LogCommands {
  private readonly tree: PipelineTree;
  private readonly dumps: Dumps;
  private readonly follower: LogFollower;

  constructor(private readonly server: Server) {
    this.tree = new PipelineTree(server);
    this.dumps = new Dumps(server);
    this.follower = new LogFollower(server, this.tree);
  }

  /** Takes a file from the explorer, or else the one in the active tab, which may be too large to have a document. */
  readAsLog = told(async (given?: Uri): Promise<void> => {
    const tab = window.tabGroups.activeTabGroup.activeTab?.input;
    const uri = given ?? window.activeTextEditor?.document.uri ?? (tab instanceof TabInputText ? tab.uri : undefined);
    return uri === undefined ? this.openFromDisk() : this.open(uri);
  });

  openFromDisk = told(async (): Promise<void> => {
    const [uri] = (await window.showOpenDialog({ title: 'Open Log', openLabel: 'Open Log' })) ?? [];
    if (uri !== undefined) await this.open(uri);
  });

  diff = told(async (given?: unknown): Promise<void> => this.dumps.compare(await this.meant(given)));

  showDump = told(async (given?: unknown): Promise<void> => this.dumps.show(await this.meant(given)));

  extract = told(async (given?: unknown): Promise<void> => {
    const { owner, entry } = await this.meant(given);
    const file = await askLog(this.server, Method.logExtract, owner.log.uri, { dump: entry.index });
    await window.showTextDocument(await workspace.openTextDocument({ language: LANGUAGE_ID, content: file?.text }));
  });

  /** In the log it moves the cursor, and anywhere else it opens the diff. */
  step = told(async (direction: 'next' | 'previous'): Promise<void> => {
    const { owner, entry } = await this.current();
    const changes = owner.log.changesOf(owner);
    const node =
      direction === 'next'
        ? changes.find((each) => each.entry.index > entry.index)
        : changes.findLast((each) => each.entry.index < entry.index);
    if (node === undefined)
      throw new LogRefusal(`no ${direction === 'next' ? 'later' : 'earlier'} pass changes ${owner.entry.name}`);
    if (isShownIn(window.activeTextEditor, owner.log))
      await goToPosition(owner.log.uri.toString(), { line: node.entry.line, character: 0 });
    else await this.dumps.compare(node);
    await this.tree.select(node);
  });

  history = told(async (): Promise<void> => {
    const editor = window.activeTextEditor;
    const { log } = (await this.current()).owner;
    const address = editor && addressOf(editor.document.uri);
    const isDump =
      editor !== undefined && address?.before !== true && (address !== undefined || isShownIn(editor, log));
    const history = isDump
      ? await askLog(this.server, Method.logHistory, log.uri, {
          dump: address?.dump,
          line: editor.selection.active.line,
        })
      : null;
    if (history === null) throw new LogRefusal('put the cursor on an instruction of a dump first');
    const place = await pickStep(history);
    if (place !== undefined) await this.goTo(log, place, address === undefined);
  });

  /** Opens a log in an editor if VS Code shares a file of its size, and in any case in the tree. */
  async open(uri: Uri): Promise<void> {
    const isLarge = uri.scheme === 'file' && (await workspace.fs.stat(uri)).size >= LONGEST_SHARED_FILE;
    const source = isLarge ? undefined : await servableCopy(await workspace.openTextDocument(uri));
    const progress = {
      location: ProgressLocation.Notification,
      title: withoutLinks(`Reading ${posix.basename(uri.path)}`),
    };
    if (source === undefined) {
      await this.follower.showInTree(await window.withProgress(progress, () => OpenLog.read(this.server, uri)));
    } else {
      // A file that is plainly no log keeps its language.
      if (!SIGN_OF_A_LOG.test(source.getText())) throw new LogRefusal(NO_DUMPS);
      const document = await languages.setTextDocumentLanguage(source, LANGUAGE_ID);
      await window.showTextDocument(document, { preview: false });
      await this.follower.showDocument(document);
    }
    await this.tree.focus();
  }

  dispose(): void {
    for (const part of [this.follower, this.dumps, this.tree]) part.dispose();
  }

  /** The tree passes a command its node, and an editor's menu passes the file. */
  private async meant(given: unknown): Promise<DumpNode> {
    return given instanceof Object && 'owner' in given ? (given as DumpNode) : this.current();
  }

  /** The dump in the active editor, or else the one that is selected in the tree. */
  private async current(): Promise<DumpNode> {
    const editor = window.activeTextEditor;
    const address = editor && addressOf(editor.document.uri);
    if (address !== undefined && address.log !== this.tree.log?.uri.toString())
      await this.follower.showInTree(await OpenLog.read(this.server, Uri.parse(address.log)));
    else if (address === undefined) await this.follower.follow();
    const { log, selected } = this.tree;
    const atCursor = log && isShownIn(editor, log) ? log.dumpAt(editor.selection.active.line) : undefined;
    const node = (address && log?.dumps[address.dump]) ?? atCursor ?? selected;
    if (node === undefined) throw new LogRefusal('open a log, or select a pass in the pipeline, first');
    return node;
  }

  private async goTo(log: OpenLog, { dump, line, plainLine }: InstructionPlace, inLog: boolean): Promise<void> {
    const node = log.dumps[dump] as DumpNode;
    if (inLog) await goToPosition(log.uri.toString(), { line, character: 0 });
    else await this.dumps.show(node, plainLine);
    await this.tree.select(node);
  }
}

/** Makes a command that tells the user why the log could not give what was asked. */
export function told<Arguments extends unknown[]>(
  action: (...args: Arguments) => Promise<void>,
): (...args: Arguments) => Promise<void> {
  return (...args) =>
    action(...args).catch((thrown) => {
      if (!(thrown instanceof LogRefusal)) throw thrown;
      void window.showInformationMessage(
        withoutLinks(`${thrown.message.replace(/^./, (first) => first.toUpperCase())}.`),
      );
    });
}

function isShownIn(editor: TextEditor | undefined, { uri }: OpenLog): editor is TextEditor {
  return editor?.document.uri.toString() === uri.toString();
}

/** The server reads only files and untitled documents, not an output channel or a version from git. */
async function servableCopy(document: TextDocument): Promise<TextDocument> {
  const isServable = document.isUntitled || document.uri.scheme === 'file';
  return isServable ? document : workspace.openTextDocument({ content: document.getText() });
}
