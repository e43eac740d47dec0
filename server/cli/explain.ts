import { explainLine } from '../ide/explain';
import { finish } from '../ir/steps';
import { CommandError, ExitStatus, parseCommand } from './arguments';
import { readFileOrLog } from './files';
import { printable } from './formats/text';
import { complain, print } from './output';
import type { Subcommand } from './subcommand';

export const explain: Subcommand = {
  name: 'explain',
  usage: '[OPTIONS] FILE:LINE',
  help: 'Say what a wait or a nop on a line is for, what the passes do there,\nand why they do not do more.',
  run,
};

async function run(args: readonly string[]): Promise<number> {
  const { positionals, options } = parseCommand(args, {});
  const [, path, digits] = /^(.+?):(\d+)(?::\d+)?:?$/s.exec(positionals[0] ?? '') ?? [];
  if (path === undefined || positionals.length > 1) throw new CommandError('explain takes one FILE:LINE');
  const { name, snapshot, refusal } = readFileOrLog(path, options);
  if (refusal !== undefined) {
    complain(`${name}: ${refusal}`);
    return ExitStatus.errors;
  }
  const line = Number(digits) - 1;
  const explanation = line >= 0 && line < snapshot.lines.count ? finish(explainLine(snapshot, line)) : undefined;
  if (explanation === undefined) throw new CommandError(`${name} has no instruction on line ${digits}`);
  const { sentences, refused } = explanation;
  const said = sentences.length > 0 ? sentences : ['no pass has anything to try here'];
  const rows = [`${name}:${digits}: ${snapshot.lines.textOf(line).trim()}`, ...said.map((sentence) => `  ${sentence}`)];
  await print(rows.map((row) => `${printable(row)}\n`).join(''));
  return refused ? ExitStatus.errors : ExitStatus.clean;
}
