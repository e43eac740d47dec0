// Whether one access can move to its partner: the later load goes up, the earlier store goes down.
import type { Access, AliasAnalysis } from '../../analysis/memory/alias';
import { mayLoad, mayStore } from '../../ir/effects';
import type { Instruction } from '../../ir/instruction';
import type { RegisterOperand } from '../../ir/operands';
import type { Register } from '../../ir/virtual-register';
import { indexAt } from '../../syntax/span';
import type { Blocker } from './blockers';
import { dataOperand, type Candidate } from './candidate';

/** What a section's instructions do to memory and registers, by position, so that no test walks over the others. */
export class Motion {
  private index: Index | undefined;
  private readonly accesses: (Access | null | undefined)[];
  private readonly planned = new Map<Candidate, Access>();

  constructor(
    private readonly instructions: readonly Instruction[],
    private readonly alias: AliasAnalysis,
  ) {
    this.accesses = new Array<Access | null | undefined>(instructions.length);
  }

  findObstacle(earlier: Candidate, later: Candidate): Blocker | undefined {
    const adjacent = later.position === earlier.position + 1;
    const between = adjacent ? undefined : (this.findAlias(earlier, later) ?? this.findDependence(earlier, later));
    return between ?? (earlier.shape.store ? undefined : findOwnDependence(earlier, later));
  }

  /** Makes a merge visible to the tests that follow. */
  commit(result: Candidate, earlier: Candidate, later: Candidate): void {
    const mover = earlier.shape.store ? earlier : later;
    this.accesses[result.position] = this.accessOf(result);
    this.accesses[mover.position] = null;
    // The COPYs and the REG_SEQUENCE of an earlier merge stay where they are.
    if (mover.merge === undefined) this.indexed().add(dataOperand(mover), result.position);
  }

  private findAlias(earlier: Candidate, later: Candidate): Blocker | undefined {
    const { store } = earlier.shape;
    const positions = store ? this.indexed().accesses : this.indexed().stores;
    let moving: Access | undefined;
    for (let index = indexAt(positions, earlier.position) + 1; index < positions.length; index++) {
      const position = positions[index] as number;
      if (position >= later.position) break;
      const other = this.accessAt(position);
      const cause = other && this.alias.mayAlias((moving ??= this.accessOf(store ? earlier : later)), other);
      if (!cause) continue;
      const culprit = this.instructions[position] as Instruction;
      if (earlier.members.includes(culprit) || later.members.includes(culprit)) continue;
      return { reason: 'may-alias', culprit, cause };
    }
    return undefined;
  }

  private findDependence(earlier: Candidate, later: Candidate): Blocker | undefined {
    const { writes, reads } = this.indexed();
    const find = (mentions: Mentions, { register }: RegisterOperand): RegisterOperand | undefined =>
      mentions.between(register, earlier.position, later.position);
    for (const operand of movingOperands(earlier.shape.store ? earlier : later)) {
      const culprit = operand.isDef ? (find(writes, operand) ?? find(reads, operand)) : find(writes, operand);
      if (culprit !== undefined) return { reason: 'register-dependence', culprit };
    }
    return undefined;
  }

  private accessAt(position: number): Access | null {
    const known = this.accesses[position];
    if (known !== undefined) return known;
    return (this.accesses[position] = this.alias.accessOf(this.instructions[position] as Instruction));
  }

  private accessOf(candidate: Candidate): Access {
    const { merge, opcode, memory, members } = candidate;
    let access = this.planned.get(candidate);
    if (access !== undefined) return access;
    if (merge === undefined) {
      access = this.alias.accessOf(members[0]);
    } else {
      const { ds, lower } = merge;
      const contiguous = ds === undefined || (!ds.st64 && ds.shift === 0 && ds.offset1 === ds.offset0 + 1);
      access = this.alias.rewritten(this.accessOf(lower), opcode, memory, contiguous);
    }
    this.planned.set(candidate, access);
    return access;
  }

  private indexed(): Index {
    return (this.index ??= new Index(this.instructions));
  }
}

/** The registers that go along with an access. A merged one's data is a new register, which nothing else mentions. */
function movingOperands(mover: Candidate): RegisterOperand[] {
  const data = mover.merge && dataOperand(mover);
  return mover.members[0].operands.filter(
    (operand): operand is RegisterOperand =>
      operand.kind === 'register' && operand !== data && (operand.isDef || operand.reads),
  );
}

/** The later load must not depend on the earlier one, nor overtake the COPYs that an earlier merge left behind it. */
function findOwnDependence(earlier: Candidate, later: Candidate): Blocker | undefined {
  for (const member of earlier.members) {
    const result = dataOperand(earlier, member);
    const depends = (operand: RegisterOperand): boolean =>
      sharesRegister(result.register, operand.register) && (!operand.isDef || earlier.merge !== undefined);
    if (movingOperands(later).some(depends)) return { reason: 'register-dependence', culprit: result };
  }
  return undefined;
}

export function sharesRegister(a: Register, b: Register): boolean {
  return a === b || (!a.virtual && !b.virtual && a.overlaps(b));
}

class Index {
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
class Mentions {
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
