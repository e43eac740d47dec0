import type { LlcCommand, RunLines } from '../../../shared/requests';
import type { FileContext, FilePart } from '../../target/context/model';
import { splitParts } from '../../target/context/parts';
import { commandsFor } from '../../target/context/requests';
import { readRunLines } from '../../target/context/run-lines';
import type { Subtarget } from '../../target/model';
import { Snapshot, type Options } from '../snapshot';
import { partOf } from './test-script';

/** What a client needs in order to run llc on the file. */
export function runLinesOf(snapshot: Snapshot): RunLines {
  const { file, lines } = snapshot;
  const commands: LlcCommand[] = [];
  const targets: RunLines['targets'][number][] = [];
  for (const each of splitParts(file)) {
    const range = partOf(snapshot, each)?.range;
    const part = range && { part: range };
    if (range !== undefined && file.documents.slice(each.first, each.last).every(({ kind }) => kind === 'trivia'))
      continue;
    for (const { run, arguments: words } of commandsFor(readRunLines(file).commands, each.name)) {
      commands.push({ line: lines.lineOf(run.start), arguments: words.map(({ text }) => text), ...part });
    }
    const context = snapshot.partAt(each.span.start)?.context;
    if (context === undefined) continue;
    for (const subtarget of context.subtargets) targets.push({ flags: targetFlags(context, subtarget), ...part });
  }
  return {
    commands: commands.sort((a, b) => a.line - b.line),
    targetFlags: targets[0]?.flags ?? [],
    isTargetChosen: snapshot.parts[0]?.context.subtargetOrigin === 'option',
    releases: [(snapshot.parts[0] as FilePart).context.target.release],
    targets,
  };
}

/** An IR file with all but its comment lines emptied, which leaves the RUN lines where they are. */
export function commentsOf(ir: string, options: Options): Snapshot {
  return new Snapshot(ir.replace(/^(?!\uFEFF?[ \t]*;).+/gm, ''), options);
}

function targetFlags({ subtargetOrigin }: FileContext, { triple, cpu, features }: Subtarget): string[] {
  // llc reads a function's attributes itself. As flags they would apply to the other functions too.
  const values = subtargetOrigin === 'module' ? { mtriple: triple } : { mtriple: triple, mcpu: cpu, mattr: features };
  return Object.entries(values).flatMap(([name, value]) => (value === '' ? [] : [`-${name}=${value}`]));
}
