import { basename } from 'node:path';
import {
  CancellationTokenSource,
  CodeLens,
  Disposable,
  languages,
  Location,
  TestMessage,
  TestRunProfileKind,
  TestRunRequest,
  tests,
  Uri,
  window,
  workspace,
  type CancellationToken,
  type TestItem,
  type TestRun,
  type TextDocument,
} from 'vscode';
import { Command } from '../../shared/commands';
import type { TestRunLine, TestScript } from '../../shared/lit';
import { withoutIcons, withoutLinks } from '../../shared/plain-text';
import { Method } from '../../shared/requests';
import { LANGUAGE_ID, SETTINGS_SECTION } from '../../shared/settings';
import { findFileCheck } from '../llc/find';
import { nameOf, signalOf, tellLack, toolchainFor } from '../llc/toolchain';
import { isServed, type Server } from '../server';
import type { Failure } from './filecheck-output';
import { runTest, type Verdict } from './run-test';

const TELLING_FLAG = /^--?(?:mcpu|mattr|run-pass|passes|(?:start|stop)-\w+|check-prefix(?:es)?)=/;

/** Lists the open tests in the Testing view, puts a lens on each RUN line, and runs them. */
export class Testing {
  private readonly controller = tests.createTestController(SETTINGS_SECTION, 'MIR');
  private readonly profile = this.controller.createRunProfile(
    'llc and FileCheck',
    TestRunProfileKind.Run,
    (request, token) => this.run(request, token),
    true,
  );
  private readonly resources = Disposable.from(
    this.controller,
    languages.registerCodeLensProvider(LANGUAGE_ID, { provideCodeLenses: (document) => this.lenses(document) }),
    workspace.onDidOpenTextDocument((document) => this.follow(document)),
    workspace.onDidSaveTextDocument((document) => this.follow(document)),
    workspace.onDidCloseTextDocument(({ uri }) => this.controller.items.delete(uri.toString())),
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      const item = this.controller.items.get(document.uri.toString());
      if (item !== undefined && contentChanges.length > 0) this.controller.invalidateTestResults(item);
    }),
  );

  constructor(private readonly server: Server) {
    for (const document of workspace.textDocuments) this.follow(document);
  }

  /** Runs the RUN line with this index, or else all. */
  async runDocument(document: TextDocument, index?: number): Promise<void> {
    await this.list(document);
    const file = this.controller.items.get(document.uri.toString());
    const item = index === undefined ? file : file?.children.get(String(index));
    if (item === undefined) return void window.showInformationMessage('This file has no RUN line.');
    const cancellation = new CancellationTokenSource();
    await this.run(new TestRunRequest([item], undefined, this.profile), cancellation.token);
    cancellation.dispose();
  }

  dispose(): void {
    this.resources.dispose();
  }

  private follow(document: TextDocument): void {
    // The server gives a request up when the document changes. The lenses then ask again.
    this.list(document).catch(() => undefined);
  }

  private async lenses(document: TextDocument): Promise<CodeLens[]> {
    const script = await this.list(document).catch(() => undefined);
    return (script?.runs ?? []).map(({ range }, index) => {
      const command = { title: '$(play) Run', command: Command.runTest, arguments: [document.uri, index] };
      return new CodeLens(this.server.protocol2CodeConverter.asRange(range), command);
    });
  }

  /** Brings a document's items up to date. */
  private async list(document: TextDocument): Promise<TestScript | undefined> {
    const { controller } = this;
    const { uri } = document;
    const mayBeTest = isServed(document) && (document.isUntitled || uri.scheme === 'file');
    const script = mayBeTest ? await this.server.ask(Method.litTest, document, {}) : null;
    if (script === null || script.runs.length === 0 || document.isClosed)
      return void controller.items.delete(uri.toString());

    const file =
      controller.items.get(uri.toString()) ??
      controller.createTestItem(uri.toString(), withoutIcons(basename(uri.path)), uri);
    const lines = script.runs.map((run, index) => {
      const item = file.children.get(String(index)) ?? controller.createTestItem(String(index), '', uri);
      const range = this.server.protocol2CodeConverter.asRange(run.range);
      return Object.assign(item, {
        label: withoutIcons(labelOf(run)),
        description: `line ${range.start.line + 1}`,
        range,
      });
    });
    file.children.replace(lines);
    controller.items.add(file);
    return script;
  }

  private async run(request: TestRunRequest, token: CancellationToken): Promise<void> {
    const run = this.controller.createTestRun(request);
    const signal = AbortSignal.any([signalOf(token), signalOf(run.token)]);
    const has = (list: readonly TestItem[] | undefined, item: TestItem): boolean | undefined =>
      list?.some((each) => each === item || each === item.parent);
    try {
      for (const [id, file] of [...this.controller.items]) {
        if (request.include?.some((each) => (each.parent ?? each) === file) === false || signal.aborted) continue;
        const document = await workspace.openTextDocument(file.uri ?? Uri.parse(id));
        const text = document.getText();
        const script = await this.list(document);
        const items = [...file.children]
          .map(([, item]) => item)
          .filter((item) => has(request.include, item) !== false && !has(request.exclude, item));
        if (script !== undefined && items.length > 0)
          await this.runFile({ run, signal, document, text, script, items });
      }
    } finally {
      run.end();
    }
  }

  private async runFile({ run, signal, document, text, script, items }: FileRun): Promise<void> {
    const log = (output: string, item?: TestItem): void =>
      run.appendOutput(output.replace(/\r?\n/g, '\r\n'), undefined, item);
    const { version } = document;
    const runLines = await this.server.ask(Method.runLines, document, {});
    const llc = await toolchainFor(document, runLines?.releases[0] ?? 0);
    if ('reason' in llc) {
      for (const item of items) run.skipped(item);
      log(`Skipped: ${llc.reason}\n`);
      return tellLack(llc);
    }
    log(`${basename(document.fileName)}, with ${nameOf(llc)}\n`);
    for (const item of items) run.started(item);
    const verdicts = await runTest({
      name: document.isUntitled ? 'untitled.mir' : basename(document.fileName),
      text,
      script,
      wanted: items.map(({ id }) => Number(id)),
      llc,
      fileCheck: findFileCheck(llc, process.env.PATH ?? ''),
      signal,
      log,
      locate: async (stderr, part) =>
        (document.version === version && (await this.server.ask(Method.locateLlcErrors, document, { stderr, part }))) ||
        [],
    });
    const skips: string[] = [];
    for (const item of items) {
      const verdict = verdicts.get(Number(item.id)) as Verdict;
      if (verdict.state === 'passed') run.passed(item);
      else if (verdict.state === 'failed')
        run.failed(
          item,
          verdict.failures.map((failure) => this.messageOf(failure, item, document)),
        );
      else {
        skips.push(`The RUN line on ${item.description} was skipped: ${verdict.reason}.`);
        log(`${skips.at(-1)}\n`, item);
        run.skipped(item);
      }
    }
    // The Testing view has no place for the reason.
    const others = skips.length > 1 ? ` ${skips.length - 1} more were skipped too; the test results say why.` : '';
    if (skips.length > 0 && !signal.aborted) void window.showWarningMessage(withoutLinks(skips[0] + others));
  }

  private messageOf({ range, message }: Failure, item: TestItem, { uri }: TextDocument): TestMessage {
    const place = this.server.protocol2CodeConverter.asRange(range) ?? item.range;
    return Object.assign(new TestMessage(message), { location: place && new Location(uri, place) });
  }
}

interface FileRun {
  readonly run: TestRun;
  readonly signal: AbortSignal;
  readonly document: TextDocument;
  /** As it was when the run began. */
  readonly text: string;
  readonly script: TestScript;
  readonly items: readonly TestItem[];
}

/** What tells a RUN line from its neighbours. */
function labelOf({ branches }: TestRunLine): string {
  const commands = branches[0]?.pipelines.flatMap((pipeline) => pipeline.commands) ?? [];
  const values = commands.flatMap((command) => command.arguments.filter((word) => TELLING_FLAG.test(word)));
  return (
    values.map((word) => word.replace(TELLING_FLAG, '')).join(' ') ||
    commands.map(({ program }) => program).join(' | ') ||
    'RUN'
  );
}
