import {
  createConnection,
  ErrorCodes,
  MessageType,
  ResponseError,
  TextDocumentSyncKind,
  type Connection,
  type ExecuteCommandParams,
  type InitializeParams,
  type InitializeResult,
} from 'vscode-languageserver/node';
import { Method, type Requests } from '../../shared/requests';
import { PRODUCT } from '../ide/version';
import { logFault, setFaultLog } from '../verify/faults';
import { Configuration } from './configuration';
import { Diagnostics, pullsDiagnostics } from './diagnostics';
import { registerActions } from './features/actions';
import { registerCustomRequests } from './features/custom';
import { registerLogs } from './features/logs';
import { registerMoving } from './features/moving';
import { registerReading } from './features/reading';
import { registerSeeing } from './features/seeing';
import { registerStructure } from './features/structure';
import { registerWriting } from './features/writing';
import { OpenDocument } from './open-document';
import { Session } from './session';
import { readTargetOptions } from './settings';

/** Each registers its handlers, as the client's capabilities allow, and says what it offers. */
const FEATURES = [
  registerActions,
  registerReading,
  registerStructure,
  registerMoving,
  registerWriting,
  registerSeeing,
  registerLogs,
];

export function main(): void {
  const connection = createConnection(process.stdin, process.stdout);
  setFaultLog((message) => connection.console.error(message));
  new Server(connection).listen();
}

/** The life of a session: its start and end, its documents and its settings. */
class Server {
  private readonly session: Session;
  private readonly diagnostics: Diagnostics;

  constructor(private readonly connection: Connection) {
    this.session = new Session(connection);
    this.diagnostics = new Diagnostics(this.session);
  }

  listen(): void {
    const { connection, session } = this;
    connection.onInitialize((params) => this.initialize(params));
    connection.onShutdown(() => {
      session.requireRunning();
      session.state = 'shut down';
    });
    // Any method is refused before `initialize`, when no feature has a handler yet.
    connection.onRequest((method, params, token) =>
      session.guarded(() => Promise.reject(unknownMethod(method)))(params, token),
    );
    this.syncDocuments();
    connection.listen();
  }

  private initialize(params: InitializeParams): InitializeResult {
    const { session } = this;
    if (session.state !== 'new')
      throw new ResponseError(ErrorCodes.InvalidRequest, 'the server is initialised already');
    session.capabilities = params.capabilities;
    session.state = 'running';
    const configuration = new Configuration(session, params, () => this.redo([...session.documents.values()]));
    this.connection.onInitialized(() => configuration.follow());
    this.connection.onExecuteCommand(session.guarded((call) => this.execute(call)));
    registerCustomRequests(session);
    this.connection.onRequest(
      Method.setTarget,
      session.guarded(async (params: Requests[typeof Method.setTarget]['params']) => this.setTarget(params)),
    );
    return {
      serverInfo: PRODUCT,
      capabilities: Object.assign(
        { textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental } },
        pullsDiagnostics(session) && {
          diagnosticProvider: { interFileDependencies: false, workspaceDiagnostics: false },
        },
        ...FEATURES.map((register) => register(session)),
        { executeCommandProvider: { commands: [...session.commands.keys()] } },
      ),
    };
  }

  private async execute({ command, arguments: given }: ExecuteCommandParams): Promise<null> {
    const handler = this.session.commands.get(command);
    if (handler === undefined) throw new ResponseError(ErrorCodes.InvalidParams, `unknown command ${command}`);
    await handler(Array.isArray(given) ? given : []);
    return null;
  }

  private syncDocuments(): void {
    const { connection, session, diagnostics } = this;
    const close = (uri: string): void => {
      const document = session.documents.get(uri);
      if (document !== undefined) document.generation++;
      session.documents.delete(uri);
    };
    connection.onDidOpenTextDocument(({ textDocument }) => {
      if (session.state !== 'running') return;
      const document = new OpenDocument(textDocument, () => session.options);
      close(document.uri);
      session.documents.set(document.uri, document);
      diagnostics.refresh(document);
    });
    connection.onDidChangeTextDocument(({ textDocument, contentChanges }) => {
      const document = session.documents.get(textDocument.uri);
      if (document === undefined || session.state !== 'running') return;
      document.change(contentChanges, textDocument.version);
      diagnostics.refresh(document);
    });
    connection.onDidCloseTextDocument(({ textDocument: { uri } }) => {
      close(uri);
      if (session.state === 'running') diagnostics.clear(uri);
    });
  }

  private setTarget({ textDocument, options }: Requests[typeof Method.setTarget]['params']): null {
    const document = this.session.documents.get(textDocument.uri);
    if (document === undefined) return null;
    document.overrides = readTargetOptions(options, (problem) => this.session.tell(MessageType.Warning, problem));
    this.redo([document]);
    return null;
  }

  /** After a change that the client cannot see in the text, it has to be told to ask again. */
  private redo(documents: readonly OpenDocument[]): void {
    if (documents.length === 0) return;
    for (const document of documents) {
      document.generation++;
      this.diagnostics.refresh(document);
    }
    const { workspace = {} } = this.session.capabilities;
    const refreshes = [
      [workspace.inlayHint, 'workspace/inlayHint/refresh'],
      [workspace.codeLens, 'workspace/codeLens/refresh'],
      [workspace.semanticTokens, 'workspace/semanticTokens/refresh'],
      [pullsDiagnostics(this.session) ? workspace.diagnostics : undefined, 'workspace/diagnostic/refresh'],
    ] as const;
    for (const [support, method] of refreshes) {
      if (support?.refreshSupport === true)
        this.connection.sendRequest(method).catch((thrown) => logFault(method, thrown));
    }
  }
}

function unknownMethod(method: string): ResponseError {
  return new ResponseError(ErrorCodes.MethodNotFound, `unknown method ${method}`);
}
