import { DiagnosticSeverity, workspace, type TextDocument } from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
import type { Requests } from '../shared/requests';
import { LANGUAGE_ID, SETTINGS_SECTION } from '../shared/settings';

/** A single dump of a log. */
export const DUMP_SCHEME = 'mir-lsp-dump';
/** Copies in other schemes, such as a diff's old side, would repeat every finding in the Problems panel. */
const SCHEMES = ['file', 'untitled', DUMP_SCHEME];
const DEBUG_OPTIONS = { execArgv: ['--nolazy', '--inspect=6009'] };

export function isServed(document: TextDocument): boolean {
  return document.languageId === LANGUAGE_ID && SCHEMES.includes(document.uri.scheme);
}

/** The language client, with the server's own requests typed. */
export class Server extends LanguageClient {
  constructor(module: string) {
    const run = { module, transport: TransportKind.stdio };
    super(
      SETTINGS_SECTION,
      'LLVM Machine IR',
      { run, debug: { ...run, options: DEBUG_OPTIONS } },
      {
        documentSelector: SCHEMES.map((scheme) => ({ scheme, language: LANGUAGE_ID })),
        initializationOptions: () => workspace.getConfiguration().get(SETTINGS_SECTION),
        middleware: {
          // Every pass leaves something to a later one, which is no news in a dump.
          handleDiagnostics: (uri, diagnostics, next) =>
            next(
              uri,
              uri.scheme === DUMP_SCHEME
                ? diagnostics.filter(({ severity }) => severity <= DiagnosticSeverity.Warning)
                : diagnostics,
            ),
        },
        synchronize: { configurationSection: SETTINGS_SECTION },
      },
    );
  }

  ask<Method extends keyof Requests>(
    method: Method,
    document: TextDocument,
    params: Omit<Requests[Method]['params'], 'textDocument'>,
  ): Promise<Requests[Method]['result']> {
    const textDocument = this.code2ProtocolConverter.asTextDocumentIdentifier(document);
    return this.sendRequest(method, { textDocument, ...params });
  }
}
