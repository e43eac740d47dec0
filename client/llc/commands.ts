import {
  commands,
  Diagnostic,
  Disposable,
  languages,
  ProgressLocation,
  window,
  workspace,
  type TextDocument,
  type TextEditor,
} from 'vscode';
import { counted } from '../../shared/counted';
import { Method, type LlcCommand } from '../../shared/requests';
import { DEFAULT_LLC_TIMEOUT_SECONDS, SETTINGS_SECTION, type Settings } from '../../shared/settings';
import type { Diffs } from '../diffs';
import { withoutIcons, withoutLinks } from '../../shared/plain-text';
import type { Server } from '../server';
import { findLlc } from './find';
import { passFlagsOf, printsMir, reprintFlags, vetFlags } from './flags';
import { commandLine, runLlc, type LlcJob } from './run';

const NO_PASS = '-run-pass=none';
const PATH_SETTING = `${SETTINGS_SECTION}.llc.path`;

/** An llc and the text that it is to read, fixed when the user asked. */
interface Session extends Pick<LlcJob, 'program' | 'input' | 'timeoutSeconds'> {
  readonly document: TextDocument;
  readonly version: number;
}

/** The two commands that run the user's own llc. */
export class LlcCommands {
  private readonly log = window.createOutputChannel('llc');
  private readonly errors = languages.createDiagnosticCollection('llc');
  private readonly resources = Disposable.from(
    this.log,
    this.errors,
    // llc's word holds only for the text that it read.
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0) this.errors.delete(document.uri);
    }),
    workspace.onDidCloseTextDocument((document) => this.errors.delete(document.uri)),
  );

  constructor(
    private readonly server: Server,
    private readonly diffs: Diffs,
  ) {}

  async verify({ document }: TextEditor): Promise<void> {
    const session = await this.begin(document);
    const runLines = session && (await this.server.ask(Method.runLines, document, {}));
    if (!session || !runLines) return;

    const flags = [...this.allowed(runLines.targetFlags), NO_PASS, '-verify-machineinstrs'];
    if ((await this.run(session, flags)) !== undefined) this.announce('llc accepts the file.', session, flags);
  }

  async runPass({ document, selection }: TextEditor): Promise<void> {
    const session = await this.begin(document);
    const runLines = session && (await this.server.ask(Method.runLines, document, {}));
    const command = runLines && (await pickCommand(runLines.commands, selection.active.line));
    if (!session || !command) return;

    const flags = this.allowed(command.arguments);
    // llc reprints all of the file. Against its own reprint, the diff holds only what the pass did.
    const before = printsMir(flags) ? await this.run(session, [...reprintFlags(flags), NO_PASS]) : session.input;
    const after = before === undefined ? undefined : await this.run(session, flags);
    if (before === undefined || after === undefined) return;

    await this.diffs.open(document, { before, after, cause: ['llc', ...passFlagsOf(flags)].join(' ') });
    this.announce(before === after ? 'llc changed nothing.' : 'llc succeeded.', session, flags);
  }

  dispose(): void {
    this.resources.dispose();
  }

  private async begin(document: TextDocument): Promise<Session | undefined> {
    if (!workspace.isTrusted) {
      offer(window.showWarningMessage, 'llc runs only in a trusted workspace.', 'Manage Trust', () =>
        commands.executeCommand('workbench.trust.manage'),
      );
      return undefined;
    }
    const status = await this.server.ask(Method.status, document, {});
    if (status === null) return undefined;

    const settings = workspace.getConfiguration(SETTINGS_SECTION, document).get<Settings['llc']>('llc');
    const configured = settings?.path ?? '';
    const program = findLlc({
      configured,
      folder: (workspace.getWorkspaceFolder(document.uri) ?? workspace.workspaceFolders?.[0])?.uri.fsPath,
      releases: [status.release, ...status.releases.toSorted((a, b) => b - a)],
      searchPath: process.env.PATH ?? '',
    });
    if (program === undefined) {
      offer(window.showWarningMessage, missingLlcMessage(configured, status.release), 'Open Setting', () =>
        commands.executeCommand('workbench.action.openSettings', PATH_SETTING),
      );
      return undefined;
    }
    // Node takes 0 for no limit at all.
    const timeoutSeconds = Math.max(1, Number(settings?.timeout) || DEFAULT_LLC_TIMEOUT_SECONDS);
    return { document, version: document.version, input: document.getText(), program, timeoutSeconds };
  }

  private allowed(words: readonly string[]): readonly string[] {
    const { allowed, refused } = vetFlags(words);
    if (refused.length > 0) {
      void window.showWarningMessage(withoutLinks(`Not passed to llc, as not known to be safe: ${refused.join(' ')}`));
    }
    return allowed;
  }

  /** Gives llc's output, or reports its failure and gives nothing. */
  private async run(session: Session, flags: readonly string[]): Promise<string | undefined> {
    const { document } = session;
    this.errors.delete(document.uri);
    this.log.appendLine(`$ ${commandLine({ ...session, flags }, document.fileName)}`);
    const progress = { location: ProgressLocation.Notification, title: 'Running llc', cancellable: true };
    const { stdout, stderr, failure } = await window.withProgress(progress, (_, token) => {
      const cancellation = new AbortController();
      token.onCancellationRequested(() => cancellation.abort());
      return runLlc({ ...session, flags, signal: cancellation.signal });
    });
    this.log.appendLine(`${stderr}llc ${failure ?? 'succeeded'}.\n`);
    if (failure === undefined) return stdout;

    const count = await this.showErrors(session, stderr);
    const summary = count === 0 ? `llc ${failure}.` : `llc reports ${counted(count, 'error')}.`;
    this.announce(summary, session, flags, window.showErrorMessage);
    return undefined;
  }

  private async showErrors({ document, version }: Session, stderr: string): Promise<number> {
    const located = (await this.server.ask(Method.locateLlcErrors, document, { stderr })) ?? [];
    if (document.version !== version) return 0;

    const diagnostics = located.map(({ range, message }) =>
      Object.assign(new Diagnostic(this.server.protocol2CodeConverter.asRange(range), message), { source: 'llc' }),
    );
    this.errors.set(document.uri, diagnostics);
    return diagnostics.length;
  }

  private announce(
    summary: string,
    session: Session,
    flags: readonly string[],
    show: Notify = window.showInformationMessage,
  ): void {
    const command = commandLine({ ...session, flags }, session.document.fileName);
    offer(show, `${summary} Command: ${command}`, 'Show Output', () => this.log.show());
  }
}

type Notify = (message: string, button: string) => Thenable<string | undefined>;

function offer(show: Notify, message: string, button: string, action: () => unknown): void {
  void show(withoutLinks(message), button).then((pressed) => pressed === button && action());
}

function missingLlcMessage(configured: string, release: number): string {
  if (configured !== '') return `${PATH_SETTING} is "${configured}", which is not a program.`;
  return (
    `No llc is on the PATH. Install LLVM (apt install llvm-${release}, brew install llvm), ` +
    `or set ${PATH_SETTING} to your build's bin/llc. Only the two llc commands need it.`
  );
}

/** The command on the cursor's line or the file's only one; else the user chooses. */
async function pickCommand(all: readonly LlcCommand[], cursorLine: number): Promise<LlcCommand | undefined> {
  if (all.length === 0) return void window.showInformationMessage('This file has no RUN line that calls llc.');

  const onLine = all.filter((command) => command.line === cursorLine);
  const candidates = onLine.length > 0 ? onLine : all;
  if (candidates.length === 1) return candidates[0];

  const items = candidates.map((command) => ({
    label: withoutIcons(vetFlags(command.arguments).allowed.join(' ')),
    description: `line ${command.line + 1}`,
    command,
  }));
  return (await window.showQuickPick(items, { placeHolder: 'RUN line to run with llc' }))?.command;
}
