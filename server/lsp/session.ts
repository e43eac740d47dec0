import {
  ErrorCodes,
  ResponseError,
  ShowMessageNotification,
  type CancellationToken,
  type ClientCapabilities,
  type Connection,
  type MessageType,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import { withoutLinks } from '../../shared/plain-text';
import type { DocumentParams, Requests } from '../../shared/requests';
import type { Options } from '../ide/snapshot';
import { PRODUCT } from '../ide/version';
import { atOnce, type Steps } from '../ir/steps';
import type { TextEdit } from '../syntax/span';
import { logFault } from '../verify/faults';
import type { OpenDocument } from './open-document';
import { fieldsOf } from './settings';
import { answerOf } from './slices';

type Handler<Params, Result> = (params: Params, token: CancellationToken) => Promise<Result | null>;

/** What the features share: the client, its documents and its settings. */
export class Session {
  readonly documents = new Map<string, OpenDocument>();
  /** What `workspace/executeCommand` can run, by name. The arguments come from the client and may be anything. */
  readonly commands = new Map<string, (given: readonly unknown[]) => Promise<void>>();
  capabilities: ClientCapabilities = {};
  options: Options = {};
  state: 'new' | 'running' | 'shut down' = 'new';

  constructor(readonly connection: Connection) {}

  /** Makes a handler of work on an open document. The work is given up if it is cancelled or the document changes. */
  inSteps<Params extends DocumentParams, Result>(
    work: (document: OpenDocument, params: Params) => Steps<Result | undefined>,
  ): Handler<Params, Result> {
    return this.guarded(async (params, token) => {
      const document = this.documentOf(params);
      if (document === undefined) return null;
      const { generation } = document;
      return answerOf(work(document, params), token, 'document', () => document.generation === generation);
    });
  }

  /** As `inSteps`, for work that needs no pause. */
  atOnce<Params extends DocumentParams, Result>(
    work: (document: OpenDocument, params: Params) => Result | undefined,
  ): Handler<Params, Result> {
    return this.inSteps((document, params) => atOnce(work(document, params)));
  }

  /** Refuses a request outside the session's life, and logs a fault, which then costs only that request. */
  guarded<Params, Result>(handler: Handler<Params, Result>): Handler<Params, Result> {
    return async (params, token) => {
      this.requireRunning();
      try {
        return await handler(params, token);
      } catch (thrown) {
        if (!(thrown instanceof ResponseError)) logFault('a request', thrown);
        throw thrown;
      }
    };
  }

  /** The open document that a request names. */
  documentOf(params: unknown): OpenDocument | undefined {
    const { uri } = fieldsOf(fieldsOf(params).textDocument);
    if (typeof uri !== 'string') throw new ResponseError(ErrorCodes.InvalidParams, 'the request names no document');
    return this.documents.get(uri);
  }

  requireRunning(): void {
    if (this.state === 'new') throw new ResponseError(ErrorCodes.ServerNotInitialized, 'the server is not initialised');
    if (this.state === 'shut down') throw new ResponseError(ErrorCodes.InvalidRequest, 'the server has shut down');
  }

  /** Shows a message. It may quote a file or a setting, which an untrusted workspace may have written. */
  tell(type: MessageType, text: string): void {
    const message = withoutLinks(`${PRODUCT.name}: ${text}`);
    void this.connection.sendNotification(ShowMessageNotification.type, { type, message });
  }

  /** Answers one of the server's own requests. */
  onCustom<Method extends keyof Requests>(
    method: Method,
    work: (document: OpenDocument, params: Requests[Method]['params']) => Steps<Requests[Method]['result'] | undefined>,
  ): void {
    this.connection.onRequest(method, this.inSteps(work));
  }

  /** With the document's version where the client takes one, so that it refuses a stale edit. */
  workspaceEdit(document: OpenDocument, edits: readonly TextEdit[]): WorkspaceEdit {
    const { uri, version } = document;
    const converted = edits.map((edit) => document.editOf(edit));
    return this.capabilities.workspace?.workspaceEdit?.documentChanges === true
      ? { documentChanges: [{ textDocument: { uri, version }, edits: converted }] }
      : { changes: { [uri]: converted } };
  }
}
