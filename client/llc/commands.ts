import { parse } from 'node:path';
import { Disposable, ProgressLocation, window, type Diagnostic, type TextDocument, type TextEditor } from 'vscode';
import { counted } from '../../shared/counted';
import { linesOf } from '../../shared/lit';
import { SIGN_OF_A_LOG } from '../../shared/logs';
import { withoutLinks } from '../../shared/plain-text';
import { Method, type Range, type RunLines } from '../../shared/requests';
import type { Diffs } from '../diffs';
import { isServed, type Server } from '../server';
import { LlcErrors } from './errors';
import type { Toolchain } from './find';
import { loggingFlags, passFlagsOf, printsMir, reprintFlags, vetFlags } from './flags';
import { LogFiles } from './log-files';
import { commandToLog, pickCommand } from './pick';
import { CANCELLED, type Result } from './process';
import { commandLine, runLlc } from './run';
import { nameOf, offer, signalOf, tellLack, toolchainFor, type Notify } from './toolchain';

const NO_PASS = '-run-pass=none';
const LONGEST_EXCERPT = 20_000;

/** An llc and the text that it is to read, fixed when the user asked. */
interface Session extends Toolchain {
  readonly document: TextDocument;
  readonly input: string;
  readonly language: 'mir' | 'ir';
  readonly runLines: RunLines;
  /** The `split-file` part that `input` is. */
  readonly part?: Range;
  /** What llc has reported so far. It is shown until the text or the target changes. */
  readonly errors: Diagnostic[];
  readonly signal?: AbortSignal;
}

/** The commands that run the user's own llc. */
export class LlcCommands {
  readonly log = window.createOutputChannel('llc');
  readonly errors = new LlcErrors();
  private readonly logFiles = new LogFiles();

  constructor(
    private readonly server: Server,
    private readonly diffs: Diffs,
  ) {}

  /** Runs the parser and the verifier for each subtarget and each `split-file` part. */
  async verify({ document }: TextEditor): Promise<void> {
    const session = await this.begin(document);
    if (session === undefined) return;
    const { targets } = session.runLines;
    const runs: { session: Session; flags: readonly string[]; failure: string | undefined }[] = [];
    await withProgress(session, async (running) => {
      for (const { flags: words, part } of targets) {
        const flags = [...this.allowed(session, words), NO_PASS, '-verify-machineinstrs'];
        const own = forPart(running, part);
        const { failure } = await this.run(own, flags, targets.length > 1 ? words : []);
        runs.push({ session: own, flags, failure });
        if (failure === CANCELLED) return;
      }
    });
    const shown = runs.find(({ failure }) => failure !== undefined) ?? runs[0];
    const count = runs.length > 1 ? `, in all ${runs.length} runs` : '';
    if (shown === undefined) void window.showInformationMessage('No part of this file holds MIR.');
    else if (shown.failure !== undefined) this.announceFailure(shown.session, shown.flags, shown.failure);
    else this.announce(`${nameOf(session)} accepts the file${count}.`, shown.session, shown.flags);
  }

  async runPass({ document, selection }: TextEditor): Promise<void> {
    const whole = await this.begin(document);
    const command = whole && (await pickCommand(whole.runLines.commands, selection.active.line));
    if (!whole || !command) return;

    const session = forPart(whole, command.part);
    const flags = this.allowed(session, command.arguments);
    await withProgress(session, (running) => this.showOutput(running, flags));
  }

  /** Runs llc on an IR or MIR file, and gives the path of its log. A crash leaves a log too, and the more useful. */
  async writeLog(editor: TextEditor | undefined): Promise<string | undefined> {
    const document = editor?.document;
    const isIr = document?.fileName.endsWith('.ll') === true || document?.languageId === 'llvm';
    if (editor === undefined || document === undefined || !(isIr || isServed(document)))
      return void window.showInformationMessage('Open a .ll or .mir file first.');
    const whole = await this.begin(document, isIr ? 'ir' : 'mir');
    const command = whole && (await commandToLog(whole, editor.selection.active.line));
    if (!whole || !command) return undefined;

    const session = forPart(whole, command.part);
    const flags = loggingFlags(this.allowed(session, command.arguments));
    const { stderr, failure } = await withProgress(session, (running) => this.execute(running, flags));
    const hasDumps = SIGN_OF_A_LOG.test(stderr);
    this.log.appendLine(
      `${hasDumps ? '' : stderr.slice(-LONGEST_EXCERPT)}${nameOf(session)} ${failure ?? 'succeeded'}.\n`,
    );
    if (failure === CANCELLED) return undefined;
    if (failure !== undefined) this.announceFailure(session, flags, failure);
    else if (!hasDumps) this.announce(`${nameOf(session)} printed no machine code.`, session, flags);
    return hasDumps ? this.logFiles.write(parse(document.fileName).name, flags, stderr) : undefined;
  }

  dispose(): void {
    Disposable.from(this.logFiles, this.log, this.errors).dispose();
  }

  private async begin(document: TextDocument, language: Session['language'] = 'mir'): Promise<Session | undefined> {
    const input = document.getText();
    const errors = this.errors.begin(document);
    const runLines = await this.server.ask(Method.runLines, document, language === 'ir' ? { text: input } : {});
    if (runLines === null) return undefined;

    const toolchain = await toolchainFor(document, runLines.releases[0]);
    return 'reason' in toolchain ? tellLack(toolchain) : { ...toolchain, document, input, language, runLines, errors };
  }

  private allowed({ allowedFlags }: Session, words: readonly string[]): readonly string[] {
    const { allowed, refused } = vetFlags(words, allowedFlags);
    if (refused.length > 0) {
      void window.showWarningMessage(withoutLinks(`Not passed to llc, as not known to be safe: ${refused.join(' ')}`));
    }
    return allowed;
  }

  private async showOutput(session: Session, flags: readonly string[]): Promise<void> {
    const { document } = session;
    const after = await this.output(session, flags);
    if (after === undefined) return;
    if (!printsMir(flags)) {
      await this.diffs.show(`${parse(document.fileName).name}.s`, after);
      return this.announce(`${nameOf(session)} printed assembly.`, session, flags);
    }
    // llc reprints all of the file. Against its own reprint, the diff holds only what the pass did.
    const before = await this.output(session, [...reprintFlags(flags), NO_PASS]);
    if (before === undefined) return;

    await this.diffs.open(document, { before, after, cause: ['llc', ...passFlagsOf(flags)].join(' ') });
    this.announce(`${nameOf(session)} ${before === after ? 'changed nothing' : 'succeeded'}.`, session, flags);
  }

  /** Gives llc's output, or reports its failure and gives nothing. */
  private async output(session: Session, flags: readonly string[]): Promise<string | undefined> {
    const { stdout, failure } = await this.run(session, flags, []);
    if (failure !== undefined) this.announceFailure(session, flags, failure);
    return failure === undefined ? stdout : undefined;
  }

  /** Puts llc's errors in the file. `telling` are the flags that set this run apart from the session's others. */
  private async run(session: Session, flags: readonly string[], telling: readonly string[]): Promise<Result> {
    const { document, part, errors } = session;
    const result = await this.execute(session, flags);
    const { stderr, failure } = result;
    this.log.appendLine(`${stderr}${nameOf(session)} ${failure ?? 'succeeded'}.\n`);
    if (failure === undefined) return result;

    const located = (await this.server.ask(Method.locateLlcErrors, document, { stderr, part })) ?? [];
    const found = located.map(({ range, message }) => ({
      range: this.server.protocol2CodeConverter.asRange(range),
      message,
    }));
    this.errors.add(document, errors, found, telling.filter((flag) => !flag.startsWith('-mtriple')).join(' '));
    return result;
  }

  private async execute(session: Session, flags: readonly string[]): Promise<Result> {
    this.log.appendLine(`$ ${commandOf(session, flags)}`);
    return runLlc({ ...session, flags });
  }

  private announceFailure(session: Session, flags: readonly string[], failure: string): void {
    const { length } = session.errors;
    const summary = length === 0 ? failure : `reports ${counted(length, 'error')}`;
    this.announce(`${nameOf(session)} ${summary}.`, session, flags, window.showErrorMessage);
  }

  private announce(
    summary: string,
    session: Session,
    flags: readonly string[],
    show: Notify = window.showInformationMessage,
  ): void {
    const command = commandOf(session, flags);
    offer(show, `${summary} Command: ${command}`, 'Show Output', () => this.log.show());
  }
}

/** One for all runs of a command: after several notifications in quick succession, VS Code hides the next. */
function withProgress<Value>(session: Session, work: (running: Session) => Promise<Value>): Thenable<Value> {
  const progress = { location: ProgressLocation.Notification, title: 'Running llc', cancellable: true };
  return window.withProgress(progress, (_, token) => work({ ...session, signal: signalOf(token) }));
}

function commandOf(session: Session, flags: readonly string[]): string {
  const { document, part } = session;
  return commandLine({ ...session, flags }, part ? `the part from line ${part.start.line + 1}` : document.fileName);
}

/** Empty lines stand for what precedes the part, so that llc's line numbers are the file's. */
function forPart(session: Session, part: Range | undefined): Session {
  return part === undefined
    ? session
    : { ...session, part, input: '\n'.repeat(part.start.line) + linesOf(session.input, part) };
}
