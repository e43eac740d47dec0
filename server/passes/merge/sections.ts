// Barriers cut a block into sections, and nothing merges across one.
import { isOrdered } from '../../analysis/memory/operands';
import { anyInBundle, hasSideEffects, mayLoad, mayStore } from '../../ir/effects';
import type { Instruction } from '../../ir/instruction';
import type { Operand } from '../../ir/operands';
import { operandName } from '../../ir/print';
import { MemoryFlag } from '../../syntax/body/nodes';
import type { Subtarget } from '../../target/model';
import type { BarrierCause } from './blockers';
import { createCandidate, findExclusion, type Candidate } from './candidate';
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
  ) {}

  /** Reads up to `limit` instructions, and says whether that was all. Most sections are too short to pay for steps. */
  read(limit: number): boolean {
    const { instructions, groupsByKey, promoted, subtarget } = this;
    for (let left = limit; left > 0; left--) {
      const instruction = this.next;
      if (instruction === undefined) return true;
      this.next = instruction.next;
      if (instruction.bundle !== undefined) continue;
      if (barrierCause(instruction) !== undefined) return true;
      const position = instructions.push(instruction) - 1;
      const shape = shapeOf(instruction.opcode);
      if (shape === undefined || instruction.isBundleHeader || findExclusion(instruction, shape, subtarget)) continue;
      const moved = promoted.get(instruction);
      const candidate = createCandidate(instruction, shape, subtarget, position, moved?.offset);
      const key = moved?.base ?? groupKey(instruction, shape);
      const group = groupsByKey.get(key);
      if (group === undefined) groupsByKey.set(key, (this.groups[this.groups.length] = [candidate]));
      else group.push(candidate);
    }
    return false;
  }
}

/** The family and the address. */
function groupKey({ operands }: Instruction, { family, address }: Shape): string {
  let key = family;
  for (const index of address) key += ` ${operandName(operands[index] as Operand)}`;
  return key;
}

function isCall({ opcode }: Instruction): boolean {
  return opcode.is.call;
}
