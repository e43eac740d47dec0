// Def-use chains of physical registers, which no name links: found on demand, by the units that registers share.
import { effectiveRegister, isRegisterMask, maskSurelyClobbers } from '../ir/effects';
import type { Block, LiveIn, MachineFunction } from '../ir/function';
import type { Instruction } from '../ir/instruction';
import type { Operand, RegisterOperand } from '../ir/operands';
import { RegisterFlag } from '../syntax/body/nodes';
import type { PhysicalRegister } from '../target/model';
import { Dataflow, type Direction } from './dataflow';
import { repeatsMembers } from './register-parts';

interface ReachingDefinitions {
  /** In file order. A register mask that clobbers the register counts as its def. */
  readonly defs: readonly Operand[];
  /** The live-ins that bring the value into the function, or into a block before which nothing defines it. */
  readonly liveIns: readonly LiveIn[];
}

/** A set of one register's units, by their positions in its list. */
type Units = bigint;

/** What may have written any part of the value that a physical register operand reads. A def gives itself. */
export function reachingDefinitions(fn: MachineFunction, operand: RegisterOperand): ReachingDefinitions {
  if (operand.isDef) return { defs: [operand], liveIns: [] };
  const register = effectiveRegister(operand, fn.subtarget);
  if (register.virtual) return { defs: [], liveIns: [] };
  return definitionsBefore(register, operand.parent.block, operand.parent.previous);
}

/** The same for what a register holds just after `last`, or without one at the block's start. */
export function definitionsBefore(
  register: PhysicalRegister,
  block: Block,
  last: Instruction | undefined,
): ReachingDefinitions {
  const search = new Search(block.fn, register, 'backward');
  search.run(block, last);
  const liveInsOf = (from: Block, units: Units): LiveIn[] =>
    from.liveIns.filter((liveIn) => (search.unitsOf(liveIn.register) & units) !== 0n);
  const fromOutside = [...search.crossed].filter(([from]) => from.index === 0 || from.predecessors.length === 0);
  const liveIns = fromOutside.flatMap(([from, units]) => liveInsOf(from, units));
  if (search.found.size + liveIns.length > 0) return { defs: inFileOrder(search.found), liveIns };
  return { defs: [], liveIns: [...search.crossed].flatMap(([from, units]) => liveInsOf(from, units)) };
}

/** The uses that may read any part of what a def of a physical register writes, in file order. */
export function reachedUses(fn: MachineFunction, def: RegisterOperand): RegisterOperand[] {
  const register = effectiveRegister(def, fn.subtarget);
  return register.virtual ? [] : usesFrom(fn, register, def.parent.block, def.parent.next);
}

/** The uses that may read any part of a block's live-in, in file order. */
export function usesOfLiveIn(fn: MachineFunction, block: Block, liveIn: LiveIn): RegisterOperand[] {
  return usesFrom(fn, liveIn.register, block, block.first);
}

function usesFrom(
  fn: MachineFunction,
  register: PhysicalRegister,
  block: Block,
  start: Instruction | undefined,
): RegisterOperand[] {
  const search = new Search(fn, register, 'forward');
  search.run(block, start);
  return inFileOrder(search.found).filter((operand) => operand.kind === 'register');
}

/** Follows a register's units until each is written. Backward it finds the writes, forward the reads. */
class Search {
  readonly found = new Set<Operand>();
  /** The units that have got through to the far end of each block. */
  readonly crossed = new Map<Block, Units>();
  private readonly overlaps = new Map<PhysicalRegister, Units>();
  private readonly clobbers = new Map<string, Units>();

  constructor(
    private readonly fn: MachineFunction,
    private readonly register: PhysicalRegister,
    private readonly direction: Direction,
  ) {}

  run(startBlock: Block, start: Instruction | undefined): void {
    const forward = this.direction === 'forward';
    const dataflow = new Dataflow(this.fn, this.direction);
    const entered = new Map<Block, Units>();
    const cross = (block: Block, from: Instruction | undefined, units: Units): Units => {
      const left = this.scan(from, units);
      if (left !== 0n) this.crossed.set(block, (this.crossed.get(block) ?? 0n) | left);
      return left;
    };
    const join = (next: Block, units: Units): boolean => {
      const known = entered.get(next) ?? 0n;
      entered.set(next, known | units);
      return (units & ~known) !== 0n;
    };
    const left = cross(startBlock, start, this.unitsOf(this.register));
    for (const next of forward ? startBlock.successors : startBlock.predecessors) {
      if (join(next, left)) dataflow.enqueue(next);
    }
    dataflow.solve({
      transfer: (block) => cross(block, forward ? block.first : block.last, entered.get(block) ?? 0n),
      join,
    });
  }

  unitsOf(other: PhysicalRegister): Units {
    let units = this.overlaps.get(other);
    if (units === undefined) {
      // A register that the tables lack has no units, and overlaps only itself.
      units = other === this.register && other !== this.fn.target.noRegister ? 1n : 0n;
      for (const [position, unit] of this.register.units.entries()) {
        if (other.units.includes(unit)) units |= 1n << BigInt(position);
      }
      this.overlaps.set(other, units);
    }
    return units;
  }

  /** Gives the units that nothing writes up to the block's end. */
  private scan(start: Instruction | undefined, sought: Units): Units {
    const forward = this.direction === 'forward';
    let units = sought;
    for (let each = start; each !== undefined && units !== 0n; each = forward ? each.next : each.previous) {
      if (forward) this.collectReads(each, units);
      if (repeatsMembers(each)) continue;
      let written = 0n;
      for (const operand of each.operands) {
        const hit = this.writtenBy(operand);
        if (hit === 0n) continue;
        written |= hit;
        if (!forward && (hit & units) !== 0n) this.found.add(operand);
      }
      if (written !== 0n) units &= ~written;
    }
    return units;
  }

  private collectReads({ operands }: Instruction, units: Units): void {
    for (const operand of operands) {
      if (operand.kind !== 'register' || operand.has(RegisterFlag.Def | RegisterFlag.Undef)) continue;
      if ((this.namedBy(operand) & units) !== 0n) this.found.add(operand);
    }
  }

  private writtenBy(operand: Operand): Units {
    if (operand.kind === 'register') return operand.isDef ? this.namedBy(operand) : 0n;
    if (operand.kind !== 'symbolic' || !isRegisterMask(operand)) return 0n;
    let units = this.clobbers.get(operand.text);
    if (units === undefined) {
      units = this.unitsOf(this.register);
      for (const part of [this.register, ...this.register.subRegisters]) {
        if (!maskSurelyClobbers(operand, part, this.fn.target)) units &= ~this.unitsOf(part);
      }
      this.clobbers.set(operand.text, units);
    }
    return units;
  }

  private namedBy(operand: RegisterOperand): Units {
    const register = effectiveRegister(operand, this.fn.subtarget);
    return register.virtual ? 0n : this.unitsOf(register);
  }
}

function inFileOrder(operands: ReadonlySet<Operand>): Operand[] {
  return [...operands].sort((a, b) => a.parent.id - b.parent.id || a.index - b.index);
}
