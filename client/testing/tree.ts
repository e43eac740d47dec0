import { basename } from 'node:path';
import { Disposable, Uri, workspace, type TestController, type TestItem, type TextDocument } from 'vscode';
import type { TestRunLine, TestScript } from '../../shared/lit';
import { withoutIcons } from '../../shared/plain-text';
import { Method } from '../../shared/requests';
import { isServed, type Server } from '../server';

const TEST_FILES = '**/*.mir';
/** Lit leaves these folders out. */
const INPUTS = /(?:^|\/)Inputs\//;
const TELLING_FLAG = /^--?(?:mcpu|mattr|run-pass|passes|(?:start|stop)-\w+|check-prefix(?:es)?)=/;

/** The Testing view's folders, files and RUN lines. A checkout has thousands of files, so each is read only on demand. */
export class TestTree {
  private readonly files = new Map<string, TestItem>();
  private readonly resources: Disposable[] = [
    workspace.onDidOpenTextDocument((document) => void this.follow(document)),
    workspace.onDidSaveTextDocument((document) => void this.follow(document)),
    workspace.onDidCloseTextDocument(({ uri }) => {
      if (!isWorkspaceTest(uri)) this.remove(uri);
    }),
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      const item = this.itemOf(document.uri);
      if (item !== undefined && contentChanges.length > 0) this.controller.invalidateTestResults(item);
    }),
  ];

  constructor(
    private readonly controller: TestController,
    private readonly server: Server,
  ) {
    controller.resolveHandler = async (item) => {
      if (item?.uri === undefined) await this.discover();
      else await this.follow(await workspace.openTextDocument(item.uri));
    };
    for (const document of workspace.textDocuments) void this.follow(document);
  }

  itemOf(uri: Uri): TestItem | undefined {
    return this.files.get(uri.toString());
  }

  allFiles(): TestItem[] {
    return [...this.files.values()];
  }

  /** Brings a document's items up to date. A RUN line's id is its index. */
  async list(document: TextDocument): Promise<TestScript | undefined> {
    const { uri } = document;
    const mayBeTest = isServed(document) && (document.isUntitled || uri.scheme === 'file');
    const script = mayBeTest ? await this.server.ask(Method.litTest, document, {}) : null;
    if (document.isClosed) return undefined;
    if (script === null || script.runs.length === 0) return void this.remove(uri);

    const file = this.add(uri);
    const lines = script.runs.map((run, index) => {
      const item = file.children.get(String(index)) ?? this.controller.createTestItem(String(index), '', uri);
      const range = this.server.protocol2CodeConverter.asRange(run.range);
      const description = `line ${range.start.line + 1}`;
      return Object.assign(item, { label: withoutIcons(labelOf(run)), description, range });
    });
    file.children.replace(lines);
    file.canResolveChildren = false;
    return script;
  }

  /** The server gives a request up when the document changes. The lenses then ask again. */
  follow(document: TextDocument): Promise<TestScript | undefined> {
    return this.list(document).catch(() => undefined);
  }

  dispose(): void {
    Disposable.from(...this.resources).dispose();
  }

  private async discover(): Promise<void> {
    const found = (uri: Uri): void => void (isWorkspaceTest(uri) && this.add(uri));
    const watcher = workspace.createFileSystemWatcher(TEST_FILES, false, true);
    watcher.onDidCreate(found);
    watcher.onDidDelete((uri) => this.remove(uri));
    this.resources.push(watcher);
    (await workspace.findFiles(TEST_FILES)).forEach(found);
  }

  private add(uri: Uri): TestItem {
    const known = this.itemOf(uri);
    if (known !== undefined) return known;
    const folders = isWorkspaceTest(uri) ? workspace.asRelativePath(uri).split('/').slice(0, -1) : [];
    let siblings = this.controller.items;
    for (const [index, name] of folders.entries()) {
      const place = Uri.joinPath(uri, ...folders.slice(index).map(() => '..'));
      if (siblings.get(name) === undefined)
        siblings.add(this.controller.createTestItem(name, withoutIcons(name), place));
      siblings = (siblings.get(name) as TestItem).children;
    }
    const file = this.controller.createTestItem(uri.toString(), withoutIcons(basename(uri.path)), uri);
    file.canResolveChildren = true;
    siblings.add(file);
    this.files.set(file.id, file);
    return file;
  }

  /** Folders that become empty go too. */
  private remove(uri: Uri): void {
    let item = this.itemOf(uri);
    this.files.delete(uri.toString());
    while (item?.parent?.children.size === 1) item = item.parent;
    if (item !== undefined) (item.parent?.children ?? this.controller.items).delete(item.id);
  }
}

function isWorkspaceTest(uri: Uri): boolean {
  const isInWorkspace = uri.scheme === 'file' && workspace.getWorkspaceFolder(uri) !== undefined;
  return isInWorkspace && uri.path.endsWith('.mir') && !INPUTS.test(workspace.asRelativePath(uri));
}

/** What tells a RUN line from its neighbours. */
function labelOf({ branches }: TestRunLine): string {
  const commands = branches[0]?.pipelines.flatMap((pipeline) => pipeline.commands) ?? [];
  const values = commands.flatMap((command) => command.arguments.filter((word) => TELLING_FLAG.test(word)));
  return (
    values.map((word) => word.replace(TELLING_FLAG, '')).join(' ') ||
    commands.map(({ program }) => program).join(' | ') ||
    'RUN'
  );
}
