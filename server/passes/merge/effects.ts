// What a section's instructions do to memory and registers, by position, so that no test walks over the others.
import { mayLoad, mayStore } from '../../ir/effects';
import type { Instruction } from '../../ir/instruction';
import { sharesRegister, type RegisterOperand } from '../../ir/operands';
import type { Register } from '../../ir/virtual-register';
import { indexAt } from '../../syntax/span';

export class Effects {
  readonly accesses: number[] = [];
  readonly stores: number[] = [];
  readonly writes = new Mentions();
  readonly reads = new Mentions();

  constructor(instructions: readonly Instruction[]) {
    instructions.forEach((header, position) => {
      if (mayStore(header)) this.stores.push(position);
      if (mayStore(header) || mayLoad(header)) this.accesses.push(position);
      let member: Instruction | undefined = header;
      do {
        for (const operand of member.operands) if (operand.kind === 'register') this.add(operand, position);
        member = member.next;
      } while (member?.bundle === header);
    });
  }

  add(operand: RegisterOperand, position: number): void {
    if (operand.isDef) this.writes.add(operand, position);
    else if (operand.reads) this.reads.add(operand, position);
  }
}

/** Operands by register, in the order of their positions. Sub-register indices do not count, as in llc. */
export class Mentions {
  private readonly lists = new Map<Register, { positions: number[]; operands: RegisterOperand[] }>();
  private readonly physical: Register[] = [];

  add(operand: RegisterOperand, position: number): void {
    const { register } = operand;
    const list = this.lists.get(register);
    if (list === undefined) {
      this.lists.set(register, { positions: [position], operands: [operand] });
      if (!register.virtual) this.physical.push(register);
    } else if (position >= (list.positions.at(-1) as number)) {
      list.positions.push(position);
      list.operands.push(operand);
    } else {
      const index = indexAt(list.positions, position) + 1;
      list.positions.splice(index, 0, position);
      list.operands.splice(index, 0, operand);
    }
  }

  /** A mention of the register, or of one that overlaps it, strictly between two positions. */
  between(register: Register, from: number, to: number): RegisterOperand | undefined {
    for (const other of register.virtual ? [register] : this.physical) {
      const list = sharesRegister(register, other) ? this.lists.get(other) : undefined;
      if (list === undefined) continue;
      const index = indexAt(list.positions, from) + 1;
      if ((list.positions[index] ?? to) < to) return list.operands[index];
    }
    return undefined;
  }
}
