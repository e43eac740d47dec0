import {
  CompletionItemKind,
  InsertTextFormat,
  LSPErrorCodes,
  ResponseError,
  type CompletionList,
  type RenameParams,
  type ServerCapabilities,
  type SignatureHelp,
  type TextDocumentPositionParams,
} from 'vscode-languageserver';
import { withoutLinks } from '../../../shared/plain-text';
import type { Candidate } from '../../ide/completion/candidate';
import { completionsAt } from '../../ide/completion/index';
import { signatureAt } from '../../ide/completion/signature';
import { rename, renameSpanAt } from '../../ide/navigation/rename';
import type { Steps } from '../../ir/steps';
import type { OpenDocument } from '../open-document';
import type { Session } from '../session';

const KINDS: Readonly<Record<Candidate['kind'], CompletionItemKind>> = {
  opcode: CompletionItemKind.Function,
  register: CompletionItemKind.Variable,
  class: CompletionItemKind.Class,
  index: CompletionItemKind.Field,
  block: CompletionItemKind.Reference,
  object: CompletionItemKind.Reference,
  keyword: CompletionItemKind.Keyword,
  key: CompletionItemKind.Property,
  value: CompletionItemKind.Value,
  skeleton: CompletionItemKind.Snippet,
};
const RANK_DIGITS = 4;

export function registerWriting(session: Session): ServerCapabilities {
  const { connection, capabilities } = session;
  connection.onCompletion(
    session.inSteps((document, params: TextDocumentPositionParams) => complete(session, document, params)),
  );
  connection.onSignatureHelp(
    session.atOnce((document, params: TextDocumentPositionParams) => signatureHelp(session, document, params)),
  );
  connection.onPrepareRename(
    session.atOnce((document, { position }: TextDocumentPositionParams) => {
      const span = renameSpanAt(document.snapshot, document.offsetAt(position));
      return span && document.rangeOf(span);
    }),
  );
  connection.onRenameRequest(
    session.atOnce((document, { position, newName }: RenameParams) => {
      const result = rename(document.snapshot, document.offsetAt(position), newName);
      if ('refusal' in result) throw new ResponseError(LSPErrorCodes.RequestFailed, withoutLinks(result.refusal));
      return session.workspaceEdit(document, result.edits);
    }),
  );
  return {
    completionProvider: { triggerCharacters: ['%', '$', '@', '.', ':', '='] },
    signatureHelpProvider: { triggerCharacters: [' ', ','] },
    renameProvider: capabilities.textDocument?.rename?.prepareSupport === true ? { prepareProvider: true } : true,
  };
}

function* complete(
  session: Session,
  document: OpenDocument,
  { position }: TextDocumentPositionParams,
): Steps<CompletionList> {
  const takesSnippets = session.capabilities.textDocument?.completion?.completionItem?.snippetSupport === true;
  const completions = yield* completionsAt(document.snapshot, document.offsetAt(position));
  const range = document.rangeOf(completions);
  const items = completions.candidates.map(({ label, kind, detail, text = label, snippet }, rank) => ({
    label,
    kind: KINDS[kind],
    detail,
    filterText: label,
    sortText: String(rank).padStart(RANK_DIGITS, '0'),
    textEdit: { range, newText: takesSnippets ? (snippet ?? text) : text },
    insertTextFormat: takesSnippets && snippet !== undefined ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
  }));
  // The list was chosen by what is typed, so the client must ask again as that grows.
  return { isIncomplete: true, items };
}

function signatureHelp(
  session: Session,
  document: OpenDocument,
  { position }: TextDocumentPositionParams,
): SignatureHelp | undefined {
  const signature = signatureAt(document.snapshot, document.offsetAt(position));
  if (signature === undefined) return undefined;
  const { label, active } = signature;
  const support = session.capabilities.textDocument?.signatureHelp?.signatureInformation?.parameterInformation;
  const parameters = signature.parameters.map(({ start, end, documentation }) => ({
    label: support?.labelOffsetSupport === true ? ([start, end] as [number, number]) : label.slice(start, end),
    documentation,
  }));
  return { signatures: [{ label, parameters }], activeSignature: 0, activeParameter: active };
}
