// Barriers cut a block into sections, and nothing merges across one.
import { isOrdered } from '../../analysis/memory/operands';
import { anyInBundle, hasSideEffects, mayLoad, mayStore } from '../../ir/effects';
import type { Instruction } from '../../ir/instruction';
import type { Operand } from '../../ir/operands';
import { operandName } from '../../ir/print';
import { MemoryFlag } from '../../syntax/body/nodes';
import type { Subtarget } from '../../target/model';
import type { BarrierCause } from './blockers';
import { createCandidate, findExclusion, placed, type Candidate } from './candidate';
import { shapeOf, type Shape } from './families';
import type { Promoted } from './promotion';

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
type Role = 'barrier' | 'bystander' | { readonly model: Candidate; readonly kind: string };

/** Twins have one role as long as the function is unchanged. */
export type Roles = Map<Instruction, Role>;

/** The instructions from a first one up to the next barrier. */
export class Section {
  /** By position. A bundle is its header. */
  readonly instructions: Instruction[] = [];
  /** The candidates of each family and address, in program order. */
  readonly groups: Candidate[][] = [];
  private readonly groupsByKey = new Map<string, Candidate[]>();

  /** `next` is the first that has not been read; in the end, the one after the barrier. */
  constructor(
    public next: Instruction | undefined,
    private readonly subtarget: Subtarget,
    private readonly promoted: Promoted,
    private readonly roles?: Roles,
  ) {}

  /** Reads up to `limit` instructions, and says whether that was all. Most sections are too short to pay for steps. */
  read(limit: number): boolean {
    const { instructions, groupsByKey, promoted, roles } = this;
    for (let left = limit; left > 0; left--) {
      const instruction = this.next;
      if (instruction === undefined) return true;
      this.next = instruction.next;
      if (instruction.bundle !== undefined) continue;
      const original = instruction.twin ?? instruction;
      let role = roles?.get(original);
      if (role === undefined) {
        role = roleOf(instruction, this.subtarget);
        if (original.hasTwins) roles?.set(original, role);
      }
      if (role === 'barrier') return true;
      const position = instructions.push(instruction) - 1;
      if (role === 'bystander') continue;
      const moved = promoted.get(instruction);
      const candidate = placed(role.model, instruction, position, moved?.offset);
      const key = moved?.base ?? groupKey(instruction, role.kind, candidate.shape);
      const group = groupsByKey.get(key);
      if (group === undefined) groupsByKey.set(key, (this.groups[this.groups.length] = [candidate]));
      else group.push(candidate);
    }
    return false;
  }
}

function roleOf(instruction: Instruction, subtarget: Subtarget): Role {
  if (barrierCause(instruction) !== undefined) return 'barrier';
  const shape = shapeOf(instruction.opcode);
  if (shape === undefined || instruction.isBundleHeader || findExclusion(instruction, shape, subtarget))
    return 'bystander';
  return { model: createCandidate(instruction, shape, subtarget), kind: kindOf(instruction, shape) };
}

/** The family and the address, less the virtual registers, in which twins differ. */
function kindOf({ operands }: Instruction, { family, address }: Shape): string {
  let kind = family;
  for (const index of address) {
    const operand = operands[index] as Operand;
    kind +=
      operand.kind === 'register' && operand.register.virtual
        ? ` %${operand.subReg?.name}`
        : ` ${operandName(operand)}`;
  }
  return kind;
}

function groupKey(instruction: Instruction, kind: string, { address }: Shape): string {
  let key = kind;
  for (const index of address) {
    const register = instruction.virtualRegisterAt(index);
    if (register !== undefined) key += ` ${register.id}`;
  }
  return key;
}

function isCall({ opcode }: Instruction): boolean {
  return opcode.is.call;
}
