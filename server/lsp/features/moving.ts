import {
  DocumentHighlightKind,
  type Location,
  type ReferenceParams,
  type ServerCapabilities,
  type TextDocumentPositionParams,
} from 'vscode-languageserver';
import { definitionsAt, mentionsAt } from '../../ide/navigation/definitions';
import type { Span } from '../../syntax/span';
import type { OpenDocument } from '../open-document';
import type { Session } from '../session';

export function registerMoving(session: Session): ServerCapabilities {
  const { connection } = session;
  connection.onDefinition(
    session.inSteps(function* (document, { position }: TextDocumentPositionParams) {
      return locations(document, yield* definitionsAt(document.snapshot, document.offsetAt(position)));
    }),
  );
  connection.onReferences(
    session.inSteps(function* (document, { position, context }: ReferenceParams) {
      const mentions = yield* mentionsAt(document.snapshot, document.offsetAt(position));
      return locations(
        document,
        mentions.filter(({ defines }) => context.includeDeclaration || !defines),
      );
    }),
  );
  connection.onDocumentHighlight(
    session.inSteps(function* (document, { position }: TextDocumentPositionParams) {
      return (yield* mentionsAt(document.snapshot, document.offsetAt(position))).map((mention) => ({
        range: document.rangeOf(mention),
        kind: mention.defines ? DocumentHighlightKind.Write : DocumentHighlightKind.Read,
      }));
    }),
  );
  return { definitionProvider: true, referencesProvider: true, documentHighlightProvider: true };
}

function locations(document: OpenDocument, spans: readonly Span[]): Location[] {
  return spans.map((span) => ({ uri: document.uri, range: document.rangeOf(span) }));
}
