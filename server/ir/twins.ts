// Finds the instructions for which whatever depends on nothing outside them comes out the same.
import { formOf } from '../syntax/body/forms';
import type { InstructionStatement } from '../syntax/body/nodes';
import type { MachineFunction } from './function';
import { isPhi, type Instruction } from './instruction';
import { SLICE, type Steps } from './steps';
import type { Template } from './template';
import type { VirtualRegister } from './virtual-register';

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

/** Sets `pattern` and `twin`. */
export function* findTwins(fn: MachineFunction): Steps {
  const finder = new TwinFinder(fn);
  let work = 0;
  for (const { template, members } of fn.families) {
    // What holds for a PHI, or in a bundle, depends on the neighbours.
    if (isPhi(template.opcode) || members[0].syntax?.brace !== undefined) continue;
    for (let index = 0; index < members.length; index++) {
      const instruction = members[index] as Instruction;
      if (instruction.bundle === undefined) finder.add(instruction, template);
      if (++work % (4 * SLICE) === 0) yield;
    }
  }
}

class TwinFinder {
  private readonly firsts = new Map<Pattern, Instruction>();
  /** For each register, how many mentions of any register there had been by its latest. */
  private readonly lastMentions: Uint32Array;
  private mentions = 0;

  constructor({ registers }: MachineFunction) {
    this.lastMentions = new Uint32Array(registers.size);
  }

  add(instruction: Instruction, template: Template): void {
    const wider = this.withRegisters(template, instruction);
    const pattern = (instruction.pattern = wider.narrowed(formOf(instruction.syntax as InstructionStatement)));
    if ((instruction.twin = this.firsts.get(pattern)) !== undefined) return;
    this.firsts.set(pattern, instruction);
    pattern.uses++;
    wider.uses++;
  }

  private withRegisters({ pattern: root, virtualIndices }: Template, instruction: Instruction): Pattern {
    const { lastMentions, mentions } = this;
    const count = virtualIndices.length;
    let pattern = root;
    for (let position = 0; position < count; position++) {
      const { register } = instruction.virtualOperand(virtualIndices[position] as number);
      const { id, className, type } = register as VirtualRegister;
      const repeated = (lastMentions[id] as number) - mentions;
      lastMentions[id] = mentions + position + 1;
      pattern = pattern.narrowed(repeated > 0 ? repeated : className);
      if (type !== undefined) pattern = pattern.narrowed(type);
    }
    this.mentions += count;
    return pattern;
  }
}
