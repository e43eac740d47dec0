// The one search: backwards from the later instruction, over blocks, until the distance is safe.
import type { Block, MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import type { Operand } from '../../ir/operands';
import type { Defined } from '../../ir/per-function';
import type { Register } from '../../ir/virtual-register';
import type { Subtarget } from '../../target/model';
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
import { isHeader, registerOf, waitStatesOf, writes, writesScalar } from './terms';

export interface SearchOptions {
  /** Whether to search as llc's pass does, with what that overlooks. Otherwise every path counts. */
  readonly asLlc?: boolean;
  /** Instructions to take as deleted, and operands to take as waiting for nothing. */
  readonly absent?: ReadonlySet<Instruction | Operand | undefined>;
}

/** A path, as it enters a block from below. */
interface Entry {
  readonly block: Block;
  readonly distance: number;
  readonly state: number;
  readonly from: Entry | undefined;
}

/**
 * What earlier searches for one row and register have shown. A row that counts nothing has no limit to its reach, and
 * this keeps its searches linear in all. `null` is for no hazard, which an inserted remedy cannot change.
 */
interface Memory {
  lastStart: Instruction | undefined;
  lastAnswer: Hit | null;
  /** By `keyOf` an entry. */
  readonly blocks: Map<number, Hit | null>;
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
    return { ...hit, row, later };
  }

  /** One search. The hit may be far enough away. */
  run(row: SearchedRow, query: Query): Hit | undefined {
    const memory = row.counts === 'nothing' ? this.memoryOf(row, query.register) : undefined;
    const hit = this.walk(row, query, memory);
    if (memory !== undefined) {
      // The pass is about to mend what was found.
      memory.lastStart = hit !== undefined && this.asLlc ? undefined : query.later;
      memory.lastAnswer = hit ?? null;
    }
    return hit;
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
    const { is, canonical } = instruction.opcode;
    if (this.asLlc) return false;
    if (is.meta || isHeader(instruction) || this.isAbsent(instruction)) return true;
    return canonical === 'S_DELAY_ALU' || canonical === 'S_SET_VGPR_MSB';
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

  private walk(row: SearchedRow, query: Query, memory: Memory | undefined): Hit | undefined {
    const { later, register } = query;
    const { earlier, matches = writesShared, step, counts = 'waitStates' } = row;
    const habits = this.asLlc ? (row.llc ?? {}) : undefined;
    const entersOnce = habits !== undefined && habits.everyPath !== true;
    const window = habits?.window ?? row.need;
    const needOf = (instruction: Instruction): number => row.needOf?.(instruction, query) ?? row.need;
    let best: Hit | undefined;
    /** The instruction from which llc takes the need. */
    let decider: Instruction | undefined;
    let paths: Paths | undefined;
    let entry: Entry | undefined = { block: later.block, distance: 0, state: 0, from: undefined };
    let state = 0;

    for (; entry !== undefined; entry = paths?.next()) {
      let { distance } = entry;
      // Where llc enters each block once, it also keeps one state for all paths.
      if (!entersOnce) state = entry.state;
      let known = entry.from === undefined ? undefined : memory?.blocks.get(keyOf(entry));
      let at = entry.from === undefined ? later.previous : entry.block.last;
      for (; at !== undefined && known === undefined; at = at.previous) {
        if (isHeader(at) || this.isAbsent(at)) continue;
        // What cannot be read might be the remedy.
        if (at.isBroken) break;
        if (earlier(at.opcode)) {
          const found = matches(at, query, state);
          if (habits !== undefined) decider = nextDecider(habits.needFrom, decider, at, found, needOf);
          if (found) {
            known = { earlier: at, register, distance, need: needOf(at) };
            break;
          }
        }
        if (!at.isInlineAsm) {
          const next = step === undefined ? state : step(at, state, query);
          if (next === ENDED) break;
          state = next;
          distance += countOf(at, counts);
          if (distance >= window) break;
        }
        if (at === memory?.lastStart && state === 0) known = memory.lastAnswer;
      }

      if (known === undefined) {
        if (at !== undefined) continue;
        (paths ??= new Paths(entersOnce)).enterPredecessors(entry, distance, state);
      } else if (known !== null) {
        if (memory !== undefined) return this.remember(memory, entry, known);
        const better = habits
          ? known.distance < (best?.distance ?? Infinity)
          : !best || shortfall(known) > shortfall(best);
        if (better) best = entry.from === undefined ? known : { ...known, path: blocksOf(entry) };
      }
    }
    if (memory !== undefined) for (const key of paths?.keys() ?? []) memory.blocks.set(key, null);
    return best === undefined || decider === undefined ? best : { ...best, need: needOf(decider) };
  }

  private remember(memory: Memory, last: Entry, hit: Hit): Hit {
    if (!this.asLlc) for (let entry = last; entry.from; entry = entry.from) memory.blocks.set(keyOf(entry), hit);
    return hit;
  }

  private memoryOf(row: SearchedRow, register: Register | undefined): Memory {
    let byRegister = this.memories.get(row);
    if (byRegister === undefined) this.memories.set(row, (byRegister = new Map<Register | undefined, Memory>()));
    let memory = byRegister.get(register);
    if (memory === undefined)
      byRegister.set(register, (memory = { lastStart: undefined, lastAnswer: null, blocks: new Map() }));
    return memory;
  }
}

/** The blocks still to enter: depth first, and predecessors in file order. */
class Paths {
  private readonly waiting: Entry[] = [];
  private readonly distances = new Map<number, number>();

  constructor(private readonly entersOnce: boolean) {}

  enterPredecessors(from: Entry, distance: number, state: number): void {
    const { predecessors } = from.block;
    for (let index = predecessors.length - 1; index >= 0; index--)
      this.waiting.push({ block: predecessors[index] as Block, distance, state: this.entersOnce ? 0 : state, from });
  }

  next(): Entry | undefined {
    for (let entry = this.waiting.pop(); entry !== undefined; entry = this.waiting.pop()) {
      const before = this.distances.get(keyOf(entry));
      if (before !== undefined && (this.entersOnce || before <= entry.distance)) continue;
      this.distances.set(keyOf(entry), entry.distance);
      return entry;
    }
    return undefined;
  }

  keys(): Iterable<number> {
    return this.distances.keys();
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

function blocksOf(top: Entry): Block[] {
  const blocks: Block[] = [];
  for (let entry: Entry | undefined = top; entry !== undefined; entry = entry.from) blocks.push(entry.block);
  return blocks;
}

function keyOf({ block, state }: Entry): number {
  return state * block.fn.blocks.length + block.index;
}

function writesShared(earlier: Instruction, { register }: Query): boolean {
  return register === undefined || writes(earlier, register);
}

function nextDecider(
  needFrom: 'last' | 'largest' | undefined,
  decider: Instruction | undefined,
  candidate: Instruction,
  found: boolean,
  needOf: (instruction: Instruction) => number,
): Instruction | undefined {
  if (needFrom === 'largest') return decider && needOf(decider) >= needOf(candidate) ? decider : candidate;
  return found || needFrom === 'last' ? candidate : decider;
}
