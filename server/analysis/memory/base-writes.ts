// Two accesses that name the same base have the same base only if nothing writes it in between.
import { isRegisterMask, maskClobbers } from '../../ir/effects';
import type { Block } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { sameValue, type Operand, type RegisterOperand } from '../../ir/operands';
import type { PhysicalRegister, Target } from '../../target/model';
import { effectiveOperands, partsOf } from '../register-parts';
import { baseOperands } from './location';

export interface Redefinition {
  readonly base: Operand;
  /** The last that writes it before the later access. It may be the earlier access itself. */
  readonly writer: Instruction;
}

/** A block is read once, when it is first asked about, and must not change after that. */
export class BaseWrites {
  private readonly scanned = new Set<Block>();
  private readonly writers = new Map<Operand, Instruction>();

  constructor(private readonly target: Target) {}

  /** The last instruction of its block that writes a base operand before its access, if the register can change. */
  writerOf(base: Operand): Instruction | undefined {
    if (!canChange(base)) return undefined;
    if (!this.scanned.has(base.parent.block)) this.scan(base.parent.block);
    return this.writers.get(base);
  }

  /** A base operand that two accesses of one block both name, and that has another value at the later one. */
  between(a: Instruction, b: Instruction): Redefinition | undefined {
    if (a.block !== b.block) return undefined;
    const [earlier, later] = a.id < b.id ? [a, b] : [b, a];
    const earlierBases = baseOperands(earlier) ?? [];
    for (const base of baseOperands(later) ?? []) {
      const before = earlierBases.find((other) => sameValue(base, other));
      const writer = before && this.writerOf(base);
      if (before && writer && writer !== this.writerOf(before)) return { base, writer };
    }
    return undefined;
  }

  /** Whether the base operands that both name are known to have one value. */
  areUnchanged(a: Instruction, b: Instruction): boolean {
    return a.block === b.block ? this.between(a, b) === undefined : baseOperands(a)?.some(canChange) !== true;
  }

  private scan(block: Block): void {
    this.scanned.add(block);
    const instructions = block.instructions();
    const lastWrites = new Map<number, number>();
    const physicalBases = new Set<PhysicalRegister>();
    for (const [position, instruction] of instructions.entries()) {
      for (const base of baseOperands(instruction)?.filter(canChange) ?? []) {
        const writer = instructions[Math.max(-1, ...partsOf(base).map((part) => lastWrites.get(part) ?? -1))];
        if (writer !== undefined) this.writers.set(base, writer);
        if (!base.register.virtual && partsOf(base).length > 0) physicalBases.add(base.register);
      }
      for (const operand of effectiveOperands(instruction)) {
        for (const part of this.partsWritten(operand, physicalBases)) lastWrites.set(part, position);
      }
    }
  }

  /** Of what a call clobbers, only the bases of earlier accesses matter. */
  private partsWritten(operand: Operand, bases: ReadonlySet<PhysicalRegister>): readonly number[] {
    if (operand.kind === 'register') return operand.isDef ? partsOf(operand) : [];
    if (!isRegisterMask(operand)) return [];
    return [...bases].filter((base) => maskClobbers(operand, base, this.target)).flatMap(({ units }) => units);
  }
}

function canChange(base: Operand): base is RegisterOperand {
  return base.kind === 'register' && (!base.register.virtual || base.register.defs.count > 1);
}
