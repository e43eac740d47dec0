import {
  commands,
  Disposable,
  Hover,
  languages,
  MarkdownString,
  Range,
  Uri,
  window,
  workspace,
  type CancellationToken,
  type Position,
  type TextDocument,
} from 'vscode';
import { Method } from '../../shared/requests';
import { DUMP_SCHEME, type Server } from '../server';
import { askLog, type DumpNode } from './open-log';

/** What a dump's address says. It needs no state, so its editor still works once the tree shows another log. */
export interface DumpAddress {
  readonly log: string;
  readonly version: number;
  readonly dump: number;
  /** For the function as it was before its first dump. */
  readonly before?: boolean;
}

export function addressOf(uri: Uri): DumpAddress | undefined {
  return uri.scheme === DUMP_SCHEME ? (JSON.parse(uri.query) as DumpAddress) : undefined;
}

/** Shows single dumps as read-only documents, which the server reads like any other. */
export class Dumps {
  private readonly resources = Disposable.from(
    workspace.registerTextDocumentContentProvider(DUMP_SCHEME, {
      provideTextDocumentContent: (uri) => this.textOf(uri),
    }),
    // The server sees one dump here, so the history has to come from the log.
    languages.registerHoverProvider(
      { scheme: DUMP_SCHEME },
      { provideHover: (document, position, token) => this.historyHover(document, position, token) },
    ),
  );

  constructor(private readonly server: Server) {}

  async show(node: DumpNode, line = 0): Promise<void> {
    await window.showTextDocument(await this.open(node), { selection: new Range(line, 0, line, 0), preview: true });
  }

  async compare(node: DumpNode): Promise<void> {
    const { owner, entry } = node;
    const earlier = owner.entry.dumps.findLast(({ index, changed }) => changed && index < entry.index);
    const before =
      earlier === undefined ? await this.open(node, true) : await this.open(owner.log.dumps[earlier.index] as DumpNode);
    const after = await this.open(node);
    if (before.getText() === '') return this.show(node);
    await commands.executeCommand('vscode.diff', before.uri, after.uri, `${owner.entry.name}: ${entry.label}`, {
      preview: true,
    });
  }

  dispose(): void {
    this.resources.dispose();
  }

  private async open({ owner, entry }: DumpNode, before?: boolean): Promise<TextDocument> {
    const { log } = owner;
    // This comes first, since it says why a dump cannot be shown.
    const texts = await askLog(this.server, Method.logDump, log.uri, { dump: entry.index });
    const address: DumpAddress = { log: log.uri.toString(), version: log.id, dump: entry.index, before };
    const name = `${owner.entry.name} ${entry.label}`.replace(/[/\\]/g, '-');
    const document = await workspace.openTextDocument(
      Uri.from({ scheme: DUMP_SCHEME, path: `/${name}.mir`, query: JSON.stringify(address) }),
    );
    await this.server.setTarget(document, texts?.target ?? {});
    return document;
  }

  private async textOf(uri: Uri): Promise<string | undefined> {
    const { log, dump, before } = addressOf(uri) as DumpAddress;
    const texts = await askLog(this.server, Method.logDump, Uri.parse(log), { dump });
    return before === true ? texts?.before : texts?.text;
  }

  private async historyHover(
    document: TextDocument,
    position: Position,
    token: CancellationToken,
  ): Promise<Hover | undefined> {
    const { log, dump, before } = addressOf(document.uri) as DumpAddress;
    const range = document.getWordRangeAtPosition(position);
    // Only an opcode has a history, and only opcodes have capitals.
    if (before === true || range === undefined || !/[A-Z]/.test(document.getText(range))) return undefined;
    const history = await askLog(this.server, Method.logHistory, Uri.parse(log), { dump, line: position.line }, token);
    return history?.opcode === document.getText(range)
      ? new Hover(new MarkdownString(history.summary), range)
      : undefined;
  }
}
