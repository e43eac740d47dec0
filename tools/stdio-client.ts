// A client of the built server, for the tests and the benchmark.
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { EventEmitter, on, once } from 'node:events';
import { join } from 'node:path';
import {
  createMessageConnection,
  MessageType,
  StreamMessageReader,
  StreamMessageWriter,
  type ClientCapabilities,
  type Diagnostic,
  type InitializeResult,
  type LogMessageParams,
  type MessageConnection,
  type PublishDiagnosticsParams,
  type TextDocumentContentChangeEvent,
} from 'vscode-languageserver/node';
import { LANGUAGE_ID } from '../shared/settings';

export const PROGRAM = join(__dirname, '../dist/mir-lsp.js');
/** The Node that runs the product, which need not be the one that built it. */
export const NODE = process.env.MIR_LSP_NODE ?? process.execPath;

export interface ClientDocument {
  readonly uri: string;
  version: number;
}

export class StdioClient {
  readonly process: ChildProcessWithoutNullStreams;
  readonly connection: MessageConnection;
  /** The errors that the server has logged. */
  readonly faults: string[] = [];
  private readonly pushes = new EventEmitter();
  private readonly lastPushes = new Map<string, PublishDiagnosticsParams>();
  private opened = 0;

  constructor(nodeFlags: readonly string[] = []) {
    this.process = spawn(NODE, [...nodeFlags, PROGRAM, '--stdio'], { env: {} });
    this.connection = createMessageConnection(
      new StreamMessageReader(this.process.stdout),
      new StreamMessageWriter(this.process.stdin),
    );
    this.connection.onNotification('textDocument/publishDiagnostics', (params: PublishDiagnosticsParams) => {
      this.lastPushes.set(params.uri, params);
      this.pushes.emit(params.uri, params);
    });
    this.connection.onNotification('window/logMessage', ({ type, message }: LogMessageParams) => {
      if (type === MessageType.Error) this.faults.push(message);
    });
    this.connection.listen();
  }

  async initialize(capabilities: ClientCapabilities, initializationOptions?: unknown): Promise<InitializeResult> {
    const params = { processId: null, rootUri: null, capabilities, initializationOptions };
    const result = await this.connection.sendRequest<InitializeResult>('initialize', params);
    await this.connection.sendNotification('initialized', {});
    return result;
  }

  open(text: string): ClientDocument {
    const document = { uri: `untitled:${++this.opened}.mir`, version: 1 };
    void this.connection.sendNotification('textDocument/didOpen', {
      textDocument: { ...document, languageId: LANGUAGE_ID, text },
    });
    return document;
  }

  change(document: ClientDocument, contentChanges: TextDocumentContentChangeEvent[]): void {
    document.version++;
    void this.connection.sendNotification('textDocument/didChange', { textDocument: { ...document }, contentChanges });
  }

  close({ uri }: ClientDocument): void {
    void this.connection.sendNotification('textDocument/didClose', { textDocument: { uri } });
  }

  /** Sends a request about a document. */
  ask<Result>(method: string, { uri }: ClientDocument, params: object = {}): Promise<Result> {
    return this.connection.sendRequest<Result>(method, { textDocument: { uri }, ...params });
  }

  async pulled(document: ClientDocument): Promise<Diagnostic[]> {
    return (await this.ask<{ items: Diagnostic[] }>('textDocument/diagnostic', document)).items;
  }

  /** The first push for the document's current version that is `wanted`. */
  async pushed(
    document: ClientDocument,
    wanted: (diagnostics: Diagnostic[]) => boolean = () => true,
  ): Promise<Diagnostic[]> {
    const fits = (params: PublishDiagnosticsParams): boolean =>
      params.version === document.version && wanted(params.diagnostics);
    const last = this.lastPushes.get(document.uri);
    if (last !== undefined && fits(last)) return last.diagnostics;
    for await (const [params] of on(this.pushes, document.uri)) if (fits(params)) return params.diagnostics;
    throw new Error('the pushes have ended');
  }

  onPush(document: ClientDocument, listener: (params: PublishDiagnosticsParams) => void): void {
    this.pushes.on(document.uri, listener);
  }

  /** Sends `exit`, and gives the server's exit status. */
  async exit(): Promise<number> {
    const exited = once(this.process, 'exit');
    await this.connection.sendNotification('exit');
    const [status] = await exited;
    this.connection.dispose();
    return status;
  }
}
