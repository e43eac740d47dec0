import {
  SymbolKind,
  type DocumentSymbol,
  type FoldingRange,
  type ServerCapabilities,
  type SymbolInformation,
  type WorkspaceSymbolParams,
} from 'vscode-languageserver';
import { logFolds, logOutline } from '../../ide/log/outline';
import { folds, outline, type OutlineItem } from '../../ide/structure';
import type { Steps } from '../../ir/steps';
import type { OpenDocument } from '../open-document';
import type { Session } from '../session';

const KINDS: Readonly<Record<OutlineItem['kind'], SymbolKind>> = {
  module: SymbolKind.Module,
  function: SymbolKind.Function,
  block: SymbolKind.Namespace,
  pass: SymbolKind.Event,
};

export function registerStructure(session: Session): ServerCapabilities {
  const { connection, capabilities, documents } = session;
  const takesTrees = capabilities.textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport === true;
  connection.onDocumentSymbol(
    session.inSteps(function* (document): Steps<DocumentSymbol[] | SymbolInformation[]> {
      const { snapshot } = document;
      const items = snapshot.log === undefined ? outline(snapshot) : yield* logOutline(snapshot, snapshot.log);
      if (takesTrees) return items.map((item) => asTree(document, item));
      return items.flatMap((item) => [
        asEntry(document, item),
        ...item.children.map((child) => asEntry(document, child, item.name)),
      ]);
    }),
  );
  connection.onWorkspaceSymbol(
    session.guarded(async ({ query }: WorkspaceSymbolParams) =>
      [...documents.values()].flatMap((document) =>
        outline(document.snapshot)
          .filter(({ kind, name }) => kind === 'function' && holdsInOrder(name, query))
          .map((item) => asEntry(document, item)),
      ),
    ),
  );
  connection.onFoldingRanges(
    session.inSteps(function* ({ snapshot }) {
      const found = snapshot.log === undefined ? folds(snapshot) : yield* logFolds(snapshot, snapshot.log);
      return found.map(({ firstLine, lastLine, kind }): FoldingRange => ({
        startLine: firstLine,
        endLine: lastLine,
        kind,
      }));
    }),
  );
  return { documentSymbolProvider: true, workspaceSymbolProvider: true, foldingRangeProvider: true };
}

function asTree(document: OpenDocument, item: OutlineItem): DocumentSymbol {
  return {
    name: item.name,
    detail: item.detail,
    kind: KINDS[item.kind],
    range: document.rangeOf(item),
    selectionRange: document.rangeOf(item.nameSpan),
    children: item.children.map((child) => asTree(document, child)),
  };
}

function asEntry(document: OpenDocument, item: OutlineItem, containerName?: string): SymbolInformation {
  return {
    name: item.kind === 'pass' && item.detail !== undefined ? `${item.name} (${item.detail})` : item.name,
    kind: KINDS[item.kind],
    location: { uri: document.uri, range: document.rangeOf(item) },
    containerName,
  };
}

/** The loose match that LSP asks for; the editor ranks the results. */
function holdsInOrder(name: string, query: string): boolean {
  const lowered = name.toLowerCase();
  let next = 0;
  return [...query.toLowerCase()].every((character) => (next = lowered.indexOf(character, next) + 1) > 0);
}
