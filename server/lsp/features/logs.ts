// The requests about logs. They also take a log that is not open, since editors keep large files from a server.
import { closeSync, openSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { ErrorCodes, ResponseError, type ServerCapabilities } from 'vscode-languageserver';
import { NO_DUMPS, type DumpTexts, type History, type InstructionPlace, type Refusal } from '../../../shared/logs';
import { Method, type DocumentParams, type LogMethod, type Requests } from '../../../shared/requests';
import { DUMP_TOO_LARGE } from '../../ide/limits';
import { comparisonsOf } from '../../ide/log/comparisons';
import { textBefore } from '../../ide/log/diff';
import { extracted } from '../../ide/log/extract';
import { historyOf, type Sighting } from '../../ide/log/history';
import { describeStep, historyLine } from '../../ide/log/history-text';
import { isTooLarge, type Log } from '../../ide/log/log';
import { dumpLabel } from '../../ide/log/outline';
import { figuresOf, firstFaultOf, pipelineEntries } from '../../ide/log/pipeline';
import { Snapshot, type Options } from '../../ide/snapshot';
import { atOnce, type Steps } from '../../ir/steps';
import { LogFile } from '../../syntax/log/file';
import { dumpBefore, type Dump } from '../../syntax/log/model';
import type { Session } from '../session';
import { answerOf } from '../slices';

export function registerLogs(session: Session): ServerCapabilities {
  const onDisk = new LogOnDisk();
  const answer = <Name extends LogMethod>(
    method: Name,
    work: (
      log: Log,
      params: Requests[Name]['params'],
      snapshot: Snapshot,
    ) => Steps<Requests[Name]['result'] | undefined>,
  ): void => {
    const handler = session.guarded(async (params: Requests[Name]['params'], token) => {
      const snapshot = session.documentOf(params)?.snapshot ?? onDisk.read(params, session.options);
      if ('reason' in snapshot) return snapshot;
      if (snapshot.log === undefined || snapshot.log.index.dumps.length === 0)
        return { reason: snapshot.refusal ?? NO_DUMPS };
      const isCurrent = (): boolean => (session.documentOf(params)?.snapshot ?? onDisk.snapshot) === snapshot;
      return answerOf(work(snapshot.log, params, snapshot), token, 'log', isCurrent);
    });
    session.connection.onRequest(method, handler);
  };
  answer(Method.logPipelines, pipelineEntries);
  answer(Method.logFigures, (log, { pipeline }) => figuresOf(log, itemOf(log.index.pipelines, pipeline)));
  answer(Method.logFirstFault, (log, { pipeline }, snapshot) =>
    firstFaultOf(snapshot, log, itemOf(log.index.pipelines, pipeline)),
  );
  answer(Method.logDump, (log, { dump }) => atOnce(textsOf(log, itemOf(log.index.dumps, dump))));
  answer(Method.logExtract, (log, { dump }) => atOnce(extracted(log, itemOf(log.index.dumps, dump))));
  answer(Method.logHistory, history);
  return {};
}

/** The one log that is read from disk, kept until it changes or another is asked for. */
class LogOnDisk {
  private open:
    | { readonly key: string; readonly options: Options; readonly descriptor: number; readonly snapshot: Snapshot }
    | undefined;

  get snapshot(): Snapshot | undefined {
    return this.open?.snapshot;
  }

  read({ textDocument: { uri } }: DocumentParams, options: Options): Snapshot | Refusal {
    let descriptor: number | undefined;
    try {
      const path = fileURLToPath(uri);
      const stats = statSync(path);
      if (!stats.isFile()) return { reason: 'this is not a file' };
      const key = `${stats.size} ${stats.mtimeMs} ${path}`;
      if (this.open?.key === key && this.open.options === options) return this.open.snapshot;
      descriptor = openSync(path, 'r');
      const opened = { key, options, descriptor, snapshot: new Snapshot(new LogFile(descriptor), options) };
      [descriptor, this.open] = [this.open?.descriptor, opened];
      return opened.snapshot;
    } catch (thrown) {
      if ((thrown as NodeJS.ErrnoException).code === undefined) throw thrown;
      return { reason: `the log cannot be read: ${(thrown as Error).message}` };
    } finally {
      if (descriptor !== undefined) closeSync(descriptor);
    }
  }
}

function itemOf<Item>(items: readonly Item[], index: number): Item {
  const item = Number.isInteger(index) ? items[index] : undefined;
  if (item === undefined) throw new ResponseError(ErrorCodes.InvalidParams, 'the log has no such function or dump');
  return item;
}

function textsOf(log: Log, dump: Dump): DumpTexts | Refusal {
  if (isTooLarge(dump) || isTooLarge(dumpBefore(dump) ?? dump)) return { reason: DUMP_TOO_LARGE };
  const { file, subtargets, guessed } = log.partOf(dump.pipeline).context.forFunction(dump.pipeline.name);
  const [{ triple, cpu, features }] = subtargets;
  const llvm = file.trunk ? 'trunk' : String(file.target.release);
  const target = guessed ? { llvm } : { llvm, mtriple: triple, mcpu: cpu, mattr: features };
  return { text: log.plain(dump), before: textBefore(log, dump), target };
}

function* history(
  log: Log,
  params: Requests[typeof Method.logHistory]['params'],
  { lines }: Snapshot,
): Steps<History | undefined> {
  const comparisons = comparisonsOf(log);
  const dump =
    params.dump === undefined ? log.dumpAt(lines.startOf(params.line)) : itemOf(log.index.dumps, params.dump);
  if (dump === undefined) return undefined;
  const row =
    params.dump === undefined
      ? comparisons.rowOn(dump, params.line - lines.lineOf(dump.start))
      : comparisons.rows(dump).find(({ line }) => line === params.line);
  if (row === undefined) return undefined;
  const steps = yield* historyOf(log, lines, dump, row);
  return {
    opcode: row.opcode,
    summary: historyLine(steps),
    steps: steps.map((step) => ({
      ...placeOf(step),
      label: dumpLabel(step.dump),
      change: step.change,
      description: describeStep(step),
      others: step.others.map(placeOf),
    })),
  };
}

function placeOf({ dump, line, plainLine, text }: Sighting): InstructionPlace {
  return { dump: dump.index, line, plainLine, text };
}
