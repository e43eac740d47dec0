import { tidy as tidyFile, whyNotTidy } from '../ide/tidy/index';
import { finish } from '../ir/steps';
import { ExitStatus, onlyPath, parseCommand } from './arguments';
import { deliver, OUTPUT_FLAGS, outputOf, selectFunctions } from './edited-file';
import { readInput } from './files';
import { complain } from './output';
import type { Subcommand } from './subcommand';

const FLAGS = { function: { type: 'string' }, 'keep-ir': { type: 'boolean' }, ...OUTPUT_FLAGS } as const;

export const tidy: Subcommand = {
  name: 'tidy',
  usage: '[--function NAME] [--keep-ir] [--diff | --write] [OPTIONS] FILE',
  help: `Turn what llc printed into a short test, with a RUN line.
  --function  Keep only this function
  --keep-ir   Keep its IR function, and the references to it`,
  run,
};

async function run(args: readonly string[]): Promise<number> {
  const { values, positionals, options } = parseCommand(args, FLAGS);
  const path = onlyPath('tidy', positionals);
  const output = outputOf(values, positionals);

  const input = readInput(path, options);
  const isChosen = input.refusal === undefined && values.function !== undefined;
  const request = {
    only: isChosen ? selectFunctions(input, values.function)[0] : undefined,
    keepIr: values['keep-ir'],
  };
  const refusal = input.refusal ?? finish(whyNotTidy(input.snapshot, request));
  if (refusal !== undefined) {
    complain(`${input.name}: not tidied: ${refusal}`);
    return ExitStatus.errors;
  }
  const { edits, notes } = finish(tidyFile(input.snapshot, request));
  for (const note of notes) complain(`${input.name}: ${note}`);
  await deliver(input, edits, output);
  return ExitStatus.clean;
}
