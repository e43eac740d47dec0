// Barriers cut a block into sections, and nothing merges across one.
import { isOrdered } from '../../analysis/memory/operands';
import { anyInBundle, hasSideEffects, mayLoad, mayStore } from '../../ir/effects';
import type { Instruction } from '../../ir/instruction';
import type { Operand } from '../../ir/operands';
import { operandName } from '../../ir/print';
import { SLICE, type Steps } from '../../ir/steps';
import { MemoryFlag } from '../../syntax/body/nodes';
import type { Subtarget } from '../../target/model';
import type { BarrierCause } from './blockers';
import { createCandidate, findExclusion, type Candidate } from './candidate';
import { shapeOf, type Shape } from './families';
import type { Promoted } from './promotion';

export interface Section {
  /** By position. A bundle is its header. */
  readonly instructions: readonly Instruction[];
  /** The candidates of each family and address, in program order. */
  readonly groups: readonly (readonly Candidate[])[];
  /** The instruction after the barrier that ends it. */
  readonly next: Instruction | undefined;
}

export function barrierCause(instruction: Instruction): BarrierCause | undefined {
  const { is, known } = instruction.opcode;
  const isPlain = known && !is.targetIndependent && !is.call && !is.sideEffects && !instruction.isBundleHeader;
  if (isPlain && !is.mayLoad && !is.mayStore) return undefined;
  if (anyInBundle(instruction, isCall)) return 'call';
  if (hasSideEffects(instruction) || !instruction.opcode.known) return 'side-effects';
  if (!mayLoad(instruction) && !mayStore(instruction)) return undefined;
  if (instruction.memory.length === 0) return 'no-memory-operand';
  const ordered = instruction.memory.find(isOrdered);
  return ordered && (ordered.flags & MemoryFlag.Volatile ? 'volatile' : 'atomic');
}

/** The first instruction of the section that holds `instruction`. */
export function sectionStart(instruction: Instruction): Instruction {
  let first = instruction;
  for (let previous = first.previous; previous !== undefined; previous = previous.previous) {
    if (previous.bundle !== undefined) continue;
    if (barrierCause(previous) !== undefined) break;
    first = previous;
  }
  return first;
}

/** Reads from `first` up to the next barrier. */
export function* readSection(first: Instruction, subtarget: Subtarget, promoted: Promoted): Steps<Section> {
  const instructions: Instruction[] = [];
  let groups: Map<string, Candidate[]> | undefined;
  let instruction: Instruction | undefined = first;
  for (; instruction !== undefined; instruction = instruction.next) {
    if (instruction.bundle !== undefined) continue;
    if (barrierCause(instruction) !== undefined) break;
    const position = instructions.push(instruction) - 1;
    if (position % SLICE === SLICE - 1) yield;
    const shape = instruction.isBundleHeader ? undefined : shapeOf(instruction.opcode);
    if (shape === undefined || findExclusion(instruction, shape, subtarget) !== undefined) continue;
    const moved = promoted.get(instruction);
    const key = moved === undefined ? groupKey(instruction, shape) : moved.base;
    const written = createCandidate(instruction, shape, position, subtarget);
    const candidate = moved === undefined ? written : { ...written, offset: moved.offset >>> 0 };
    const group = (groups ??= new Map<string, Candidate[]>()).get(key);
    if (group === undefined) groups.set(key, [candidate]);
    else group.push(candidate);
  }
  const shared = groups === undefined ? [] : [...groups.values()].filter((group) => group.length > 1);
  return { instructions, groups: shared, next: instruction?.next };
}

function groupKey({ operands }: Instruction, { family, address }: Shape): string {
  let key = family;
  for (const index of address) key += ` ${operandName(operands[index] as Operand)}`;
  return key;
}

function isCall({ opcode }: Instruction): boolean {
  return opcode.is.call;
}
