// Barriers cut a block into sections, and nothing merges across one.
import { isOrdered } from '../../analysis/memory/operands';
import { anyInBundle, hasSideEffects, mayLoad, mayStore } from '../../ir/effects';
import type { Instruction } from '../../ir/instruction';
import { sameValue, type Operand } from '../../ir/operands';
import { operandName } from '../../ir/print';
import { MemoryFlag } from '../../syntax/body/nodes';
import type { Subtarget } from '../../target/model';
import type { Blocker } from '../blocker';
import { blocked, type BarrierCause } from './blockers';
import { createCandidate, findExclusion, type Candidate } from './candidate';
import { shapeOf, type Shape } from './families';
import type { Promoted } from './promotion';

function barrierCause(instruction: Instruction): BarrierCause | undefined {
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

/** The candidates of one section that have one family and address. */
export interface Group {
  readonly section: Section;
  /** In program order as they are read. Once planned, what is left of them, in the order in which partners are tried. */
  candidates: readonly Candidate[];
}

/** The instructions from a first one up to the next barrier. */
export class Section {
  /** By position. A bundle is its header. */
  readonly instructions: Instruction[] = [];
  readonly groups = new Map<string, Group>();
  /** The accesses that are in no group, each with the reason. */
  readonly excluded: (readonly [Instruction, Blocker])[] = [];
  /** What ends it, unless the block does. */
  barrier: Blocker | undefined;

  /** `next` is the first that has not been read; in the end, the one after the barrier. */
  constructor(
    public next: Instruction | undefined,
    private readonly subtarget: Subtarget,
    private readonly promoted: Promoted,
  ) {}

  /** Reads up to `limit` instructions, and says whether that was all. Most sections are too short to pay for steps. */
  read(limit: number): boolean {
    for (let left = limit; left > 0; left--) {
      const instruction = this.next;
      if (instruction === undefined) return true;
      this.next = instruction.next;
      const cause = instruction.bundle === undefined ? barrierCause(instruction) : undefined;
      if (instruction.bundle === undefined && cause === undefined) this.instructions.push(instruction);
      const shape = shapeOf(instruction.opcode);
      if (shape !== undefined) this.add(instruction, shape, cause);
      if (cause === undefined) continue;
      this.barrier = blocked('barrier', instruction, cause);
      return true;
    }
    return false;
  }

  private add(access: Instruction, shape: Shape, ordering: BarrierCause | undefined): void {
    const { subtarget, groups } = this;
    const exclusion = ordering ? blocked('ordered-access', access, ordering) : findExclusion(access, shape, subtarget);
    if (exclusion !== undefined) return void this.excluded.push([access, exclusion]);
    const moved = this.promoted.get(access);
    const candidate = createCandidate(access, shape, subtarget, this.instructions.length - 1, moved?.offset);
    const key = moved?.base ?? groupKey(access, shape);
    const group = groups.get(key);
    if (group === undefined) groups.set(key, { section: this, candidates: [candidate] });
    else (group.candidates as Candidate[]).push(candidate);
  }
}

/** The family and the address. */
function groupKey({ operands }: Instruction, { family, address }: Shape): string {
  let key = family;
  for (const index of address) key += ` ${operandName(operands[index] as Operand)}`;
  return key;
}

/** What differs in the keys of two accesses. */
export function findKeyDifference(a: Instruction, b: Instruction): Blocker | undefined {
  const [shape, otherShape] = [shapeOf(a.opcode), shapeOf(b.opcode)] as [Shape, Shape];
  if (shape.family !== otherShape.family) return blocked('different-family');
  if (shape.address.length !== otherShape.address.length) return blocked('different-subfamily');
  for (const [index, slot] of shape.address.entries()) {
    const other = a.operands[slot] as Operand;
    const culprit = b.operands[otherShape.address[index] as number] as Operand;
    if (!sameValue(culprit, other)) return blocked('different-address', culprit, other);
  }
  return undefined;
}

function isCall({ opcode }: Instruction): boolean {
  return opcode.is.call;
}
