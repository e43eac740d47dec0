// Register pressure: how many SGPRs, VGPRs and AGPRs hold a value that is still needed, counted dword by dword.
import { isRegisterMask, maskSurelyClobbers } from '../ir/effects';
import type { Block, MachineFunction } from '../ir/function';
import type { Instruction } from '../ir/instruction';
import { isDef, type Operand, type RegisterOperand } from '../ir/operands';
import { SLICE, type Steps } from '../ir/steps';
import type { Register } from '../ir/virtual-register';
import { RegisterFlag } from '../syntax/body/nodes';
import { BackwardFlow, FLOW_WIDTH } from './backward-flow';
import { Dwords, PRESSURE_FILES, type PressureFile } from './dwords';
import { HeldFlow } from './held-flow';
import { effectiveOperands } from './register-parts';

type Pressure = Readonly<Record<PressureFile, number>>;

export interface Peak {
  readonly dwords: number;
  /** The first instruction at which it is reached; absent if the file is not used. */
  readonly instruction: Instruction | undefined;
}

export interface FunctionPressure {
  /**
   * The larger of what is live just before the instruction, with its early-clobber results, and just after it, with
   * its unused ones. A block's PHIs take effect together, so each has what is live after the last.
   */
  at(instruction: Instruction): Pressure;
  readonly peaks: Readonly<Record<PressureFile, Peak>>;
  liveAtPeak(file: PressureFile): Steps<LiveSet>;
}

interface LiveSet {
  /** One entry for each live dword: its virtual register, or the 32-bit physical one that it is. */
  readonly registers: readonly Register[];
  /** Whether the instruction's results are among them. */
  readonly isAfter: boolean;
}

/** Sees the counts of each file, side by side, just after an instruction and then just before it. */
type Visitor = (instruction: Instruction, counts: Int32Array, isAfter: boolean) => void;

/** What one block does with the halves of one dword, as bits: 1 for the low half, 2 for the high one. */
interface BlockUse {
  readonly dword: number;
  readonly block: Block;
  /** Read before the block writes them. */
  exposed: number;
  written: number;
  /** Of those, the ones that are left with a value, which an `undef` def of another part takes away. */
  given: number;
  /** Read by a PHI of a successor. */
  passedOn: number;
  /** The results of the flow: needed at the block's end, and for a dword that may be empty, not so at its start. */
  liveOut: number;
  heldIn: number;
}

/** The live halves of a round's dwords at the end of a block. */
type LiveAtEnd = (block: Block) => number;

const FILE_COUNT = PRESSURE_FILES.length;
const DWORDS_PER_ROUND = FLOW_WIDTH / 2;
const BOTH_HALVES = 3;
const LOW_HALVES = 0x55555555;

/**
 * Liveness comes from the reads and writes alone, since `killed` and `dead` may be stale and `liveins:` incomplete.
 * Registers whose file is not known yet count nowhere, and neither do special ones such as `$vcc` and `$exec`.
 */
export function computePressure(fn: MachineFunction): Steps<FunctionPressure> {
  return new PressureAnalysis(fn).run();
}

class PressureAnalysis {
  private readonly dwords: Dwords;
  private readonly usesByDword: (BlockUse[] | undefined)[] = [];
  private readonly usesByBlock: BlockUse[][];
  /** These two hold a count for each file, side by side. */
  private readonly liveOutCounts: Int32Array;
  private readonly pressures: Int32Array;

  constructor(private readonly fn: MachineFunction) {
    this.dwords = new Dwords(fn);
    this.usesByBlock = fn.blocks.map(() => []);
    this.liveOutCounts = new Int32Array(fn.blocks.length * FILE_COUNT);
    this.pressures = new Int32Array(fn.instructions.length * FILE_COUNT);
  }

  *run(): Steps<FunctionPressure> {
    const { instructions, blocks } = this.fn;
    for (const instruction of instructions) {
      // A mask must know every physical register, those on later lines too.
      this.dwords.addPhysical(instruction);
      if (instruction.id % SLICE === 0) yield;
    }
    if (blocks.some((block) => block.successors.length > 0)) {
      for (const instruction of instructions) {
        this.collectUses(instruction);
        if (instruction.id % SLICE === 0) yield;
      }
      yield* this.findLiveOuts();
    }
    const live = new Map<number, number>();
    const record: Visitor = (instruction, counts) => this.record(instruction, counts);
    for (const block of blocks) yield* this.walkBack(block, live, record);
    const at = ({ id }: Instruction): Pressure => byFile((file) => this.pressures[id * FILE_COUNT + file] ?? 0);
    const peaks = byFile((file) => this.peakOf(file));
    return { at, peaks, liveAtPeak: (file) => this.liveAt(peaks[file], PRESSURE_FILES.indexOf(file)) };
  }

  /** Only counts are kept, so the flow and the peak's block are gone through again. */
  private *liveAt({ dwords, instruction: peak }: Peak, file: number): Steps<LiveSet> {
    let found: LiveSet = { registers: [], isAfter: false };
    if (peak === undefined) return found;
    const live = new Map<number, number>();
    const passing = new Set<number>();
    yield* this.solveFlow((round, liveAtEnd) => {
      for (const [position, [use]] of round.entries()) {
        if (use !== undefined && halvesAt(liveAtEnd(peak.block), position) !== 0) passing.add(use.dword);
      }
    });
    yield* this.walkBack(peak.block, live, (instruction, counts, isAfter) => {
      if (instruction !== peak || counts[file] !== dwords || found.registers.length > 0) return;
      const held = [...new Set([...passing, ...live.keys()])].filter((dword) => live.get(dword) !== 0);
      const own = held.filter((dword) => this.dwords.fileOf(dword) === file);
      found = { registers: own.map((dword) => this.dwords.ownerOf(dword)), isAfter };
    });
    return found;
  }

  private collectUses(instruction: Instruction): void {
    const { block, isPhi } = instruction;
    const operands = effectiveOperands(instruction);
    for (const operand of operands) {
      if (!isRead(operand)) continue;
      const source = isPhi ? operands[operand.index + 1] : undefined;
      if (!isPhi) {
        this.dwords.forEach(operand, (dword, halves) => {
          const use = this.useOf(dword, block);
          use.exposed |= halves & ~use.written;
        });
      } else if (source?.kind === 'block' && source.block !== undefined) {
        const from = source.block;
        this.dwords.forEach(operand, (dword, halves) => (this.useOf(dword, from).passedOn |= halves));
      }
    }
    for (const operand of operands) {
      this.forEachEnded(operand, (dword, halves) => {
        const use = this.useOf(dword, block);
        use.written |= halves;
        use.given &= ~halves;
      });
    }
    for (const operand of operands) {
      if (isDef(operand) && this.dwords.isBuiltInParts(operand.register))
        this.dwords.forEach(operand, (dword, halves) => (this.useOf(dword, block).given |= halves));
    }
  }

  private useOf(dword: number, block: Block): BlockUse {
    const uses = (this.usesByDword[dword] ??= []);
    const last = uses.at(-1);
    if (last?.block === block) return last;
    const use = { dword, block, exposed: 0, written: 0, given: 0, passedOn: 0, liveOut: 0, heldIn: 0 };
    uses.push(use);
    this.usesByBlock[block.index]?.push(use);
    return use;
  }

  /** A block learns which of the dwords that it mentions are live at its end; of the others, only how many. */
  private findLiveOuts(): Steps {
    return this.solveFlow((round, liveAtEnd, reached) => {
      const fileMasks = new Int32Array(FILE_COUNT);
      for (const [position, uses] of round.entries()) {
        (fileMasks[this.dwords.fileOf((uses[0] as BlockUse).dword)] as number) |= 1 << (position * 2);
        for (const use of uses) use.liveOut = halvesAt(liveAtEnd(use.block), position);
      }
      for (const block of reached) this.countLiveOuts(block, liveAtEnd(block), fileMasks);
    });
  }

  /** Follows the dwords that cross blocks, a round of them at a time. Each has two bits, at its position in the round. */
  private *solveFlow(read: (round: BlockUse[][], liveAtEnd: LiveAtEnd, reached: readonly Block[]) => void): Steps {
    const flow = new BackwardFlow(this.fn);
    const held = new HeldFlow(this.fn, flow);
    const crossing = this.usesByDword.filter((uses): uses is BlockUse[] => uses?.some(isNeededFromElsewhere) === true);
    for (let first = 0; first < crossing.length; first += DWORDS_PER_ROUND) {
      const round = crossing.slice(first, first + DWORDS_PER_ROUND);
      for (const [position, uses] of round.entries()) {
        const shift = position * 2;
        for (const { block, written } of uses) flow.supply(block, written << shift);
        for (const { block, exposed, passedOn } of uses) {
          flow.needAtStart(block, exposed << shift);
          flow.needAtEnd(block, passedOn << shift);
        }
      }
      const reached = flow.solve();
      const mayBeEmpty = this.findHeld(round, held);
      read(round, (block) => (flow.neededAtEnd(block) & ~mayBeEmpty) | held.heldAtEnd(block), reached);
      flow.reset();
      held.reset();
      yield;
    }
  }

  /** A part that no path has written yet takes no register. Gives the bits of the dwords of which that can be true. */
  private findHeld(round: readonly BlockUse[][], held: HeldFlow): number {
    let mayBeEmpty = 0;
    for (const [position, uses] of round.entries()) {
      if (!this.dwords.isBuiltInParts(this.dwords.ownerOf((uses[0] as BlockUse).dword))) continue;
      mayBeEmpty |= BOTH_HALVES << (position * 2);
      for (const { block, given } of uses) held.give(block, given << (position * 2));
    }
    if (mayBeEmpty === 0) return 0;
    held.solve();
    for (const [position, uses] of round.entries()) {
      for (const use of uses) use.heldIn = halvesAt(held.heldAtStart(use.block), position);
    }
    return mayBeEmpty;
  }

  /** The halves of each dword that an instruction reads with its tuple, though they hold no value there. */
  private *findEmptyReads(block: Block): Steps<Map<Instruction, Map<number, number>>> {
    const emptyReads = new Map<Instruction, Map<number, number>>();
    if (!this.dwords.hasBuiltInParts) return emptyReads;
    const held = new Map(this.usesByBlock[block.index]?.map(({ dword, heldIn }) => [dword, heldIn]));
    for (let instruction = block.first; instruction !== undefined; instruction = instruction.next) {
      const operands = effectiveOperands(instruction).filter(
        (operand) => operand.kind === 'register' && this.dwords.isBuiltInParts(operand.register),
      );
      const empty = new Map<number, number>();
      for (const operand of operands.filter(isRead)) {
        this.dwords.forEach(operand, (dword, halves) => {
          const missing = halves & ~(held.get(dword) ?? 0);
          if (missing !== 0) empty.set(dword, (empty.get(dword) ?? 0) | missing);
        });
      }
      if (empty.size > 0) emptyReads.set(instruction, empty);
      for (const operand of operands)
        this.forEachEnded(operand, (dword, halves) => held.set(dword, (held.get(dword) ?? 0) & ~halves));
      for (const operand of operands.filter(isDef))
        this.dwords.forEach(operand, (dword, halves) => held.set(dword, (held.get(dword) ?? 0) | halves));
      if (instruction.id % SLICE === 0) yield;
    }
    return emptyReads;
  }

  private countLiveOuts(block: Block, halves: number, fileMasks: Int32Array): void {
    const live = (halves | (halves >>> 1)) & LOW_HALVES;
    for (let file = 0; file < FILE_COUNT; file++) {
      (this.liveOutCounts[block.index * FILE_COUNT + file] as number) += countBits(live & (fileMasks[file] as number));
    }
  }

  /** `live` is scratch space: the live halves of each dword that the block mentions. */
  private *walkBack(block: Block, live: Map<number, number>, visit: Visitor): Steps {
    const counts = this.liveOutCounts.slice(block.index * FILE_COUNT, (block.index + 1) * FILE_COUNT);
    live.clear();
    for (const { dword, liveOut } of this.usesByBlock[block.index] ?? []) live.set(dword, liveOut);
    const change = (dword: number, added: number, removed: number): void => {
      const before = live.get(dword) ?? 0;
      const after = (before | added) & ~removed;
      if (after === before) return;
      live.set(dword, after);
      (counts[this.dwords.fileOf(dword)] as number) += Number(after !== 0) - Number(before !== 0);
    };
    const add = (dword: number, halves: number): void => change(dword, halves, 0);
    const remove = (dword: number, halves: number): void => change(dword, 0, halves);
    const emptyReads = yield* this.findEmptyReads(block);
    const addReads = (instruction: Instruction, operands: readonly Operand[]): void => {
      const empty = emptyReads.get(instruction);
      const addHeld = empty
        ? (dword: number, halves: number): void => add(dword, halves & ~(empty.get(dword) ?? 0))
        : add;
      for (const operand of operands) if (isRead(operand)) this.dwords.forEach(operand, addHeld);
    };

    for (let instruction = block.last; instruction !== undefined; instruction = instruction.previous) {
      if (instruction.isPhi) {
        visit(instruction, counts, true);
        continue;
      }
      const operands = effectiveOperands(instruction);
      for (const operand of operands) if (isDef(operand)) this.dwords.forEach(operand, add);
      visit(instruction, counts, true);
      for (const operand of operands) this.forEachEnded(operand, remove);
      const earlyClobbers = operands.filter(isEarlyClobber);
      for (const operand of earlyClobbers) this.dwords.forEach(operand, add);
      addReads(instruction, operands);
      visit(instruction, counts, false);
      if (earlyClobbers.length > 0) {
        for (const operand of earlyClobbers) this.dwords.forEach(operand, remove);
        // A tied source is the same register.
        addReads(instruction, operands);
      }
      if (instruction.id % SLICE === 0) yield;
    }
  }

  /** The halves whose earlier value does not survive the operand. An `undef` def of a part ends the other parts too. */
  private forEachEnded(operand: Operand, visit: (dword: number, halves: number) => void): void {
    if (operand.kind === 'register') {
      if (operand.isDef)
        this.dwords.forEach(operand.has(RegisterFlag.Undef) ? { register: operand.register } : operand, visit);
    } else if (isRegisterMask(operand)) {
      for (const [register, dword] of this.dwords.physical) {
        if (maskSurelyClobbers(operand, register, this.fn.target)) visit(dword, BOTH_HALVES);
      }
    }
  }

  private record({ id }: Instruction, counts: Int32Array): void {
    for (let file = 0; file < FILE_COUNT; file++) {
      const index = id * FILE_COUNT + file;
      this.pressures[index] = Math.max(this.pressures[index] as number, counts[file] as number);
    }
  }

  private peakOf(file: number): Peak {
    let peak: Peak = { dwords: 0, instruction: undefined };
    for (const instruction of this.fn.instructions) {
      const dwords = this.pressures[instruction.id * FILE_COUNT + file] as number;
      if (dwords > peak.dwords) peak = { dwords, instruction };
    }
    return peak;
  }
}

/** Counted by lane, a def of a part reads nothing; and an `internal` use reads what its bundle has just written. */
function isRead(operand: Operand): operand is RegisterOperand {
  return operand.kind === 'register' && !operand.has(RegisterFlag.Def | RegisterFlag.Undef);
}

/** llc sets the flag itself where the opcode asks for it. */
function isEarlyClobber(operand: Operand): operand is RegisterOperand {
  return isDef(operand) && (operand.has(RegisterFlag.EarlyClobber) || operand.slot?.earlyClobber === true);
}

function halvesAt(word: number, position: number): number {
  return (word >>> (position * 2)) & BOTH_HALVES;
}

function isNeededFromElsewhere({ exposed, passedOn }: BlockUse): boolean {
  return (exposed | passedOn) !== 0;
}

function byFile<Value>(valueOf: (file: number) => Value): Record<PressureFile, Value> {
  return { sgpr: valueOf(0), vgpr: valueOf(1), agpr: valueOf(2) };
}

function countBits(word: number): number {
  let count = 0;
  for (let rest = word; rest !== 0; rest &= rest - 1) count++;
  return count;
}
