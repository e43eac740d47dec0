import type { CancellationToken, Uri } from 'vscode';
import { LSPErrorCodes, ResponseError } from 'vscode-languageclient/node';
import type { DumpEntry, DumpFigures, FirstFault, PipelineEntry, Refusal } from '../../shared/logs';
import { Method, type LogMethod, type Requests } from '../../shared/requests';
import type { Server } from '../server';

/** The server gives a request up when the log changes, and when it is opened or closed meanwhile. */
const ATTEMPTS = 3;

export interface FunctionNode {
  readonly log: OpenLog;
  readonly index: number;
  readonly entry: PipelineEntry;
}

export interface DumpNode {
  readonly owner: FunctionNode;
  readonly entry: DumpEntry;
}

/** Why a log cannot give what was asked, in words for the user. */
export class LogRefusal extends Error {}

/** Asks about a log, whether or not it is open in an editor. Throws a `LogRefusal`. */
export async function askLog<Name extends LogMethod>(
  server: Server,
  method: Name,
  uri: Uri,
  params: Omit<Requests[Name]['params'], 'textDocument'>,
  token?: CancellationToken,
): Promise<Exclude<Requests[Name]['result'], Refusal>> {
  const request = { textDocument: { uri: server.code2ProtocolConverter.asUri(uri) }, ...params };
  for (let attempt = 1; ; attempt++) {
    try {
      const result = await (token
        ? server.sendRequest<object | null>(method, request, token)
        : server.sendRequest<object | null>(method, request));
      if (result !== null && 'reason' in result) throw new LogRefusal((result as Refusal).reason);
      return result as Exclude<Requests[Name]['result'], Refusal>;
    } catch (thrown) {
      if (attempt === ATTEMPTS || !(thrown instanceof ResponseError) || thrown.code !== LSPErrorCodes.ContentModified)
        throw thrown;
    }
  }
}

/** One version of a log, and what has been learnt of it so far. */
export class OpenLog {
  private static count = 0;
  /** Tells the texts of its dumps from those of an earlier version. */
  readonly id = OpenLog.count++;
  readonly functions: readonly FunctionNode[];
  /** By the dump's index. */
  readonly dumps: DumpNode[] = [];
  readonly figures = new Map<number, DumpFigures>();
  readonly faults = new Map<FunctionNode, FirstFault>();

  constructor(
    readonly uri: Uri,
    pipelines: readonly PipelineEntry[],
  ) {
    this.functions = pipelines.map((entry, index) => ({ log: this, index, entry }));
    for (const owner of this.functions)
      for (const entry of owner.entry.dumps) this.dumps[entry.index] = { owner, entry };
  }

  static async read(server: Server, uri: Uri): Promise<OpenLog> {
    return new OpenLog(uri, (await askLog(server, Method.logPipelines, uri, {})) ?? []);
  }

  /** Those that changed the function, and the first broken one even if it did not. */
  changesOf(owner: FunctionNode): DumpNode[] {
    const broken = this.faults.get(owner)?.dump;
    return owner.entry.dumps
      .filter(({ changed, isCut, index }) => changed || isCut || index === broken)
      .map(({ index }) => this.dumps[index] as DumpNode);
  }

  /** The last dump that starts on or before a line of the log, or else the first. */
  dumpAt(line: number): DumpNode | undefined {
    return this.dumps.findLast(({ entry }) => entry.line <= line) ?? this.dumps[0];
  }
}
