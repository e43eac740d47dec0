import { PASS_NAMES } from '../../shared/commands';
import { fileDiagnostics } from '../ide/diagnostics';
import { passNamed, runPass } from '../ide/passes';
import { finish } from '../ir/steps';
import { CommandError, ExitStatus, onlyPath, parseCommand } from './arguments';
import { deliver, OUTPUT_FLAGS, outputOf, selectFunctions } from './edited-file';
import { readInput } from './files';
import { complain } from './output';
import type { Subcommand } from './subcommand';

const FLAGS = {
  pass: { type: 'string' },
  function: { type: 'string' },
  ...OUTPUT_FLAGS,
} as const;

export const opt: Subcommand = {
  name: 'opt',
  usage: '--pass NAME [--function NAME] [--diff | --write] [OPTIONS] FILE',
  help: `Print the file after a pass, or show or write the changes. Passes:
  ${PASS_NAMES.join('\n  ')}`,
  run,
};

async function run(args: readonly string[]): Promise<number> {
  const { values, positionals, options } = parseCommand(args, FLAGS);
  const pass = passNamed(values.pass ?? '');
  if (pass === undefined) throw new CommandError(`opt needs --pass with one of ${PASS_NAMES.join(', ')}`);
  const path = onlyPath('opt', positionals);
  const output = outputOf(values, positionals);

  const input = readInput(path, options);
  if (input.refusal !== undefined) {
    complain(`${input.name}: ${input.refusal}`);
    return ExitStatus.errors;
  }
  const { snapshot } = input;
  const result = finish(runPass(snapshot, pass, selectFunctions(input, values.function)));
  const general = fileDiagnostics(snapshot);
  const said = new Set<string>();
  for (const { start, message, severity } of general) {
    // Each `split-file` part has the same notes.
    if (severity !== 'info' || !said.has(message))
      complain(`${input.name}:${snapshot.lines.lineOf(start) + 1}: ${message}`);
    said.add(message);
  }
  for (const reason of new Set(result.refusals)) complain(`${input.name}: not rewritten: ${reason}`);

  await deliver(input, result.edits, output);
  const failed = result.failed || general.some(({ severity }) => severity === 'error');
  return failed ? ExitStatus.errors : ExitStatus.clean;
}
