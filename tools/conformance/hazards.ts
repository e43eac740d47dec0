// Compares `post-RA-hazard-rec` with llc's, and `unresolved-hazard` with what llc pads, on its output with a nop deleted.
import { catalogue } from '../../server/analysis/hazards/catalogue';
import { isPadding } from '../../server/analysis/hazards/covered';
import { shortfall, type Hazard } from '../../server/analysis/hazards/model';
import { Search } from '../../server/analysis/hazards/search';
import { isHeader, waitStatesOf } from '../../server/analysis/hazards/terms';
import { unresolvedHazards } from '../../server/analysis/hazards/unresolved';
import { describeHazard } from '../../server/analysis/hazards/wording';
import { Snapshot } from '../../server/ide/snapshot';
import type { MachineFunction } from '../../server/ir/function';
import type { Instruction } from '../../server/ir/instruction';
import { printInstruction } from '../../server/ir/print';
import { finish } from '../../server/ir/steps';
import { HazardGenerator, type HazardTarget } from '../generators/hazards';
import { Random } from '../generators/random';
import { forSeeds, functionDocument } from '../generators/text';
import type { Llc } from './llc';
import { withOneDeleted } from './mutations';
import { comparePass, widenVcc } from './passes';
import type { Sample } from './sample';
import type { Result, Tally } from './tally';

export const HAZARD_PASS = 'post-RA-hazard-rec';
const ON_OUTPUT = "unresolved-hazard, on llc's output";
const ON_MUTANT = 'unresolved-hazard, with a nop or a wait deleted';

type Verdict = readonly [Result, evidence?: string];

export function hazardFunctions(processor: HazardTarget, seed: number, count: number): string {
  const generator = new HazardGenerator(processor);
  return forSeeds(seed, count, (each) => generator.generate(each));
}

export function compareHazards(llc: Llc, tally: Tally, processor: HazardTarget, seed: number, count: number): void {
  const sample: Sample = {
    label: `generated for ${[processor.name, processor.mattr].join(' ').trim()}`,
    text: hazardFunctions(processor, seed, count),
    target: { llvm: llc.release, mtriple: 'amdgcn', mcpu: processor.name, mattr: processor.mattr },
  };
  comparePass({ llc, tally, pass: HAZARD_PASS }, sample);
  const pad = (text: string): Snapshot => {
    const answer = llc.run(HAZARD_PASS, text, sample.target);
    if (answer.printed === undefined) throw new Error(`llc fails on ${sample.label}: ${answer.complaint}`);
    return new Snapshot(widenVcc(answer.printed), sample.target);
  };
  const output = pad(sample.text);
  const mutants = new Snapshot(withOneDeleted(output, isPadding, new Random(seed)), sample.target);
  const [outputAgain, mutantsAgain] = [output, mutants].map(({ text }) => functionsOf(pad(text))) as [
    MachineFunction[],
    MachineFunction[],
  ];
  const record = (heading: string, fn: MachineFunction, [result, evidence]: Verdict): void =>
    tally.add(
      heading,
      result,
      evidence === undefined ? [] : [`${sample.label} ${fn.document.name?.text}: ${evidence}`],
    );

  for (const [index, mutant] of functionsOf(mutants).entries()) {
    const whole = functionsOf(output)[index] as MachineFunction;
    const [before, after] = [hazardsOf(whole), hazardsOf(mutant)];
    record(ON_OUTPUT, whole, before.length === 0 ? ['bothAccept'] : overlooked(before, pad));
    const grows = (fn: MachineFunction, again: MachineFunction[]): boolean =>
      paddingOf(again[index] as MachineFunction) > paddingOf(fn);
    // What llc leaves unmended, or mends again in each run, would blur the comparison.
    if (before.length > 0 || grows(whole, outputAgain) || paddingOf(mutant) === paddingOf(whole)) continue;
    const llcMends = grows(mutant, mutantsAgain);
    if (after.length > 0) record(ON_MUTANT, mutant, llcMends ? ['bothReject'] : overlooked(after, pad));
    else record(ON_MUTANT, mutant, llcMends ? overpadded(mutant) : ['bothAccept']);
  }
}

function functionsOf(snapshot: Snapshot): MachineFunction[] {
  return snapshot.functions().map(({ model }) => model.fn);
}

function hazardsOf(fn: MachineFunction): Hazard[] {
  return finish(unresolvedHazards(fn, fn.subtarget));
}

/** Every remedy raises it, also one that only lowers a wait in an operand. */
function paddingOf(fn: MachineFunction): number {
  return fn.instructions.reduce(
    (sum, each) => sum + waitStatesOf(each) - each.field('waitvdst') - each.field('waitvsrc'),
    0,
  );
}

/** A warning where llc adds nothing must be borne out by llc itself, once the path is a straight line. */
function overlooked(hazards: readonly Hazard[], pad: (text: string) => Snapshot): Verdict {
  const verdicts = hazards.map((hazard): Verdict => {
    const text = `${hazard.row.name}: ${describeHazard(hazard)}`;
    const known = knownGap(hazard);
    if (known !== undefined) return ['deliberate', `${text}; llc ${known}`];
    const line = straightLine(hazard);
    const [padded] = functionsOf(pad(functionDocument('path', [], ['bb.0:', ...line])));
    const isPadded = (padded?.instructions.length ?? 0) > line.length;
    return isPadded && hazard.path !== undefined ? ['llcOverlooks', text] : ['different', text];
  });
  return verdicts.find(([result]) => result === 'different') ?? (verdicts[0] as Verdict);
}

function knownGap({ row, later, distance }: Hazard): string | undefined {
  if ('llc' in row && distance >= (row.llc?.window ?? Infinity)) return 'does not look that far';
  const asLlc = new Search(later.block.fn, later.block.fn.subtarget, { asLlc: true });
  return row.when?.(later, asLlc) === false ? 'does not look for it here' : undefined;
}

/** From the earlier instruction to the later. A branch becomes a nop, which takes as long. */
function straightLine({ earlier, later, path = [] }: Hazard): string[] {
  const line: Instruction[] = [];
  let at = earlier;
  for (const block of [...path.slice(1), undefined]) {
    for (; at !== undefined && (block !== undefined || at !== later); at = at.next) line.push(at);
    at = block?.first;
  }
  const code = [...line, later].filter((each) => !isHeader(each));
  return code.map((each) => (each.opcode.is.branch ? 'S_NOP 0' : printInstruction(each).replaceAll('internal ', '')));
}

/** llc may take a hazard's need from an MFMA that has no part in it, or from one on another path. */
function overpadded(fn: MachineFunction): Verdict {
  const asLlc = new Search(fn, fn.subtarget, { asLlc: true });
  const rows = catalogue(fn.subtarget).filter((row) => 'needOf' in row);
  for (const later of fn.instructions) {
    for (const row of rows.filter((each) => each.later(later.opcode))) {
      const hazard = asLlc.find(row, later);
      if (hazard) return ['deliberate', `${row.name}: llc adds ${shortfall(hazard)} for another instruction's need`];
    }
  }
  return ['different', 'llc mends it, and we report nothing'];
}
