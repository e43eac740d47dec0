import { PASS_NAMES } from '../../shared/commands';
import { fileDiagnostics, shiftedEdits } from '../ide/diagnostics';
import { passNamed, runPass } from '../ide/passes';
import type { PlacedFunction } from '../ide/snapshot';
import { finish } from '../ir/steps';
import { LineIndex } from '../syntax/lines';
import { applyEdits } from '../syntax/span';
import { didYouMean } from '../verify/suggest';
import { CommandError, ExitStatus, parseCommand } from './arguments';
import { readInput, STANDARD_INPUT, type Input } from './files';
import { complain, print } from './output';
import { replaceFile } from './replace-file';
import type { Subcommand } from './subcommand';
import { unifiedDiff } from './unified-diff';

const FLAGS = {
  pass: { type: 'string' },
  function: { type: 'string' },
  diff: { type: 'boolean' },
  write: { type: 'boolean' },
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
  const [path] = positionals;
  const pass = passNamed(values.pass ?? '');
  if (pass === undefined) throw new CommandError(`opt needs --pass with one of ${PASS_NAMES.join(', ')}`);
  if (path === undefined || positionals.length > 1)
    throw new CommandError('opt takes one file, or - for standard input');
  if (values.diff === true && values.write === true) throw new CommandError('give --diff or --write, not both');
  if (values.write === true && path === STANDARD_INPUT) throw new CommandError('--write needs a file');

  const input = readInput(path, options);
  if (input.refusal !== undefined) {
    complain(`${input.name}: ${input.refusal}`);
    return ExitStatus.errors;
  }
  const { snapshot, byteOrderMark } = input;
  const result = finish(runPass(snapshot, pass, selectFunctions(input, values.function)));
  const general = fileDiagnostics(snapshot);
  for (const { start, message } of general) complain(`${input.name}:${snapshot.lines.lineOf(start) + 1}: ${message}`);
  for (const reason of new Set(result.refusals)) complain(`${input.name}: not rewritten: ${reason}`);

  const text = byteOrderMark + snapshot.text;
  const edits = shiftedEdits(result.edits, byteOrderMark.length);
  if (values.diff === true) await print(unifiedDiff(input.name, text, new LineIndex(text), edits));
  else if (values.write !== true) await print(applyEdits(text, edits));
  else if (edits.length > 0) replaceFile(path, applyEdits(text, edits));
  const failed = result.failed || general.some(({ severity }) => severity === 'error');
  return failed ? ExitStatus.errors : ExitStatus.clean;
}

function selectFunctions({ name, snapshot }: Input, wanted: string | undefined): PlacedFunction[] {
  const functions = snapshot.functions();
  if (wanted === undefined) return functions;
  const names = functions.map(({ model }) => model.document.name?.text ?? '');
  if (!names.includes(wanted))
    throw new CommandError(`${name} has no function '${wanted}'${didYouMean(wanted, names)}`);
  return functions.filter((_, index) => names[index] === wanted);
}
