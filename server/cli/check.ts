import { BATCH_CAPS, capped } from '../ide/cap';
import { diagnoseOnce, refusal } from '../ide/diagnostics';
import { logFault } from '../verify/faults';
import { CommandError, ExitStatus, oneOf, parseCommand } from './arguments';
import { expandPaths, readInput } from './files';
import type { Format } from './formats/format';
import { jsonFormat } from './formats/json';
import { sarifFormat } from './formats/sarif';
import { textFormat } from './formats/text';
import { complain, print } from './output';
import { Progress } from './progress';

export async function check(args: readonly string[]): Promise<number> {
  const { values, positionals, options } = parseCommand(args, { format: { type: 'string' }, all: { type: 'boolean' } });
  if (positionals.length === 0) throw new CommandError('check needs a file, a folder, or - for standard input');
  const format = chooseFormat(values.format ?? 'text', values.all === true);
  let status: number = ExitStatus.clean;
  const fail = (error: CommandError): void => {
    complain(error.message);
    status = ExitStatus.failure;
  };

  const paths = expandPaths(positionals, fail);
  if (paths.length === 0 && status === ExitStatus.clean) complain('found no .mir file');
  const progress = new Progress(paths.length);
  await print(format.begin());
  for (const [index, path] of paths.entries()) {
    progress.show(index);
    try {
      const input = readInput(path, options);
      const diagnostics = input.refusal === undefined ? diagnoseOnce(input.snapshot) : [refusal(input.refusal)];
      if (diagnostics.some(({ severity }) => severity === 'error')) status = Math.max(status, ExitStatus.errors);
      progress.clear();
      await print(format.file(input, capped(diagnostics, BATCH_CAPS)));
    } catch (thrown) {
      progress.clear();
      if (thrown instanceof CommandError) complain(thrown.message);
      else logFault(`checking ${path}`, thrown);
      status = ExitStatus.failure;
    }
  }
  await print(format.end());
  return status;
}

function chooseFormat(name: string, showHints: boolean): Format {
  switch (oneOf('format', name, ['text', 'json', 'sarif'])) {
    case 'text':
      return textFormat({ showHints, colour: process.stdout.isTTY && process.stdout.hasColors() });
    case 'json':
      return jsonFormat();
    case 'sarif':
      return sarifFormat();
  }
}
