// Compares `si-insert-waitcnts` with llc's, and checks `missing-wait` on what llc has finished: as it is, and with one wait deleted.
import { diagnoseOnce, type Diagnostic } from '../../server/ide/diagnostics';
import { Snapshot } from '../../server/ide/snapshot';
import type { MachineFunction } from '../../server/ir/function';
import type { Instruction } from '../../server/ir/instruction';
import { isDef, overlap } from '../../server/ir/operands';
import { applyEdits } from '../../server/syntax/span';
import type { Processor } from '../generators/builder';
import { Random } from '../generators/random';
import { forSeeds } from '../generators/text';
import { generateWaitFunction } from '../generators/waits';
import { listingsOf, sameListing } from './listing';
import type { Llc } from './llc';
import { withOneDeleted } from './mutations';
import { comparePass, widenVcc } from './passes';
import { generatedSample, type Sample } from './sample';
import type { Tally } from './tally';

export const WAIT_PASS = 'si-insert-waitcnts';

const DELETED_WAITS = 'missing-wait, with a wait deleted';
const WAIT = /^S_WAIT(?:CNT|CNT_VSCNT|_[A-Z_]+CNT)$/;
/** Too few instructions to fill a counter. */
const REACH = 12;

export function waitFunctions(processor: Processor, seed: number, count: number, hasWaits = true): string {
  return forSeeds(seed, count, (each) => generateWaitFunction(processor, each, { hasWaits }));
}

export function compareWaits(llc: Llc, tally: Tally, processor: Processor, seed: number, count: number): void {
  const sample = (hasWaits: boolean): Sample =>
    generatedSample('generated for', waitFunctions(processor, seed, count, hasWaits), processor, llc.release);
  comparePass({ llc, tally, pass: WAIT_PASS }, sample(true));
  // llc trusts a written count even where accesses may finish out of order, so here all waits are its own.
  compareDeletedWaits(llc, tally, sample(false), new Random(seed));
}

function compareDeletedWaits(llc: Llc, tally: Tally, sample: Sample, random: Random): void {
  const read = (text: string): Snapshot => new Snapshot(text, { ...sample.target, stage: 'finished' });
  const finish = (text: string): string | undefined => {
    const { printed } = llc.run(WAIT_PASS, text, sample.target);
    return printed && widenVcc(printed);
  };
  const text = finish(sample.text);
  if (text === undefined) return tally.add(DELETED_WAITS, 'rejected');
  const finished = read(text);
  const warnedBefore = warningsOf(finished);
  const mutant = read(withOneDeleted(finished, (each) => WAIT.test(each.opcode.name) && !each.isBundled, random));
  const warned = warningsOf(mutant);
  const [without, mended] = [mutant, read(finish(mutant.text) ?? '')].map(listingsOf);
  const warnedAfterFixes = warningsOf(withFixes(mutant, read));

  for (const { model } of mutant.functions()) {
    const name = model.document.name?.text ?? '';
    const differs = (why: string): void => tally.add(DELETED_WAITS, 'different', [`${sample.label} ${name}: ${why}`]);
    const [falseWarning, warning, unmended] = [warnedBefore, warned, warnedAfterFixes].map((all) => all.get(name)?.[0]);
    const isRestored = !sameListing(without?.get(name), mended?.get(name));
    if (falseWarning !== undefined) differs(`on llc's own output: ${falseWarning.message}`);
    else if (unmended !== undefined) differs(`after the fixes: ${unmended.message}`);
    else if (warning !== undefined && !isRestored) differs(`llc adds no wait: ${warning.message}`);
    else if (warning !== undefined) tally.add(DELETED_WAITS, 'reported');
    else if (readsLoadAtOnce(model.fn)) differs('a load is read with no wait between');
    else tally.add(DELETED_WAITS, isRestored ? 'unreported' : 'bothAccept');
  }
}

function warningsOf(snapshot: Snapshot): Map<string, Diagnostic[]> {
  const warnings = new Map<string, Diagnostic[]>();
  for (const warning of diagnoseOnce(snapshot).filter(({ code }) => code === 'missing-wait')) {
    const name = snapshot.functionAt(warning.start)?.model.document.name?.text ?? '';
    warnings.set(name, [...(warnings.get(name) ?? []), warning]);
  }
  return warnings;
}

/** Each round mends the first warning of every function. */
function withFixes(snapshot: Snapshot, read: (text: string) => Snapshot, rounds = REACH): Snapshot {
  const edits = [...warningsOf(snapshot).values()].flatMap(([first]) => first?.fixes?.()[0]?.edits ?? []);
  return edits.length === 0 || rounds === 0
    ? snapshot
    : withFixes(read(applyEdits(snapshot.text, edits)), read, rounds - 1);
}

/** The plainest missing wait, found without the product's analysis. */
function readsLoadAtOnce({ instructions }: MachineFunction): boolean {
  const isLoad = ({ opcode }: Instruction): boolean => opcode.is.mayLoad && opcode.defCount > 0 && !opcode.is.LDSDIR;
  return instructions.filter(isLoad).some((load) => {
    const [result] = load.operands;
    for (let each = load.next; each !== undefined && each.id - load.id < REACH; each = each.next) {
      if (WAIT.test(each.opcode.name) || each.opcode.is.call || !isDef(result)) return false;
      const sources = each.opcode.is.mayLoad ? [] : each.operands.slice(each.opcode.defCount, each.explicitCount);
      if (sources.some((source) => source.kind === 'register' && source.reads && overlap(source, result))) return true;
    }
    return false;
  });
}
