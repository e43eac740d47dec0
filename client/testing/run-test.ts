// Runs a test's RUN lines as lit would, and says of each how it ended.
import type { TestRunLine, TestScript } from '../../shared/lit';
import type { Range } from '../../shared/requests';
import type { Toolchain } from '../llc/find';
import { CANCELLED, inTemporaryFolder } from '../llc/process';
import { holds, whyUnsupported } from './features';
import { fileCheckFailures, type Failure } from './filecheck-output';
import { CannotRun, planRun } from './plan';
import { Sandbox, type StepResult } from './sandbox';

export type Verdict =
  | { readonly state: 'passed' }
  | { readonly state: 'skipped'; readonly reason: string }
  | { readonly state: 'failed'; readonly failures: readonly Failure[] };

export interface TestJob {
  readonly name: string;
  readonly text: string;
  readonly script: TestScript;
  /** Indices into the script's runs. */
  readonly wanted: readonly number[];
  readonly llc: Toolchain;
  readonly fileCheck: string | undefined;
  readonly signal?: AbortSignal;
  log(text: string): void;
  /** As the request `locateLlcErrors`. */
  locate(stderr: string, part: Range | undefined): Promise<readonly Failure[]>;
}

const LONGEST_EXCERPT = 2000;
const EXPECTED = { success: 'succeed', failure: 'fail with a status', crash: 'crash' };

/** The verdict of each wanted line. The earlier lines that make its temporary files run too. */
export function runTest(job: TestJob): Promise<Map<number, Verdict>> {
  const { script, wanted, llc } = job;
  return inTemporaryFolder(async (folder) => {
    const programs = { ...job, llc: llc.program, FileCheck: job.fileCheck, timeoutSeconds: llc.timeoutSeconds };
    const sandbox = await Sandbox.create(folder, { ...job, parts: script.parts }, programs);
    const unsupported = whyUnsupported(script, llc);
    const lastToNeedFiles = Math.max(-1, ...wanted.filter((index) => hasTemporaryFiles(script.runs[index])));
    const verdicts = new Map<number, Verdict>();
    let lostFiles: string | undefined;
    for (const [index, run] of script.runs.entries()) {
      const sharesFiles = hasTemporaryFiles(run);
      if (!wanted.includes(index) && !(mayWriteFiles(run) && index < lastToNeedFiles)) continue;
      const reason = unsupported ?? (sharesFiles ? lostFiles : undefined);
      const verdict: Verdict = reason === undefined ? await runLine(run, sandbox, job) : { state: 'skipped', reason };
      if (wanted.includes(index)) verdicts.set(index, verdict);
      if (verdict.state !== 'passed' && mayWriteFiles(run)) {
        lostFiles ??= `it may need a file from line ${run.range.start.line + 1}, which ${verdict.state === 'failed' ? 'failed' : 'was skipped'}`;
      }
    }
    return withExpectedFailure(verdicts, job);
  });
}

function hasTemporaryFiles(run: TestRunLine | undefined): boolean {
  return JSON.stringify(run?.branches ?? []).includes('%t');
}

/** Whether `%t` is anywhere but among what llc and FileCheck read. */
function mayWriteFiles({ branches }: TestRunLine): boolean {
  const commands = branches.flatMap(({ pipelines }) => pipelines.flatMap((pipeline) => pipeline.commands));
  return commands.some(
    ({ program, arguments: words, redirections }) =>
      redirections.some(({ operator, target }) => operator !== '<' && target.includes('%t')) ||
      (program !== 'FileCheck' &&
        words.some(
          (word, at) =>
            word.includes('%t') && (program !== 'llc' || word.startsWith('-') || /^--?o$/.test(words[at - 1] ?? '')),
        )),
  );
}

async function runLine(run: TestRunLine, sandbox: Sandbox, job: TestJob): Promise<Verdict> {
  try {
    for (const steps of planRun(run, job.llc)) {
      // As under lit, any step fails its pipeline. The first is the cause of the others.
      const fault = (await sandbox.runPipeline(steps)).find(({ step, ending }) => ending !== step.expects);
      if (fault?.failure === CANCELLED) return { state: 'skipped', reason: 'it was cancelled' };
      if (fault !== undefined) return { state: 'failed', failures: await failuresOf(fault, job) };
    }
    return { state: 'passed' };
  } catch (thrown) {
    if (thrown instanceof CannotRun) return { state: 'skipped', reason: thrown.message };
    // A line may well ask for what the file system refuses, such as a file in a folder that it never made.
    if (thrown instanceof Error && 'syscall' in thrown)
      return { state: 'failed', failures: [{ message: thrown.message }] };
    throw thrown;
  }
}

async function failuresOf(result: StepResult, job: TestJob): Promise<readonly Failure[]> {
  const { step, ending, failure, input, copy } = result;
  const messages = step.stderr === 'stdout' ? result.stdout : result.stderr;
  let located: readonly Failure[] = [];
  if (step.expects === 'success' && ending !== 'stopped') {
    if (step.tool === 'FileCheck') located = fileCheckFailures(messages, input, job.text, copy);
    else if (copy !== undefined)
      located = await job.locate(asFromStandardInput(messages, copy.path, copy.shift), copy.part);
  }
  if (located.length > 0) return located;
  const expectation =
    step.expects === 'success' || ending === 'stopped' ? '' : `, but the line expects it to ${EXPECTED[step.expects]}`;
  return [
    {
      message: `${step.tool} ${failure ?? 'succeeded'}${expectation}.\n${messages.slice(0, LONGEST_EXCERPT)}`.trimEnd(),
    },
  ];
}

function asFromStandardInput(messages: string, path: string, shift: number): string {
  return messages
    .replaceAll(path, '<stdin>')
    .replace(/(?<=(?:<stdin>|YAML):)\d+(?=:\d)/g, (line) => String(Number(line) + shift));
}

/** Under `XFAIL` a failure is no news, and a test that passes as a whole fails. */
function withExpectedFailure(verdicts: Map<number, Verdict>, { script, llc }: TestJob): Map<number, Verdict> {
  const expression = script.xfail.find((each) => holds(each, llc) === true);
  if (expression === undefined) return verdicts;
  const passes = script.runs.every((_, index) => verdicts.get(index)?.state === 'passed');
  for (const [index, { state }] of verdicts) {
    if (state === 'failed')
      verdicts.set(index, { state: 'skipped', reason: `it fails, as \`XFAIL: ${expression}\` expects` });
    if (passes)
      verdicts.set(index, {
        state: 'failed',
        failures: [{ message: `The test passes, though it has \`XFAIL: ${expression}\`.` }],
      });
  }
  return verdicts;
}
