import {
  InlayHintKind,
  LSPErrorCodes,
  MarkupKind,
  ResponseError,
  SemanticTokenModifiers,
  SemanticTokenTypes,
  type HoverParams,
  type InlayHintParams,
  type Range,
  type SemanticTokens,
  type ServerCapabilities,
} from 'vscode-languageserver';
import { REGISTER_FILES, type DocumentParams } from '../../../shared/requests';
import { inlayHints, registerTokens } from '../../ide/annotations';
import { hoverAt } from '../../ide/hover/index';
import { asPlainText } from '../../ide/hover/markdown';
import { isLongLog } from '../../ide/log/log';
import type { Steps } from '../../ir/steps';
import type { OpenDocument } from '../open-document';
import type { Session } from '../session';

const MODIFIERS = [SemanticTokenModifiers.definition, ...REGISTER_FILES];

export function registerReading(session: Session): ServerCapabilities {
  const { connection, capabilities } = session;
  const takesMarkdown = capabilities.textDocument?.hover?.contentFormat?.includes(MarkupKind.Markdown) === true;
  connection.onHover(
    session.inSteps(function* (document, { position }: HoverParams) {
      const hover = yield* hoverAt(document.snapshot, document.offsetAt(position));
      if (hover === undefined) return undefined;
      const contents = takesMarkdown
        ? { kind: MarkupKind.Markdown, value: hover.markdown }
        : { kind: MarkupKind.PlainText, value: asPlainText(hover.markdown) };
      return { contents, range: document.rangeOf(hover) };
    }),
  );
  connection.languages.inlayHint.on(
    session.inSteps(function* (document, { range }: InlayHintParams) {
      return (yield* inlayHints(document.snapshot, document.spanOf(range))).map(({ offset, kind, label }) => ({
        position: document.positionAt(offset),
        label,
        ...(kind === 'name'
          ? { kind: InlayHintKind.Parameter, paddingRight: true }
          : { kind: InlayHintKind.Type, paddingLeft: true }),
      }));
    }),
  );
  const tokens = session.inSteps(semanticTokens);
  const tokensOrNone = async (...request: Parameters<typeof tokens>): Promise<SemanticTokens> =>
    (await tokens(...request)) ?? { data: [] };
  connection.languages.semanticTokens.on(tokensOrNone);
  connection.languages.semanticTokens.onRange(tokensOrNone);
  return {
    hoverProvider: true,
    inlayHintProvider: true,
    semanticTokensProvider: {
      legend: { tokenTypes: [SemanticTokenTypes.variable], tokenModifiers: MODIFIERS },
      full: true,
      range: true,
    },
  };
}

function* semanticTokens(document: OpenDocument, { range }: DocumentParams & { range?: Range }): Steps<SemanticTokens> {
  const { snapshot } = document;
  // An empty answer would stop VS Code from asking for the lines in view.
  if (range === undefined && isLongLog(snapshot))
    throw new ResponseError(LSPErrorCodes.ServerCancelled, 'a long log has tokens only by range');
  const data: number[] = [];
  let last = { line: 0, character: 0 };
  for (const { start, end, file, defines } of yield* registerTokens(
    snapshot,
    range ? document.spanOf(range) : { start: 0, end: snapshot.text.length },
  )) {
    const position = document.positionAt(start);
    const modifiers = Number(defines) | (file === undefined ? 0 : 1 << MODIFIERS.indexOf(file));
    const column = position.line === last.line ? position.character - last.character : position.character;
    data.push(position.line - last.line, column, end - start, 0, modifiers);
    last = position;
  }
  return { data };
}
