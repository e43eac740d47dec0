// The one search: backwards from the later instruction, over blocks, until the distance is safe.
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import type { Operand } from '../../ir/operands';
import type { Defined } from '../../ir/per-function';
import type { Register } from '../../ir/virtual-register';
import { isNoCode } from '../../target/amdgpu/opcode-classes';
import type { Subtarget } from '../../target/model';
import { Memory } from './memory';
import {
  ENDED,
  shortfall,
  type Hazard,
  type HazardRow,
  type Hit,
  type Query,
  type SearchedRow,
  type Unit,
} from './model';
import { blocksOf, Paths, type Entry } from './paths';
import { isAddedLater, isHeader, registerOf, waitStatesOf, writes, writesScalar } from './terms';

/**
 * Searches that compare whole instructions cannot share their answers, and a path without VALUs never ends them. So
 * that they take linear time in all, each enters only so many blocks, the nearest first.
 */
const MOST_BLOCKS_ENTERED = 256;

export interface SearchOptions {
  /** Whether to search as llc's pass does, with what that overlooks. Otherwise every path counts. */
  readonly asLlc?: boolean;
  /** Instructions to take as deleted, and operands to take as waiting for nothing. */
  readonly absent?: ReadonlySet<Instruction | Operand | undefined>;
}

export class Search {
  readonly asLlc: boolean;
  /** What the pass has put before the instruction that it stood at, and so has not seen go by. */
  readonly unseen = new Set<Instruction>();
  private readonly absent: SearchOptions['absent'];
  private readonly memories = new Map<SearchedRow, Map<Register | undefined, Memory>>();
  private readonly facts = new Map<object, unknown>();

  constructor(
    readonly fn: MachineFunction,
    readonly subtarget: Subtarget,
    options: SearchOptions = {},
  ) {
    this.asLlc = options.asLlc ?? false;
    this.absent = options.absent;
  }

  /** The row's hazard with the largest shortfall. */
  find(row: HazardRow, later: Instruction): Hazard | undefined {
    if (row.when?.(later, this) === false) return undefined;
    const hit = 'inspect' in row ? row.inspect(later, this) : this.worstHit(row, later);
    if (hit === undefined || shortfall(hit) <= 0) return undefined;
    if (!this.asLlc && row.isMended?.(later, this) === true) return undefined;
    return { ...hit, row, later };
  }

  isAbsent(part: Instruction | Operand | undefined): boolean {
    return this.absent?.has(part) === true;
  }

  /** The next instruction in the block. Unless as llc, past those that later passes add and those that are no code. */
  neighbour(instruction: Instruction | undefined, side: 'previous' | 'next'): Instruction | undefined {
    let other = instruction?.[side];
    while (other !== undefined && this.looksPast(other)) other = other[side];
    return other;
  }

  looksPast(instruction: Instruction): boolean {
    const { opcode } = instruction;
    return !this.asLlc && (isNoCode(opcode) || isAddedLater(opcode) || this.isAbsent(instruction));
  }

  /** A fact of the function that no remedy changes, worked out once. */
  fact<Value extends Defined>(compute: (search: Search) => Value): Value {
    if (!this.facts.has(compute)) this.facts.set(compute, compute(this));
    return this.facts.get(compute) as Value;
  }

  private worstHit(row: SearchedRow, later: Instruction): Hit | undefined {
    const { each } = row;
    if (each === undefined) return this.run(row, { search: this, later, operand: undefined, register: row.register });
    let worst: Hit | undefined;
    for (const operand of later.operands) {
      if (operand.kind !== 'register' || !each(operand)) continue;
      const hit = this.run(row, { search: this, later, operand, register: registerOf(operand) });
      if (hit !== undefined && (worst === undefined || shortfall(hit) > shortfall(worst))) worst = { ...hit, operand };
    }
    return worst;
  }

  /** One search. The hit may be far enough away. */
  run(row: SearchedRow, query: Query): Hit | undefined {
    const { later, register } = query;
    const { earlier, matches = writesShared, step, counts = 'waitStates' } = row;
    const habits = this.asLlc ? (row.llc ?? {}) : undefined;
    const entersOnce = habits !== undefined && habits.everyPath !== true;
    const walk = habits === undefined ? 'breadthFirst' : entersOnce ? 'firstVisit' : 'depthFirst';
    const room = habits === undefined && counts === 'VALUs' && register === undefined ? MOST_BLOCKS_ENTERED : Infinity;
    const window = habits?.window ?? row.need;
    // Within a block, the searches from instructions that count do not get far past one another.
    let memory = countOf(later, counts) === 0 ? this.memoryOf(row, query) : undefined;
    let best: Hit | undefined;
    let bestEntry: Entry | undefined;
    /** The instruction from which llc takes the need. */
    let decider: Instruction | undefined;
    let paths: Paths | undefined;
    let entry: Entry | undefined = { block: later.block, distance: 0, state: 0, from: undefined };
    let state = 0;

    for (; entry !== undefined; entry = paths?.next()) {
      let { distance } = entry;
      // Where llc enters each block once, it also keeps one state for all paths.
      if (!entersOnce) state = entry.state;
      let known = memory?.from(entry);
      let isFresh = false;
      let at = entry.from === undefined ? later.previous : entry.block.last;
      for (; at !== undefined && known === undefined; at = at.previous) {
        if (isHeader(at) || this.isAbsent(at)) continue;
        // What cannot be read might be the remedy.
        if (at.isBroken) break;
        if (earlier(at.opcode)) {
          isFresh = matches(at, query, state);
          if (habits !== undefined) decider = nextDecider(row, query, decider, at, isFresh);
          if (isFresh) known = { earlier: at, register, distance, need: needOf(row, at, query) };
          if (isFresh) break;
        }
        if (!at.isInlineAsm) {
          const next = step === undefined ? state : step(at, state, query);
          if (next === ENDED) break;
          state = next;
          distance += countOf(at, counts);
          if (distance >= window) break;
        }
        known = memory?.above(at, distance, state);
      }

      if (known === undefined && at === undefined) {
        if (paths === undefined && counts !== 'waitStates') memory ??= this.memoryOf(row, query);
        (paths ??= new Paths(walk, room)).enterPredecessors(entry, distance, state);
      } else if (known && (best === undefined || this.isWorse(known, best))) {
        best = isFresh && entry.from !== undefined ? { ...known, path: blocksOf(entry) } : known;
        bestEntry = entry;
        if (counts === 'nothing') break;
      }
    }
    if (best === undefined) return void memory?.recordMiss(later, paths);
    memory?.recordHit(later, bestEntry as Entry, best);
    return decider === undefined ? best : { ...best, need: needOf(row, decider, query) };
  }

  private isWorse(hit: Hit, other: Hit): boolean {
    return this.asLlc ? hit.distance < other.distance : shortfall(hit) > shortfall(other);
  }

  /** Nothing where the answer rests on the order in which llc enters blocks, or on what it inserts meanwhile. */
  private memoryOf(row: SearchedRow, { register }: Query): Memory | undefined {
    // Such a search may rest on all the later instruction's operands.
    if (register === undefined && row.counts !== 'nothing') return undefined;
    if (this.asLlc && row.counts !== 'nothing' && row.llc?.everyPath !== true) return undefined;
    const byKey = this.memories.get(row) ?? new Map<Register | undefined, Memory>();
    const memory = byKey.get(register) ?? new Memory(!this.asLlc);
    this.memories.set(row, byKey.set(register, memory));
    return memory;
  }
}

function countOf(instruction: Instruction, unit: Unit): number {
  const { is } = instruction.opcode;
  switch (unit) {
    case 'waitStates':
      return waitStatesOf(instruction);
    case 'VALUs':
      return is.VALU ? 1 : 0;
    case 'scalarWrites':
      return (is.SALU || is.VALU) && writesScalar(instruction) ? 1 : 0;
    case 'nothing':
      return 0;
  }
}

function writesShared(earlier: Instruction, { register }: Query): boolean {
  return register === undefined || writes(earlier, register);
}

function needOf(row: SearchedRow, earlier: Instruction, query: Query): number {
  return row.needOf?.(earlier, query) ?? row.need;
}

function nextDecider(
  row: SearchedRow,
  query: Query,
  decider: Instruction | undefined,
  candidate: Instruction,
  found: boolean,
): Instruction | undefined {
  const needFrom = row.llc?.needFrom;
  if (needFrom !== 'largest') return found || needFrom === 'last' ? candidate : decider;
  return decider && needOf(row, decider, query) >= needOf(row, candidate, query) ? decider : candidate;
}
