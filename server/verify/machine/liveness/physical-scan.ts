// Follows physical registers through each block as llc's verifier does: by name, with parts but never with wholes.
import { afterBundle, effectiveRegister, isRegisterMask, maskSurelyClobbers } from '../../../ir/effects';
import type { Block } from '../../../ir/function';
import type { Instruction } from '../../../ir/instruction';
import type { Operand, RegisterOperand } from '../../../ir/operands';
import { SLICE, SharedSteps, type Steps } from '../../../ir/steps';
import { RegisterFlag } from '../../../syntax/body/nodes';
import type { PhysicalRegister, Subtarget } from '../../../target/model';
import type { RuleContext } from '../../rule';
import { isSuspect, oncePerRun } from '../facts';
import { SINCE } from '../since';

/** A read of a register that is not live. It is no fault if the register is reserved. */
export interface DeadRead {
  readonly operand: RegisterOperand;
  readonly register: PhysicalRegister;
  /** The `killed` use, `dead` def or mask that ended its life in this block. */
  readonly ender: Operand | undefined;
  /** An earlier member of the same bundle that defines it. */
  readonly bundledDef: RegisterOperand | undefined;
}

export interface PhysicalLiveness {
  /** Only the first of a run of reads of one register. */
  readonly deadReads: readonly DeadRead[];
  /** For each block, the live-ins of its successors that it does not provide, with what ended each. */
  readonly unprovided: ReadonlyMap<Block, ReadonlyMap<PhysicalRegister, Operand | undefined>>;
}

const scans = oncePerRun(() => new Map<Subtarget['waveSize'], SharedSteps<PhysicalLiveness>>());

export function physicalLiveness(context: RuleContext): Steps<PhysicalLiveness> {
  const { subtarget } = context;
  const scan = scans(context).get(subtarget.waveSize) ?? new SharedSteps(() => new Scan(context, subtarget).run());
  scans(context).set(subtarget.waveSize, scan);
  return scan.get();
}

class Scan implements PhysicalLiveness {
  readonly deadReads: DeadRead[] = [];
  readonly unprovided = new Map<Block, Map<PhysicalRegister, Operand | undefined>>();
  /** Each register that the block has seen: `true` while it is live, else the operand that ended it. */
  private readonly states = new Map<PhysicalRegister, true | Operand>();
  /** Set once a line may have defined a register that could not be read. */
  private blind = false;
  private readonly alwaysReserved: readonly (PhysicalRegister | undefined)[];

  constructor(
    private readonly context: RuleContext,
    private readonly subtarget: Subtarget,
  ) {
    const { target } = context;
    this.alwaysReserved = target.architecture === 'amdgpu' ? [target.register('exec'), target.register('mode')] : [];
  }

  *run(): Steps<PhysicalLiveness> {
    let work = 0;
    for (const block of this.context.fn.blocks) {
      this.enter(block);
      for (let first = block.first; first !== undefined && !this.blind;) {
        const end = afterBundle(first);
        if (end !== first.next || isSuspect(this.context, first) || first.operands.some(this.bearsOnLiveness))
          this.step(first, end);
        first = end;
        if (++work % SLICE === 0) yield;
      }
      if (!this.blind) this.leave(block);
      if (++work % SLICE === 0) yield;
    }
    return this;
  }

  /** Before allocation, most instructions name no physical register but to read one that is always reserved. */
  private readonly bearsOnLiveness = (operand: Operand): boolean => {
    if (operand.kind !== 'register') return operand.kind === 'symbolic';
    const { register } = operand;
    return !register.virtual && (operand.flags !== RegisterFlag.Implicit || !this.alwaysReserved.includes(register));
  };

  private enter({ liveIns, liveInLists, label }: Block): void {
    this.states.clear();
    this.blind =
      label?.problem !== undefined ||
      liveInLists.some(({ statement }) => statement.problem !== undefined) ||
      liveIns.some(({ register }) => !register.known);
    for (const { register } of liveIns) this.set(register, true);
  }

  private leave(block: Block): void {
    for (const successor of block.successors) {
      for (const { register } of successor.liveIns) {
        const state = this.states.get(register);
        if (state === true || register.hasAliases) continue;
        this.unprovided.set(block, (this.unprovided.get(block) ?? new Map()).set(register, state));
      }
    }
  }

  /** A bundle, from `first` up to `end`, is one step: all its reads, then all that it ends, then all that it defines. */
  private step(first: Instruction, end: Instruction | undefined): void {
    for (let each = first; each !== end; each = each.next as Instruction) {
      if (isSuspect(this.context, each)) this.assumeDefined(each);
      else this.checkReads(each);
    }
    for (let each = first; each !== end; each = each.next as Instruction) {
      if (!isSuspect(this.context, each)) this.applyEnds(each);
    }
    for (let each = first; each !== end; each = each.next as Instruction) {
      for (const operand of each.operands) {
        if (operand.kind !== 'register' || operand.register.virtual) continue;
        if (operand.isDef && !operand.has(RegisterFlag.Dead)) this.set(this.registerOf(operand), true);
      }
    }
  }

  private assumeDefined({ operands, opcode, syntax }: Instruction): void {
    this.blind ||= syntax?.problem !== undefined && (syntax.defCount > 0 || !opcode.known || operands.length === 0);
    for (const register of opcode.implicitDefs) this.set(register, true);
    for (const operand of operands) {
      if (operand.kind !== 'register' || operand.register.virtual) continue;
      this.blind ||= operand.isDef && !operand.register.known;
      this.set(operand.register, true);
    }
  }

  private checkReads(instruction: Instruction): void {
    if (instruction.opcode.is.debug) return;
    for (const operand of instruction.operands) {
      if (operand.kind !== 'register' || operand.register.virtual || !operand.reads) continue;
      const register = this.registerOf(operand);
      const state = this.states.get(register);
      if (state === true || register === this.context.target.noRegister) continue;
      if (register.subRegisters.some((part) => this.states.get(part) === true) || this.isCovered(operand, register))
        continue;
      this.deadReads.push({ operand, register, ender: state, bundledDef: bundledDefOf(instruction, register) });
      this.set(register, true);
    }
  }

  /** Another implicit operand that contains the register answers for it. */
  private isCovered({ parent }: RegisterOperand, register: PhysicalRegister): boolean {
    return parent.operands.some((other) => {
      if (other.kind !== 'register' || other.register.virtual || !other.isImplicit) return false;
      const whole = this.registerOf(other);
      return whole !== register && register.units.every((unit) => whole.units.includes(unit));
    });
  }

  private applyEnds({ operands, opcode }: Instruction): void {
    if (opcode.is.debug) return;
    for (const operand of operands) {
      if (operand.kind === 'symbolic' && isRegisterMask(operand)) this.clobber(operand);
      if (operand.kind !== 'register' || operand.register.virtual) continue;
      const ends = operand.has(RegisterFlag.Dead) || (operand.has(RegisterFlag.Killed) && operand.reads);
      if (ends) this.set(this.registerOf(operand), operand);
    }
  }

  private clobber(mask: Operand): void {
    for (const [register, state] of this.states) {
      if (state === true && maskSurelyClobbers(mask, register, this.context.target)) this.states.set(register, mask);
    }
  }

  private set(register: PhysicalRegister, state: true | Operand): void {
    this.states.set(register, state);
    for (const part of register.subRegisters) this.states.set(part, state);
  }

  private registerOf(operand: RegisterOperand): PhysicalRegister {
    const narrows = this.context.target.release >= SINCE.wave32NarrowsVcc;
    return (narrows ? effectiveRegister(operand, this.subtarget) : operand.register) as PhysicalRegister;
  }
}

function bundledDefOf(reader: Instruction, register: PhysicalRegister): RegisterOperand | undefined {
  if (reader.bundle === undefined) return undefined;
  for (
    let member = reader.previous;
    member !== undefined && member !== reader.bundle.previous;
    member = member.previous
  ) {
    for (const operand of member.operands) {
      if (operand.kind === 'register' && operand.isDef && operand.physicalRegister?.overlaps(register) === true)
        return operand;
    }
  }
  return undefined;
}
