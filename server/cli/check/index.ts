import { ExitStatus, type CommandError } from '../arguments';
import { complain, hasReader, print, printError } from '../output';
import { expandPaths } from '../paths';
import { Progress } from '../progress';
import type { Subcommand } from '../subcommand';
import { Summary } from '../formats/summary';
import { readPlan } from './plan';
import { reportsOf } from './threads';

export const check: Subcommand = {
  name: 'check',
  usage: `[--format text|json|sarif] [--all] [--level LEVEL] [--lit]
[--exclude GLOB] [--jobs N] [OPTIONS] PATH...`,
  help: `Report errors and missed optimisations. A PATH is a file, a folder,
or - for standard input.
  --all      List hints, and each repeat of a finding
  --level    Show nothing below error, warning, info or hint
  --lit      Leave out the tests that are meant to fail
  --exclude  Leave out the files and folders that match
  --jobs     Use at most N threads`,
  run,
};

async function run(args: readonly string[]): Promise<number> {
  const colour = process.stdout.isTTY && process.stdout.hasColors();
  const plan = readPlan(args, colour);
  const { format } = plan;
  const summary = new Summary();
  const fail = (error: CommandError): void => {
    complain(error.message);
    summary.failures++;
  };
  const status = (): number =>
    summary.failures > 0 ? ExitStatus.failure : summary.count('error') > 0 ? ExitStatus.errors : ExitStatus.clean;

  const sources = expandPaths(plan.paths, fail, plan.excludes);
  if (sources.length === 0 && summary.failures === 0) complain('found no .mir file');
  const progress = new Progress(sources.length);
  await print(format.begin);
  for await (const { text, complaints, outcome, tally } of reportsOf(plan, { args, colour, sources })) {
    progress.clear();
    if (complaints !== '') printError(complaints);
    await print(format.append(text));
    summary.add(outcome, tally);
    if (!hasReader() && status() !== ExitStatus.clean) break;
    progress.advance();
  }
  progress.clear();
  await print(format.end(summary));
  return status();
}
