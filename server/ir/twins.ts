// Finds the instructions for which whatever depends on nothing outside them comes out the same.
import type { Instruction } from './instruction';
import { SLICE, type Steps } from './steps';

/**
 * An instruction's pattern stands for all lines of its form, in any function of the file, whose virtual registers have
 * the same classes and types and repeat in the same way. `wider` stands for the same with any immediates.
 */
export class Pattern {
  /** How many instructions have been found to have it, twins aside. */
  uses = 0;
  // Most are narrowed in only one way, which needs no map.
  private firstFact: unknown = null;
  private first: Pattern | undefined = undefined;
  private others: Map<unknown, Pattern> | undefined = undefined;

  constructor(readonly wider: Pattern | undefined) {}

  narrowed(fact: unknown): Pattern {
    if (fact === this.firstFact) return this.first as Pattern;
    if (this.first === undefined) {
      this.firstFact = fact;
      return (this.first = new Pattern(this));
    }
    let pattern = (this.others ??= new Map()).get(fact);
    if (pattern === undefined) this.others.set(fact, (pattern = new Pattern(this)));
    return pattern;
  }
}

/** Sets `twin` and `hasTwins`, and gives the instructions that have no twin. */
export function* findTwins(instructions: readonly Instruction[]): Steps<Instruction[]> {
  const originals: Instruction[] = [];
  const firsts = new Map<Pattern, Instruction>();
  for (const instruction of instructions) {
    const { id, pattern } = instruction;
    if (id % SLICE === SLICE - 1) yield;
    const twin = pattern && firsts.get(pattern);
    if (twin !== undefined) {
      instruction.twin = twin;
      twin.hasTwins = true;
      continue;
    }
    originals.push(instruction);
    if (pattern === undefined) continue;
    firsts.set(pattern, instruction);
    pattern.uses++;
    (pattern.wider as Pattern).uses++;
  }
  return originals;
}
