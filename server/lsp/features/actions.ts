import {
  CodeActionKind,
  CodeActionTriggerKind,
  ErrorCodes,
  LSPErrorCodes,
  MessageType,
  ResponseError,
  WorkspaceEdit,
  type CodeAction,
  type CodeActionParams,
  type Command,
  type ServerCapabilities,
} from 'vscode-languageserver';
import type { DocumentParams } from '../../../shared/requests';
import { quickFixes, sourceActions, SourceKind, type QuickFix, type SourceAction } from '../../ide/actions';
import type { Steps } from '../../ir/steps';
import type { OpenDocument } from '../open-document';
import type { Session } from '../session';

/** For a client that knows actions only as commands. Its argument is the edit. */
const APPLY_COMMAND = 'mir-lsp.applyEdit';

/** Enough to find a source action again when its edit is asked for. */
interface ActionData extends DocumentParams {
  readonly version: number;
  readonly offset: number;
  readonly title: string;
}

export function registerActions(session: Session): ServerCapabilities {
  const { connection } = session;
  const support = session.capabilities.textDocument?.codeAction;
  const takesLiterals = support?.codeActionLiteralSupport !== undefined;
  if (!takesLiterals && session.capabilities.workspace?.applyEdit !== true) {
    // Such a client has no way to take an edit.
    connection.onCodeAction(session.atOnce(() => []));
    return {};
  }
  connection.onCodeAction(
    session.inSteps(function* (document, params: CodeActionParams) {
      const actions = (yield* listActions(session, document, params)).filter(
        ({ disabled }) => !disabled || support?.disabledSupport === true,
      );
      return takesLiterals ? actions : actions.flatMap(asCommand);
    }),
  );
  const resolve = session.inSteps((document, data: ActionData) => resolveEdit(session, document, data));
  connection.onCodeActionResolve(async (action, token) =>
    action.data === undefined || action.data === null
      ? action
      : { ...action, edit: (await resolve(action.data as ActionData, token)) ?? undefined },
  );
  if (takesLiterals) {
    return {
      codeActionProvider: {
        codeActionKinds: [CodeActionKind.QuickFix, ...Object.values(SourceKind)],
        resolveProvider: true,
      },
    };
  }
  session.commands.set(APPLY_COMMAND, ([edit]) => applyEdit(session, edit));
  return { codeActionProvider: true };
}

async function applyEdit({ connection }: Session, edit: unknown): Promise<void> {
  if (!WorkspaceEdit.is(edit)) throw new ResponseError(ErrorCodes.InvalidParams, `${APPLY_COMMAND} takes an edit`);
  const { applied, failureReason = 'the editor refused the edit' } = await connection.workspace.applyEdit(edit);
  if (!applied) throw new ResponseError(LSPErrorCodes.RequestFailed, failureReason);
}

function* listActions(session: Session, document: OpenDocument, params: CodeActionParams): Steps<CodeAction[]> {
  const { only, triggerKind } = params.context;
  const isWanted = (kind: string): boolean =>
    only?.some((asked) => kind === asked || kind.startsWith(`${asked}.`)) ?? true;
  const span = document.spanOf(params.range);
  const fixes = isWanted(CodeActionKind.QuickFix) ? yield* quickFixes(document.snapshot, span) : [];
  const actions = fixes.map((fix) => quickFixAction(session, document, fix, params));

  const support = session.capabilities.textDocument?.codeAction;
  const resolvesLater = support?.dataSupport === true && support.resolveSupport?.properties.includes('edit') === true;
  // Running every pass on the whole file is too much for a request that only decides whether to show a light bulb.
  if (!resolvesLater && triggerKind === CodeActionTriggerKind.Automatic && only === undefined) return actions;
  for (const action of yield* sourceActions(document.snapshot, span.start)) {
    if (isWanted(action.kind))
      actions.push(...(yield* sourceAction(session, document, action, resolvesLater ? span.start : undefined)));
  }
  return actions;
}

function quickFixAction(
  session: Session,
  document: OpenDocument,
  fix: QuickFix,
  { context }: CodeActionParams,
): CodeAction {
  const { title, finding, edits, disabled, preferred } = fix;
  const mended = context.diagnostics.filter(
    ({ code, range }) => code === finding?.code && document.offsetAt(range.start) === finding?.start,
  );
  return {
    title,
    kind: CodeActionKind.QuickFix,
    diagnostics: mended.length > 0 ? mended : undefined,
    isPreferred: preferred === true ? true : undefined,
    disabled: disabled === undefined ? undefined : { reason: disabled },
    edit: edits && session.workspaceEdit(document, edits),
  };
}

/** With an `offset` the edit is left for the client to ask for; without, an action that changes nothing is left out. */
function* sourceAction(
  session: Session,
  document: OpenDocument,
  action: SourceAction,
  offset: number | undefined,
): Steps<CodeAction[]> {
  const { title, kind, disabled } = action;
  if (disabled !== undefined) return [{ title, kind, disabled: { reason: disabled } }];
  if (offset !== undefined) {
    const data: ActionData = { textDocument: { uri: document.uri }, version: document.version, offset, title };
    return [{ title, kind, data }];
  }
  const edits = yield* action.edits();
  return edits.length > 0 ? [{ title, kind, edit: session.workspaceEdit(document, edits) }] : [];
}

function* resolveEdit(session: Session, document: OpenDocument, data: ActionData): Steps<CodeAction['edit']> {
  if (data.version !== document.version)
    throw new ResponseError(LSPErrorCodes.ContentModified, 'the document has changed');
  const action = (yield* sourceActions(document.snapshot, data.offset)).find(({ title }) => title === data.title);
  const warn = (message: string): void => session.tell(MessageType.Warning, message);
  return action && session.workspaceEdit(document, yield* action.edits(warn));
}

function asCommand({ title, edit }: CodeAction): Command[] {
  return edit === undefined ? [] : [{ title, command: APPLY_COMMAND, arguments: [edit] }];
}
