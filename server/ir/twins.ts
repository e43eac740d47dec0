// Finds the instructions for which whatever depends on nothing outside them comes out the same.
import { formOf } from '../syntax/body/forms';
import type { InstructionStatement } from '../syntax/body/nodes';
import type { Instruction } from './instruction';
import type { MentionTable } from './mentions';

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

/** Sets `pattern`, `twin` and `hasTwins`. It takes a function's instructions in order. */
export class TwinFinder {
  readonly originals: Instruction[] = [];
  private readonly firsts = new Map<Pattern, Instruction>();

  constructor(private readonly mentions: MentionTable) {}

  add(instruction: Instruction): void {
    const pattern = (instruction.pattern = this.patternOf(instruction));
    const twin = (instruction.twin = pattern && this.firsts.get(pattern));
    if (twin !== undefined) {
      twin.hasTwins = true;
      return;
    }
    this.originals.push(instruction);
    if (pattern === undefined) return;
    this.firsts.set(pattern, instruction);
    pattern.uses++;
    (pattern.wider as Pattern).uses++;
  }

  private patternOf(instruction: Instruction): Pattern | undefined {
    const { template } = instruction.family;
    if (template.pattern === undefined || instruction.bundle !== undefined) return undefined;
    const { mentions } = this;
    const first = instruction.firstMention;
    let wider = template.pattern;
    for (let mention = first, end = first + template.mentions.length; mention < end; mention++) {
      const { className, type } = mentions.registerAt(mention);
      const repeated = mention === first ? -1 : mentions.before(mention) - first;
      wider = wider.narrowed(repeated >= 0 ? repeated : className);
      if (type !== undefined) wider = wider.narrowed(type);
    }
    return wider.narrowed(formOf(instruction.syntax as InstructionStatement));
  }
}
