// Compares `opt` with llc's run of the same pass, function by function.
import { passNamed, runPass } from '../../server/ide/passes';
import { Snapshot } from '../../server/ide/snapshot';
import type { MachineFunction } from '../../server/ir/function';
import { finish } from '../../server/ir/steps';
import type { Pass } from '../../server/passes/pass';
import { applyEdits } from '../../server/syntax/span';
import { classifyDifference } from './differences';
import { excerpt, listingsOf, sameListing } from './listing';
import type { Answer, Llc } from './llc';
import { withFunctions, type Sample } from './sample';
import type { Tally } from './tally';

interface Comparison {
  readonly llc: Llc;
  readonly tally: Tally;
  readonly pass: string;
}

/** A file as llc has printed it. */
interface Side {
  readonly read: Snapshot;
  readonly listings: ReadonlyMap<string, readonly string[]>;
}

type Sides = Readonly<Record<'input' | 'theirs' | 'ours', Side>>;

export function comparePass(comparison: Comparison, sample: Sample): void {
  const { llc, tally, pass } = comparison;
  const snapshot = new Snapshot(sample.text, sample.target);
  const names = snapshot.functions().map(({ model }) => model.document.name?.text ?? '');
  if (names.length === 0 || snapshot.parts[0]?.context.target.architecture !== 'amdgpu') return;
  const input = llc.run('none', sample.text, sample.target);
  if (input.printed === undefined) return names.forEach(() => tally.add(pass, 'rejected'));

  const theirs = llc.run(pass, sample.text, sample.target);
  const ours = runOurs(comparison, snapshot, sample);
  if (theirs.printed !== undefined && ours.printed !== undefined) {
    const side = (printed: string): Side => {
      const read = new Snapshot(printed, sample.target);
      return { read, listings: listingsOf(read) };
    };
    const sides = { input: side(input.printed), theirs: side(theirs.printed), ours: side(ours.printed) };
    return compareListings(comparison, sample, snapshot, sides);
  }
  if (names.length > 1) {
    // One function's failure must not hide the others.
    comparePass(
      comparison,
      withFunctions(sample, (index) => index < names.length / 2),
    );
    return comparePass(
      comparison,
      withFunctions(sample, (index) => index >= names.length / 2),
    );
  }
  const where = `${sample.label} ${names[0]}`;
  if (ours.printed === undefined) tally.add(pass, 'different', [where, `our output: ${ours.complaint}`]);
  else if (theirs.printed === undefined) tally.add(pass, 'llcFails', [`${where}: ${theirs.complaint}`]);
}

/** Our result as llc prints it, which also has llc verify it. */
function runOurs({ llc, pass }: Comparison, snapshot: Snapshot, { text, target }: Sample): Answer {
  const { edits, refusals } = finish(runPass(snapshot, passNamed(pass) as Pass, snapshot.functions()));
  return refusals[0] === undefined ? llc.run('none', applyEdits(text, edits), target) : { complaint: refusals[0] };
}

function compareListings(comparison: Comparison, sample: Sample, snapshot: Snapshot, sides: Sides): void {
  const { llc, tally, pass } = comparison;
  const { input, theirs, ours } = sides;
  for (const { model } of snapshot.functions()) {
    const name = model.document.name?.text ?? '';
    const [before = [], wanted = [], got = []] = [input, theirs, ours].map(({ listings }) => listings.get(name));
    if (sameListing(wanted, got)) {
      tally.add(pass, sameListing(wanted, before) ? 'untouched' : 'same');
      continue;
    }
    const { result, evidence } = classifyDifference({
      pass: passNamed(pass) as Pass,
      input: model.fn,
      theirs: { fn: functionNamed(theirs, name), listing: wanted },
      ours: { fn: functionNamed(ours, name), listing: got },
      findUnreadable() {
        const result = llc.run('none', textOfOnly(theirs, name, sample), sample.target);
        if (result.printed !== undefined) return undefined;
        const readable = llc.run('none', textOfOnly(input, name, sample), sample.target).printed !== undefined;
        return readable ? result.complaint : undefined;
      },
    });
    const where = `${sample.label} ${name}${evidence === undefined ? '' : `: ${evidence}`}`;
    tally.add(pass, result, result === 'different' ? [where, ...excerpt(wanted, got)] : [where]);
  }
}

function indexOf({ read }: Side, name: string): number {
  return read.functions().findIndex(({ model }) => model.document.name?.text === name);
}

function functionNamed(side: Side, name: string): MachineFunction | undefined {
  return side.read.functions()[indexOf(side, name)]?.model.fn;
}

function textOfOnly(side: Side, name: string, sample: Sample): string {
  const wanted = indexOf(side, name);
  const { text } = withFunctions({ ...sample, text: side.read.text }, (index) => index === wanted);
  return widenVcc(text);
}

/** In wave32 llc prints an implicit `$vcc` as `$vcc_lo`, and cannot read that whatever the pass did. */
export function widenVcc(printed: string): string {
  return printed.replace(/(implicit(?:-def)? (?:\w+ )*\$vcc)_lo\b/g, '$1');
}
