// Compares whether `check` finds an error with whether llc's parser and verifier do.
import { diagnose } from '../../server/ide/diagnostics';
import { Snapshot } from '../../server/ide/snapshot';
import { finish } from '../../server/ir/steps';
import type { Llc } from './llc';
import type { Sample } from './sample';
import type { Tally } from './tally';

export const CHECK = 'check';

export function compareVerdict(llc: Llc, tally: Tally, sample: Sample, notes: string[] = []): void {
  const snapshot = new Snapshot(sample.text, sample.target);
  const error = finish(diagnose(snapshot)).find(({ severity }) => severity === 'error');
  const answer = llc.run('none', sample.text, sample.target);
  if (answer.printed === undefined) {
    if (error !== undefined) return tally.add(CHECK, 'bothReject');
    return tally.add(CHECK, 'different', [`${sample.label}: missed error`, ...notes, `llc:  ${answer.complaint}`]);
  }
  if (error === undefined) return tally.add(CHECK, 'bothAccept');
  const ours = `ours: line ${snapshot.lines.lineOf(error.start) + 1}: ${error.message} [${error.code}]`;
  tally.add(CHECK, 'different', [`${sample.label}: false error`, ...notes, ours]);
}
