import { counted } from '../../shared/counted';
import { NO_DUMPS } from '../../shared/logs';
import { DUMP_TOO_LARGE, NOT_TEXT } from '../ide/limits';
import { lineEdits, textBefore } from '../ide/log/diff';
import { extracted } from '../ide/log/extract';
import { historyAt, type Sighting } from '../ide/log/history';
import { describeStep } from '../ide/log/history-text';
import { isTooLarge, type Log } from '../ide/log/log';
import { dumpLabel } from '../ide/log/outline';
import { finish } from '../ir/steps';
import { LineIndex, type Lines } from '../syntax/lines';
import { dumpBefore, passOf, type Dump, type Pipeline } from '../syntax/log/model';
import { CommandError, ExitStatus, noSuchFunction, oneOf, onlyPath, parseCommand } from './arguments';
import { readFileOrLog } from './files';
import { printable } from './formats/text';
import { complain, hasReader, print } from './output';
import type { Subcommand } from './subcommand';
import { hunks } from './unified-diff';

const FLAGS = {
  format: { type: 'string' },
  function: { type: 'string' },
  diff: { type: 'string' },
  history: { type: 'string' },
  extract: { type: 'string' },
} as const;

const LINE_FLAGS = ['diff', 'history', 'extract'] as const;
/** Output goes out in pieces of about this length. */
const BATCH_LENGTH = 64 * 1024;
const LINE_WIDTH = 8;

export const log: Subcommand = {
  name: 'log',
  usage: `[--format text|json] [--function NAME]
[--diff LINE | --history LINE | --extract LINE] [OPTIONS] LOG`,
  help: `List the passes in a log of llc's -print-after-all or its like.
  --diff     Show what changed in the dump on that line of the log
  --history  List the passes that made and changed that instruction
  --extract  Print that dump as a .mir file`,
  run,
};

/** What is asked, and of which log. */
interface Query {
  readonly name: string;
  readonly log: Log;
  readonly lines: Lines;
  readonly json: boolean;
}

/** The input does not allow what was asked, though the call is right. */
class Refusal extends Error {}

async function run(args: readonly string[]): Promise<number> {
  const { values, positionals, options } = parseCommand(args, FLAGS);
  const json = oneOf('format', values.format ?? 'text', ['text', 'json']) === 'json';
  const [flag, ...more] = LINE_FLAGS.filter((each) => values[each] !== undefined);
  const written = flag && values[flag];
  const path = onlyPath('log', positionals);
  if (more.length > 0) throw new CommandError('give only one of --diff, --history and --extract');
  if (written !== undefined && !/^[1-9]\d*$/.test(written))
    throw new CommandError(`--${flag} takes a line of the log, from 1, not '${written}'`);

  const { name, snapshot, refusal, close } = readFileOrLog(path, options, { wantsLog: true });
  try {
    if (snapshot.log === undefined || snapshot.log.index.dumps.length === 0)
      throw new Refusal(refusal ?? (snapshot.lines.textOf(0).includes('\0') ? NOT_TEXT : NO_DUMPS));
    const query = { name, log: snapshot.log, lines: snapshot.lines, json };
    const pipelines = selectPipelines(query, values.function);
    if (flag === undefined) {
      await printAll(json ? jsonList(entries(query, pipelines)) : listing(query, pipelines));
    } else {
      const line = Number(written) - 1;
      await printAll({ diff, history, extract }[flag](query, dumpOn(query, line, pipelines), line));
    }
    return ExitStatus.clean;
  } catch (thrown) {
    if (!(thrown instanceof Refusal)) throw thrown;
    complain(`${name}: ${thrown.message}`);
    return ExitStatus.errors;
  } finally {
    close();
  }
}

function selectPipelines({ name, log: { index } }: Query, wanted: string | undefined): ReadonlySet<Pipeline> {
  const selected = index.pipelines.filter((pipeline) => wanted === undefined || pipeline.name === wanted);
  if (selected.length > 0 || wanted === undefined) return new Set(selected);
  const names = index.pipelines.map((pipeline) => pipeline.name);
  throw noSuchFunction(name, wanted, names);
}

function dumpOn({ name, log, lines }: Query, line: number, pipelines: ReadonlySet<Pipeline>): Dump {
  const dump = log.dumpAt(lines.startOf(line));
  if (dump === undefined) throw new CommandError(`${name} has no dump of machine code on line ${line + 1}`);
  if (!pipelines.has(dump.pipeline))
    throw new CommandError(`line ${line + 1} is in the function '${dump.pipeline.name}'`);
  if (isTooLarge(dump)) throw new Refusal(DUMP_TOO_LARGE);
  return dump;
}

function* entries({ log }: Query, pipelines: ReadonlySet<Pipeline>): Generator<object> {
  for (const dump of log.index.dumps) {
    if (pipelines.has(dump.pipeline)) yield { ...entryOf(dump), changed: log.isChanged(dump), cut: dump.isCut };
  }
}

function entryOf(dump: Dump): object {
  return { line: dump.line + 1, pass: passOf(dump), when: dump.banner?.when, function: dump.pipeline.name };
}

function* listing({ log }: Query, pipelines: ReadonlySet<Pipeline>): Generator<string> {
  let separator = '';
  for (const { name, dumps } of pipelines) {
    const changed = dumps.filter((dump) => log.isChanged(dump));
    yield `${separator}${printable(name)}: ${counted(dumps.length, 'dump')}, ${changed.length} changed\n`;
    for (const dump of dumps) {
      const marks = [dump.isCut && 'cut short', dump.reports.length > 0 && "llc's verifier fails"].filter(Boolean);
      const note = marks.length === 0 ? '' : ` (${marks.join(', ')})`;
      if (note !== '' || log.isChanged(dump)) yield row(dump.line, dumpLabel(dump) + note);
    }
    separator = '\n';
  }
}

function* diff({ log, json }: Query, dump: Dump): Generator<string> {
  const earlier = dumpBefore(dump);
  if (earlier !== undefined && isTooLarge(earlier)) throw new Refusal(DUMP_TOO_LARGE);
  const before = textBefore(log, dump);
  const edits = lineEdits(before, log.plain(dump));
  const title = (each: Dump): string => `${each.pipeline.name}, ${dumpLabel(each)}, line ${each.line + 1}`;
  const head = `--- ${earlier === undefined ? 'no dump before' : title(earlier)}\n+++ ${title(dump)}\n`;
  const patch = edits.length === 0 ? '' : head + hunks(before, new LineIndex(before), edits);
  yield json ? `${JSON.stringify({ ...entryOf(dump), diff: patch })}\n` : patch.split('\n').map(printable).join('\n');
}

function* history({ name, log, lines, json }: Query, _dump: Dump, line: number): Generator<string> {
  const steps = finish(historyAt(log, lines, line));
  if (steps === undefined) throw new CommandError(`${name} has no instruction on line ${line + 1}`);
  const placeOf = ({ line, text }: Sighting): object => ({ line: line + 1, text });
  if (json) {
    const objects = steps.map((step) => {
      const { dump, change, uncertain, others } = step;
      return {
        ...entryOf(dump),
        ...placeOf(step),
        change,
        uncertain: uncertain || change === 'uncertain',
        others: others.map(placeOf),
      };
    });
    return yield* jsonList(objects);
  }
  for (const step of steps) {
    yield row(step.line, `${dumpLabel(step.dump)}: ${describeStep(step)}`);
    if (step.text !== '') yield row(undefined, `  ${step.text}`);
    for (const other of step.others.filter(({ line }) => line !== step.line))
      yield row(undefined, `  line ${other.line + 1}: ${other.text}`);
  }
}

function* extract({ log, json }: Query, dump: Dump): Generator<string> {
  const result = extracted(log, dump);
  if ('reason' in result) throw new Refusal(result.reason);
  yield json ? `${JSON.stringify({ ...entryOf(dump), text: result.text })}\n` : result.text;
}

function row(line: number | undefined, text: string): string {
  return `${String(line === undefined ? '' : line + 1).padStart(LINE_WIDTH)}  ${printable(text)}\n`;
}

function* jsonList(items: Iterable<object>): Generator<string> {
  let separator = '[';
  for (const item of items) {
    yield `${separator}\n${JSON.stringify(item)}`;
    separator = ',';
  }
  yield '\n]\n';
}

async function printAll(pieces: Iterable<string>): Promise<void> {
  let batch = '';
  for (const piece of pieces) {
    if ((batch += piece).length < BATCH_LENGTH) continue;
    await print(batch);
    batch = '';
    if (!hasReader()) return;
  }
  await print(batch);
}
