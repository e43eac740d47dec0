// What a nop, or another instruction that mends a hazard, is there for.
import { hazardsCoveredBy, isPadding } from '../../analysis/hazards/covered';
import { shortfall, type Hazard } from '../../analysis/hazards/model';
import { describeDistance, describeSharing } from '../../analysis/hazards/wording';
import type { Instruction } from '../../ir/instruction';
import type { Steps } from '../../ir/steps';
import type { LineOf } from '../../passes/blocker';
import { prose } from './markdown';
import type { Scene } from './scene';

const MOST_SHOWN = 4;

export function* hazardSection({ lineOf }: Scene, instruction: Instruction): Steps<string[]> {
  const sentences = yield* explainRemedy(instruction, lineOf);
  return sentences.map((sentence) => `${prose(sentence.charAt(0).toUpperCase() + sentence.slice(1))}.`);
}

/** Sentences in lower case. Padding that covers nothing is not called needless: other passes insert some too. */
export function* explainRemedy(instruction: Instruction, lineOf: LineOf): Steps<string[]> {
  const { fn } = instruction.block;
  // Before allocation, tests use `S_NOP` to keep a value alive.
  if (fn.target.architecture !== 'amdgpu' || fn.registers.some(({ defs }) => defs.count > 0)) return [];
  if (fn.context.guessed) return isPadding(instruction) ? ['name the processor to see which hazard it covers'] : [];
  const hazards = worstOfEachName(yield* hazardsCoveredBy(instruction));
  if (hazards.length === 0) {
    const known = `covers no hazard that \`post-RA-hazard-rec\` knows on ${fn.subtarget.label}`;
    return isPadding(instruction) && !fn.isSnippet ? [`${known}, though it may have another purpose`] : [];
  }
  const where = (other: Instruction): string => ` on line ${lineOf(other)}`;
  const sentences = hazards.slice(0, MOST_SHOWN).map((hazard) => {
    const { row, later, earlier } = hazard;
    const site = later === instruction ? 'by its own operand' : `for \`${later.opcode.name}\`${where(later)}`;
    const covers = `covers the hazard \`${row.name}\` ${site}: ${row.about}`;
    if (earlier === undefined) return covers;
    const cause =
      describeSharing(hazard, where) ?? `the earlier instruction is \`${earlier.opcode.name}\`${where(earlier)}`;
    const distance = describeDistance(hazard);
    return `${covers}. Here ${cause}${distance === undefined ? '' : `; without this, ${distance}`}`;
  });
  return hazards.length > MOST_SHOWN ? [...sentences, `covers ${hazards.length - MOST_SHOWN} more`] : sentences;
}

/** One nop often serves a run of instructions. The largest shortfall comes first. */
function worstOfEachName(hazards: readonly Hazard[]): Hazard[] {
  const worst = new Map<string, Hazard>();
  for (const hazard of hazards.toSorted((a, b) => shortfall(b) - shortfall(a))) {
    if (!worst.has(hazard.row.name)) worst.set(hazard.row.name, hazard);
  }
  return [...worst.values()];
}
