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
import { createCandidate, findExclusion, placed, type Candidate } from './candidate';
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

/** What an instruction is to its section: its end, a bystander, or a candidate that has yet to be given its place. */
type Role = 'barrier' | 'bystander' | Candidate;

/** By the id of an instruction that has no twin. Twins have one role as long as the function is unchanged. */
export type Roles = (Role | undefined)[];

/** Reads from `first` up to the next barrier. */
export function* readSection(
  first: Instruction,
  subtarget: Subtarget,
  promoted: Promoted,
  roles?: Roles,
): Steps<Section> {
  const instructions: Instruction[] = [];
  const candidates: Candidate[] = [];
  let instruction: Instruction | undefined = first;
  for (; instruction !== undefined; instruction = instruction.next) {
    if (instruction.bundle !== undefined) continue;
    const role: Role =
      roles === undefined
        ? roleOf(instruction, subtarget)
        : (roles[(instruction.twin ?? instruction).id] ??= roleOf(instruction, subtarget));
    if (role === 'barrier') break;
    const position = instructions.push(instruction) - 1;
    if (position % SLICE === SLICE - 1) yield;
    if (role !== 'bystander') candidates.push(placed(role, instruction, position, promoted.get(instruction)?.offset));
  }
  return { instructions, groups: candidates.length < 2 ? [] : grouped(candidates, promoted), next: instruction?.next };
}

function roleOf(instruction: Instruction, subtarget: Subtarget): Role {
  if (barrierCause(instruction) !== undefined) return 'barrier';
  const shape = shapeOf(instruction.opcode);
  if (shape === undefined || instruction.isBundleHeader) return 'bystander';
  return findExclusion(instruction, shape, subtarget) ? 'bystander' : createCandidate(instruction, shape, subtarget);
}

function grouped(candidates: readonly Candidate[], promoted: Promoted): Candidate[][] {
  const groups: Candidate[][] = [];
  const byKey = new Map<string, Candidate[]>();
  for (let index = 0; index < candidates.length; index++) {
    const candidate = candidates[index] as Candidate;
    const instruction = candidate.members[0];
    const key = promoted.get(instruction)?.base ?? groupKey(instruction, candidate.shape);
    const group = byKey.get(key);
    if (group !== undefined) group.push(candidate);
    else byKey.set(key, (groups[groups.length] = [candidate]));
  }
  return groups.filter((group) => group.length > 1);
}

function groupKey(instruction: Instruction, { family, address }: Shape): string {
  let key = family;
  for (let position = 0; position < address.length; position++)
    key += ` ${operandName(instruction.operand(address[position] as number) as Operand)}`;
  return key;
}

function isCall({ opcode }: Instruction): boolean {
  return opcode.is.call;
}
