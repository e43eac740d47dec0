// A hazard lies between an earlier instruction and a later one. Each is a row, and is looked for from the later.
import type { Block } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import type { RegisterOperand } from '../../ir/operands';
import type { Register } from '../../ir/virtual-register';
import type { DependencyField } from '../../target/amdgpu/dependency-waits';
import type { Opcode } from '../../target/model';
import type { Search } from './search';

export type OpcodeTest = (opcode: Opcode) => boolean;

/** What counts towards the distance between two instructions. With `nothing`, a hazard lasts until it is ended. */
export type Unit = 'waitStates' | 'VALUs' | 'scalarWrites' | 'nothing';

/** It goes before the later instruction, unless it says otherwise. */
export type Remedy =
  | { readonly kind: 'nops' | 'vectorNops' | 'selfMove' | 'nullMove' | 'storeWait' | 'idle' }
  | { readonly kind: 'wait' | 'waitAround' | 'waitAfter'; readonly fields: readonly DependencyField[] }
  /** The later instruction's own operand becomes the distance. */
  | { readonly kind: 'operand'; readonly name: 'waitvdst' | 'waitvsrc' }
  | { readonly kind: 'moveShiftAmount' | 'entryPriority' | 'raisePriority' | 'exportSequence' };

interface Row {
  /** Several rows may share one. */
  readonly name: string;
  /** What goes wrong, as a clause. */
  readonly about: string;
  /** Whether the subtarget has it. */
  readonly on: boolean;
  readonly later: OpcodeTest;
  /** What else must hold of the later instruction. */
  readonly when?: (later: Instruction, search: Search) => boolean;
  /** Whether a remedy is there that the search cannot see. llc does not ask, and adds it again. */
  readonly isMended?: (later: Instruction, search: Search) => boolean;
  /** For a rare row of common opcodes: a function that has it spells one of these. */
  readonly words?: readonly string[];
  /** `S_NOP`s unless given. */
  readonly remedy?: Remedy;
}

export interface SearchedRow extends Row {
  readonly earlier: OpcodeTest;
  /** A quick test that every match passes. Where the opcodes are common, it spares most searches. */
  readonly mayMatch?: (earlier: Instruction) => boolean;
  /** One search is made for each operand of the later instruction that passes; or else one, for `register` if given. */
  readonly each?: (operand: RegisterOperand) => boolean;
  readonly register?: Register;
  /** By default, whether it writes the query's register, if there is one. */
  readonly matches?: (earlier: Instruction, query: Query, state: number) => boolean;
  /** Whether the earlier instruction reads the shared register. */
  readonly earlierReads?: boolean;
  /** The distance that is safe; with `needOf`, the most that this gives. */
  readonly need: number;
  readonly needOf?: (earlier: Instruction, query: Query) => number;
  /** Wait states unless given. With another unit, a query that has a register must rest on that alone. */
  readonly counts?: Unit;
  /** The state after passing an instruction, or `ENDED`. A search starts in state 0. */
  readonly step?: (passed: Instruction, state: number, query: Query) => number;
  readonly llc?: LlcHabits;
}

/** How llc searches for a row. The pass follows it, and the warning does not. */
interface LlcHabits {
  /** It follows every path, where it otherwise enters each block once. */
  readonly everyPath?: boolean;
  /** How far it looks, if not as far as the need. */
  readonly window?: number;
  /** It takes the need from an instruction that it has merely looked at, not from the one found last. */
  readonly needFrom?: 'last' | 'largest';
}

/** A row that the search cannot express. */
export interface InspectedRow extends Row {
  readonly inspect: (later: Instruction, search: Search) => Hit | undefined;
}

export type HazardRow = SearchedRow | InspectedRow;

export const ENDED = -1;

export interface Query {
  readonly search: Search;
  readonly later: Instruction;
  readonly operand: RegisterOperand | undefined;
  readonly register: Register | undefined;
}

export interface Hit {
  readonly earlier: Instruction | undefined;
  readonly register: Register | undefined;
  /** Of the later instruction. */
  readonly operand?: RegisterOperand | undefined;
  /** The blocks from the earlier instruction's to the later one's, if the search has gone through several. */
  readonly path?: readonly Block[] | undefined;
  readonly distance: number;
  readonly need: number;
}

/** Its distance is less than its need. */
export interface Hazard extends Hit {
  readonly row: HazardRow;
  readonly later: Instruction;
}

/** For a row with no earlier instruction, whose remedy is simply absent. */
export const REMEDY_ABSENT: Hit = { earlier: undefined, register: undefined, distance: 0, need: 1 };

const NOPS: Remedy = { kind: 'nops' };

export function remedyOf({ row }: Hazard): Remedy {
  return row.remedy ?? NOPS;
}

export function shortfall({ need, distance }: Hit): number {
  return need - distance;
}

export function endedBy(ends: (passed: Instruction) => boolean): NonNullable<SearchedRow['step']> {
  return (passed, state) => (ends(passed) ? ENDED : state);
}
