import { counted } from '../../shared/counted';
import type { Options } from '../ide/snapshot';
import { upgradeFile, type FileUpgrade, type UpgradeRequest } from '../ide/upgrade';
import { finish } from '../ir/steps';
import { offsetMap } from '../syntax/compose';
import { LineIndex } from '../syntax/lines';
import { applyEdits } from '../syntax/span';
import { loadTargetFile } from '../target/load';
import { DESCRIBED_RELEASE, OLDEST_RELEASE, type Target } from '../target/model';
import { CommandError, ExitStatus, parseCommand } from './arguments';
import { deliver, OUTPUT_FLAGS, outputOf, type Output } from './edited-file';
import { onPath, readInput, type Input } from './files';
import { complain, printError } from './output';
import { expandPaths, type Source } from './paths';
import { Progress } from './progress';
import type { Subcommand } from './subcommand';

const FLAGS = {
  to: { type: 'string' },
  fill: { type: 'string', multiple: true },
  ...OUTPUT_FLAGS,
} as const;

const MOST_LINES_NAMED = 20;

export const upgrade: Subcommand = {
  name: 'upgrade',
  usage: `--to RELEASE|TABLE [--fill [NAME=]VALUE] [--diff | --write]
[OPTIONS] PATH...`,
  help: `Rewrite files for a later release, or for a table of your own, and
name each line that is left. --llvm or --tables gives the source.
  --fill  The value for a new operand whose neutral one is not known`,
  run,
};

interface Plan extends UpgradeRequest {
  readonly options: Options;
  readonly output: Output;
}

interface Counts {
  changed: number;
  unchanged: number;
  unfinished: number;
  failed: number;
}

async function run(args: readonly string[]): Promise<number> {
  const { values, positionals, options } = parseCommand(args, FLAGS);
  const output = outputOf(values, positionals);
  const plan: Plan = { to: targetOf(values.to), fills: new Map(values.fill?.map(fillOf)), options, output };
  if (positionals.length === 0) throw new CommandError('upgrade needs a file or a folder, or - for standard input');

  const counts: Counts = { changed: 0, unchanged: 0, unfinished: 0, failed: 0 };
  const fail = (error: CommandError): void => {
    complain(error.message);
    counts.failed++;
  };
  const sources = expandPaths(positionals, fail);
  if (sources.length === 0 && counts.failed === 0) complain('found no .mir file');
  if (sources.length > 1 && output === 'print') throw new CommandError('for several files, give --diff or --write');
  const progress = new Progress(sources.length, 'upgrading');
  for (const source of sources) {
    try {
      await upgradeSource(source, plan, counts, progress);
    } catch (thrown) {
      if (!(thrown instanceof CommandError)) throw thrown;
      progress.clear();
      fail(thrown);
    }
    progress.advance();
  }
  progress.clear();
  if (output !== 'print') printError(closingCount(counts, output));
  return counts.failed > 0 ? ExitStatus.failure : counts.unfinished > 0 ? ExitStatus.errors : ExitStatus.clean;
}

async function upgradeSource({ name, path }: Source, plan: Plan, counts: Counts, progress: Progress): Promise<void> {
  const input = readInput(name, plan.options, path);
  if (input.refusal !== undefined) throw new CommandError(`${input.name}: ${input.refusal}`);
  const result = finish(upgradeFile(input.snapshot, plan));
  progress.clear();
  await deliver(input, result.edits, plan.output);
  report(input, result, plan.output === 'write');
  counts[result.edits.length > 0 ? 'changed' : 'unchanged']++;
  if (result.leftovers.length + result.staleChecks.length > 0) counts.unfinished++;
}

/** Line numbers are those of the file as it is on disk afterwards. */
function report({ name, snapshot }: Input, result: FileUpgrade, isWritten: boolean): void {
  const edits = isWritten ? result.edits : [];
  const lines = new LineIndex(applyEdits(snapshot.text, edits));
  const moved = offsetMap(edits);
  const lineOf = (offset: number): number => lines.lineOf(moved(offset)) + 1;
  for (const { offset, reason } of result.leftovers) complain(`${name}:${lineOf(offset)}: left: ${reason}`);
  const [first, ...others] = result.staleChecks.map(lineOf);
  if (first !== undefined) {
    const unnamed = others.length > MOST_LINES_NAMED ? ` and ${others.length - MOST_LINES_NAMED} more` : '';
    const also = others.length > 0 ? `; also ${others.slice(0, MOST_LINES_NAMED).join(', ')}${unnamed}` : '';
    complain(`${name}:${first}: CHECK lines need regenerating: this one spells what has changed${also}`);
  }
  if (!result.isRepeatable) complain(`${name}: the old table also reads the result, so do not upgrade it again`);
}

function closingCount({ changed, unchanged, unfinished, failed }: Counts, output: Output): string {
  const parts = [
    `${counted(changed, 'file')} ${output === 'write' ? 'upgraded' : 'to upgrade'}`,
    `${unchanged} unchanged`,
  ];
  if (unfinished > 0) parts.push(`${unfinished} with lines left`);
  if (failed > 0) parts.push(`${failed} failed`);
  return `${parts.join(', ')}\n`;
}

function targetOf(to: string | undefined): number | Target {
  const wanted = `a release from ${OLDEST_RELEASE} to ${DESCRIBED_RELEASE}, or a table made by mir-lsp tables`;
  if (to === undefined) throw new CommandError(`upgrade needs --to with ${wanted}`);
  if (!/^(?:\d+(?:\.\d+)*|trunk)$/.test(to)) return onPath(to, () => loadTargetFile(to));
  const release = parseInt(to);
  if (!(OLDEST_RELEASE <= release && release <= DESCRIBED_RELEASE))
    throw new CommandError(`--to takes ${wanted}, not '${to}'`);
  return release;
}

function fillOf(fill: string): [string, bigint] {
  const [, name = '', value] = /^(?:(\w+)=)?(-?\d{1,18})$/.exec(fill) ?? [];
  if (value === undefined) throw new CommandError(`--fill takes a whole number, or NAME=NUMBER, not '${fill}'`);
  return [name, BigInt(value)];
}
