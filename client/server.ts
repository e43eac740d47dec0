import { CompletionItemKind, DiagnosticSeverity, SnippetString, workspace, type TextDocument } from 'vscode';
import { LanguageClient, State, TransportKind } from 'vscode-languageclient/node';
import { Method, type Requests } from '../shared/requests';
import { LANGUAGE_ID, SETTINGS_SECTION, type TargetOptions } from '../shared/settings';
import { withReasons } from './why-not';

/** A single dump of a log. */
export const DUMP_SCHEME = 'mir-lsp-dump';
/** Copies in other schemes, such as a diff's old side, would repeat every finding in the Problems panel. */
const SCHEMES = ['file', 'untitled', DUMP_SCHEME];
const SHOW_SIGNATURE = { title: 'Show the signature', command: 'editor.action.triggerParameterHints' };
const DEBUG_OPTIONS = { execArgv: ['--nolazy', '--inspect=6009'] };

export function isServed(document: TextDocument): boolean {
  return document.languageId === LANGUAGE_ID && SCHEMES.includes(document.uri.scheme);
}

/** The language client, with the server's own requests typed. */
export class Server extends LanguageClient {
  /** What the user has picked, which a new server must be told again. */
  private readonly picks = new WeakMap<TextDocument, TargetOptions>();
  /** Each settles once the server has the document and its pick. */
  private readonly openings = new WeakMap<TextDocument, Promise<void>>();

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
          didOpen: (document, next) => {
            const opening = next(document).then(() => this.sendPick(document));
            this.openings.set(document, opening);
            return opening;
          },
          provideCodeActions: async (document, range, context, token, next) => {
            const actions = await next(document, range, context, token);
            return actions && context.only === undefined ? withReasons(actions) : actions;
          },
          provideCompletionItem: async (document, position, context, token, next) => {
            const list = await next(document, position, context, token);
            for (const item of (Array.isArray(list) ? list : list?.items) ?? []) {
              // An instruction comes with its commas, so nothing would be typed that opens the signature.
              if (item.kind === CompletionItemKind.Function && item.insertText instanceof SnippetString)
                item.command = SHOW_SIGNATURE;
            }
            return list;
          },
        },
        synchronize: { configurationSection: SETTINGS_SECTION },
      },
    );
  }

  /** Also starts a server that has failed or hangs. The client has told the user of any failure by itself. */
  override async restart(): Promise<void> {
    if (this.isRunning()) await this.stop().catch(() => undefined);
    await this.start().catch(() => undefined);
  }

  async setTarget(document: TextDocument, options: TargetOptions): Promise<void> {
    this.picks.set(document, options);
    await this.whenOpen(document);
    await this.sendPick(document);
  }

  async ask<Name extends keyof Requests>(
    method: Name,
    document: TextDocument,
    params: Omit<Requests[Name]['params'], 'textDocument'>,
  ): Promise<Requests[Name]['result']> {
    await this.whenOpen(document);
    return this.sendRequest(method, { textDocument: this.identify(document), ...params });
  }

  /** A request that waits for a restart would otherwise overtake its document. */
  private async whenOpen(document: TextDocument): Promise<void> {
    if (this.state === State.Starting) await this.start();
    await this.openings.get(document);
  }

  private async sendPick(document: TextDocument): Promise<void> {
    const options = this.picks.get(document);
    if (options !== undefined)
      await this.sendRequest(Method.setTarget, { textDocument: this.identify(document), options });
  }

  private identify(document: TextDocument): { uri: string } {
    return this.code2ProtocolConverter.asTextDocumentIdentifier(document);
  }
}
