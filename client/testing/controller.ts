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
  window,
  workspace,
  type CancellationToken,
  type TestItem,
  type TestRun,
  type TextDocument,
  type Uri,
} from 'vscode';
import { Command } from '../../shared/commands';
import { withoutLinks } from '../../shared/plain-text';
import { Method } from '../../shared/requests';
import { LANGUAGE_ID, SETTINGS_SECTION } from '../../shared/settings';
import { findFileCheck } from '../llc/find';
import { copyNameOf, nameOf, signalOf, tellLack, toolchainFor, type Lack } from '../llc/toolchain';
import type { Server } from '../server';
import type { Failure } from './filecheck-output';
import { runTest, type Verdict } from './run-test';
import { TestTree } from './tree';

interface Running {
  readonly request: TestRunRequest;
  readonly run: TestRun;
  readonly signal: AbortSignal;
  /** A sentence for each line that was skipped so far. */
  readonly skips: string[];
}

/** Runs tests, from the Testing view or from the lens on a RUN line. */
export class Testing {
  private readonly controller = tests.createTestController(SETTINGS_SECTION, 'MIR');
  private readonly profile = this.controller.createRunProfile(
    'llc and FileCheck',
    TestRunProfileKind.Run,
    (request, token) => this.run(request, token),
    true,
  );
  private readonly lensProvider = languages.registerCodeLensProvider(LANGUAGE_ID, {
    provideCodeLenses: (document) => this.lenses(document),
  });
  private readonly tree: TestTree;

  constructor(private readonly server: Server) {
    this.tree = new TestTree(this.controller, server);
  }

  /** Runs the RUN line with this index, or else all. */
  async runDocument(document: TextDocument, index?: number): Promise<void> {
    await this.tree.list(document);
    const file = this.tree.itemOf(document.uri);
    const item = index === undefined ? file : file?.children.get(String(index));
    if (item === undefined) return void window.showInformationMessage('This file has no RUN line.');
    const cancellation = new CancellationTokenSource();
    await this.run(new TestRunRequest([item], undefined, this.profile), cancellation.token);
    cancellation.dispose();
  }

  dispose(): void {
    Disposable.from(this.tree, this.lensProvider, this.controller).dispose();
  }

  private async lenses(document: TextDocument): Promise<CodeLens[]> {
    const script = await this.tree.follow(document);
    return (script?.runs ?? []).map(({ range }, index) => {
      const command = { title: '$(play) Run', command: Command.runTest, arguments: [document.uri, index] };
      return new CodeLens(this.server.protocol2CodeConverter.asRange(range), command);
    });
  }

  private async run(request: TestRunRequest, token: CancellationToken): Promise<void> {
    const run = this.controller.createTestRun(request);
    const signal = AbortSignal.any([signalOf(token), signalOf(run.token)]);
    const skips: string[] = [];
    let lack: Lack | undefined;
    for (const file of this.tree.allFiles()) {
      if (signal.aborted || lack !== undefined) break;
      if (!isWanted(request, file) && request.include?.some(({ parent }) => parent === file) !== true) continue;
      try {
        lack = await this.runFile({ request, run, signal, skips }, file);
      } catch (error) {
        run.errored(file, new TestMessage(String(error)));
      }
    }
    run.end();
    if (lack !== undefined) return tellLack(lack);
    // The Testing view has no place for the reason.
    const others = skips.length > 1 ? ` ${skips.length - 1} more were skipped too; the test results say why.` : '';
    if (skips.length > 0 && !signal.aborted) void window.showWarningMessage(withoutLinks(skips[0] + others));
  }

  private async runFile({ request, run, signal, skips }: Running, file: TestItem): Promise<Lack | undefined> {
    const log = (output: string, item?: TestItem): void =>
      run.appendOutput(output.replace(/\r?\n/g, '\r\n'), undefined, item);
    const document = await workspace.openTextDocument(file.uri as Uri);
    const [name, text, version] = [copyNameOf(document), document.getText(), document.version];
    const script = await this.tree.list(document);
    const items = [...file.children].map(([, item]) => item).filter((item) => isWanted(request, item));
    if (script === undefined || items.length === 0) return undefined;

    const runLines = await this.server.ask(Method.runLines, document, {});
    const llc = await toolchainFor(document, runLines?.releases[0] ?? 0);
    if ('reason' in llc) {
      for (const item of items) run.skipped(item);
      log(`Skipped: ${llc.reason}\n`);
      return llc;
    }
    log(`${name}, with ${nameOf(llc)}\n`);
    for (const item of items) run.started(item);
    const verdicts = await runTest({
      ...{ name, text, script, llc, signal, log },
      wanted: items.map(({ id }) => Number(id)),
      fileCheck: findFileCheck(llc, process.env.PATH ?? ''),
      locate: async (stderr, part) =>
        (document.version === version && (await this.server.ask(Method.locateLlcErrors, document, { stderr, part }))) ||
        [],
    });
    for (const item of items) {
      const verdict = verdicts.get(Number(item.id)) as Verdict;
      if (verdict.state === 'passed') run.passed(item);
      else if (verdict.state === 'failed')
        run.failed(
          item,
          verdict.failures.map((failure) => this.messageOf(failure, item, document)),
        );
      else {
        skips.push(`In ${name}, the RUN line on ${item.description} was skipped: ${verdict.reason}.`);
        log(`${skips.at(-1)}\n`, item);
        run.skipped(item);
      }
    }
    return undefined;
  }

  private messageOf({ range, message }: Failure, item: TestItem, { uri }: TextDocument): TestMessage {
    const place = this.server.protocol2CodeConverter.asRange(range) ?? item.range;
    return Object.assign(new TestMessage(message), { location: place && new Location(uri, place) });
  }
}

function isWanted({ include, exclude = [] }: TestRunRequest, item: TestItem): boolean {
  return (include === undefined || isUnder(include, item)) && !isUnder(exclude, item);
}

function isUnder(roots: readonly TestItem[], item: TestItem): boolean {
  return roots.includes(item) || (item.parent !== undefined && isUnder(roots, item.parent));
}
