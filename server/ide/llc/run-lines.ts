import type { RunLines } from '../../../shared/requests';
import type { FileContext } from '../../target/context/model';
import { commandsFor } from '../../target/context/requests';
import { readRunLines } from '../../target/context/run-lines';
import type { Snapshot } from '../snapshot';

/** What a client needs in order to run llc on the file. */
export function runLinesOf(snapshot: Snapshot): RunLines {
  const commands = commandsFor(readRunLines(snapshot.file).commands, undefined).map((command) => ({
    line: snapshot.lines.lineOf(command.run.start),
    arguments: command.arguments.map((word) => word.text),
  }));
  const context = snapshot.parts[0]?.context;
  return { commands, targetFlags: context === undefined ? [] : targetFlags(context) };
}

function targetFlags({ subtargets: [{ triple, cpu, features }], subtargetOrigin }: FileContext): string[] {
  // llc reads a function's attributes itself. As flags they would apply to the other functions too.
  const values = subtargetOrigin === 'module' ? { mtriple: triple } : { mtriple: triple, mcpu: cpu, mattr: features };
  return Object.entries(values).flatMap(([name, value]) => (value === '' ? [] : [`-${name}=${value}`]));
}
