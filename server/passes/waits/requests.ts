// What an instruction has to wait for: llc's generateWaitcntInstBefore.
import { Dominators } from '../../analysis/dominators';
import { counterFacts, isKeptHalf, mayBeInLds, registersOf, returnsToCaller } from '../../analysis/waits/events';
import { mayLoad, mayStore } from '../../ir/effects';
import type { Block, MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { isVector, type RegisterOperand } from '../../ir/operands';
import { MemoryFlag, RegisterFlag, type MemoryOperand } from '../../syntax/body/nodes';
import {
  counterOn,
  hasSplitCounters,
  maximumOf,
  tighten,
  type Counter,
  type Counts,
} from '../../target/amdgpu/counters';
import { specialRegister } from '../../target/amdgpu/registers';
import type { Subtarget } from '../../target/model';
import type { Brackets } from './brackets';
import { everything, unitsOf, writerClasses } from './marks';

const INVALIDATES_CACHE = /^BUFFER_(?:WBINVL1(?:_SC|_VOL)?|GL[01]_INV)$/;
const MESSAGE_ID_MASK = 15;
const GS_DONE = 3;
const READS_EXEC_LATE = ['export', 'position', 'parameter', 'gds'] as const;

export class Requests {
  private readonly subtarget: Subtarget;
  private readonly km: Counter;
  /** For each IR value that a scalar load has read, the first block that did. */
  private readonly scalarLoads = new Map<string, Block>();
  private postDominators: Dominators | undefined;

  constructor(private readonly fn: MachineFunction) {
    this.subtarget = fn.subtarget;
    this.km = counterOn(fn.subtarget, 'km');
  }

  before(instruction: Instruction, state: Brackets): Counts {
    const { subtarget } = this;
    const counts = this.special(instruction, state) ?? this.ordinary(instruction, state);
    const drains = !subtarget.has('back-off-barrier') && !subtarget.has('auto-waitcnt-before-barrier');
    if (instruction.opcode.canonical === 'S_BARRIER' && drains) tighten(counts, { ...everything(), store: 0 });
    if (hasVcczBug(subtarget) && readsVccz(instruction) && state.has('ds', 'scalar')) counts.ds = 0;
    state.simplify(counts);
    if (counts.x !== undefined && counterFacts(instruction.opcode).family === 'vector') {
      // Addresses are translated in order.
      state.apply('x', counts.x);
      delete counts.x;
    }
    return counts;
  }

  /** What the instruction has to be followed by. */
  after(instruction: Instruction, state: Brackets): Counts {
    const { opcode, memory, block } = instruction;
    for (const each of opcode.is.SMRD ? memory : []) {
      const key = valueKey(each);
      if (!(each.flags & MemoryFlag.Invariant) && !this.scalarLoads.has(key)) this.scalarLoads.set(key, block);
    }
    const isPrecise = this.subtarget.has('precise-memory') && (mayLoad(instruction) || mayStore(instruction));
    const counts = isPrecise ? everything() : {};
    if (isPrecise && mayStore(instruction) && !opcode.is.atomicReturn) counts.store = 0;
    if (counterFacts(opcode).alwaysGds) counts.ds = 0;
    return state.simplify(counts);
  }

  /** For the instructions whose operands llc does not go through. */
  private special(instruction: Instruction, state: Brackets): Counts | undefined {
    const { opcode } = instruction;
    const { canonical } = opcode;
    if (INVALIDATES_CACHE.test(canonical)) return { load: 0 };
    if (returnsToCaller(opcode)) {
      const onlyInvalidates = hasSplitCounters(this.subtarget) && !state.has('load', 'vector');
      return onlyInvalidates ? { ...everything(), load: undefined } : everything();
    }
    if (endsProgram(instruction)) return {};
    const isMessage = canonical === 'S_SENDMSG' || canonical === 'S_SENDMSGHALT';
    if (isMessage && this.subtarget.generation < 11 && (instruction.field('simm16') & MESSAGE_ID_MASK) === GS_DONE)
      return { load: 0 };
    if (opcode.is.call) {
      // The callee waits for its arguments.
      const counts: Counts = {};
      const target = instruction.register('src0');
      for (const operand of target === undefined ? [] : registersOf([target, instruction.operand('dst')]))
        this.needUnits(counts, state, this.km, operand);
      return counts;
    }
    if (canonical !== 'S_BARRIER_WAIT') return undefined;
    passBarrier(instruction, state);
    return {};
  }

  private ordinary(instruction: Instruction, state: Brackets): Counts {
    const { opcode, operands, memory } = instruction;
    const counts: Counts = {};
    if (READS_EXEC_LATE.some((kind) => state.has('exp', kind)) && this.writesExec(instruction)) counts.exp = 0;
    const gdsAge = counterFacts(opcode).alwaysGds ? state.of.ds.ageOf('gds') : undefined;
    if (gdsAge !== undefined) counts.ds = Math.min(gdsAge, maximumOf(this.subtarget, 'ds') - 1);
    for (const each of memory) {
      if (each.flags & MemoryFlag.Store && this.followsScalarLoad(each, instruction.block)) counts[this.km] = 0;
      // Without IR alias analysis, scopes tell no copy into LDS from another, so the latest one counts.
      if (!counterFacts(opcode).dma && mayBeInLds(each, this.fn)) state.need(counts, 'load', 'dma');
    }
    const accessesMemory = mayLoad(instruction) || mayStore(instruction);
    for (const operand of registersOf(operands)) {
      if (isKeptHalf(operand) || (accessesMemory && operand.isImplicit && isVector(operand))) continue;
      if (isVector(operand)) this.needVector(counts, state, operand);
      else this.needUnits(counts, state, this.km, operand);
      if (operand.isDef) this.needUnits(counts, state, 'x', operand);
    }
    return counts;
  }

  private needVector(counts: Counts, state: Brackets, operand: RegisterOperand): void {
    if (!this.isWrittenInOrder(operand, state)) {
      for (const counter of ['load', 'sample', 'bvh'] as const) this.needUnits(counts, state, counter, operand);
      for (const unit of unitsOf(operand, this.subtarget)) state.writers.delete(unit);
    }
    if (operand.isDef || state.has('exp', 'direct')) this.needUnits(counts, state, 'exp', operand);
    this.needUnits(counts, state, 'ds', operand);
  }

  private isWrittenInOrder(operand: RegisterOperand, { writers }: Brackets): boolean {
    const own = operand.isDef ? writerClasses(operand.parent.opcode, this.subtarget) : 0;
    if (own === 0 || !this.subtarget.has('vmem-write-vgpr-in-order')) return false;
    const allowed = (own & (own - 1)) === 0 ? own : 0;
    return unitsOf(operand, this.subtarget).every((unit) => ((writers.get(unit) ?? 0) & ~allowed) === 0);
  }

  private needUnits(counts: Counts, state: Brackets, counter: Counter, operand: RegisterOperand): void {
    if (state.of[counter].depth === 0) return;
    for (const unit of unitsOf(operand, this.subtarget)) state.need(counts, counter, unit);
  }

  private followsScalarLoad(store: MemoryOperand, block: Block): boolean {
    const loadedIn = this.scalarLoads.get(valueKey(store));
    if (loadedIn === undefined) return false;
    this.postDominators ??= new Dominators(this.fn, 'backward');
    if (this.postDominators.dominates(block, loadedIn)) this.scalarLoads.delete(valueKey(store));
    return true;
  }

  private writesExec({ operands }: Instruction): boolean {
    const exec = specialRegister(this.fn.target, 'exec');
    return registersOf(operands).some(({ isDef, physicalRegister }) => isDef && physicalRegister?.overlaps(exec));
  }
}

export function endsProgram({ opcode: { canonical } }: Instruction): boolean {
  return canonical === 'S_ENDPGM' || canonical === 'S_ENDPGM_SAVED';
}

/** On gfx6 and gfx7, a scalar load that finishes may corrupt the flag. */
export function hasVcczBug({ generation }: Subtarget): boolean {
  return generation <= 7;
}

export function readsVccz({ opcode: { canonical }, operands: [, condition] }: Instruction): boolean {
  const isBranch = canonical === 'S_CBRANCH_VCCZ' || canonical === 'S_CBRANCH_VCCNZ';
  return isBranch && condition?.kind === 'register' && !condition.has(RegisterFlag.Undef);
}

/** Waiting at a barrier also brings the answer of its own `S_BARRIER_SIGNAL_ISFIRST_IMM`. */
function passBarrier(wait: Instruction, state: Brackets): void {
  const { barrier, of } = state;
  if (barrier?.opcode.canonical !== 'S_BARRIER_SIGNAL_ISFIRST_IMM' || barrier.immediate(0) !== wait.immediate(0))
    return;
  if (of.km.kinds.delete('barrier') && of.km.kinds.size === 0) of.km.lower = of.km.upper;
  state.barrier = undefined;
}

/** Operands without an IR value all share one key. */
function valueKey({ pointer }: MemoryOperand): string {
  return pointer?.kind === 'irValue' || pointer?.kind === 'global' || pointer?.kind === 'irConstant'
    ? pointer.text
    : '';
}
