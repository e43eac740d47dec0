// An access that may merge: an instruction as written, or the planned result of a merge.
import type { Instruction } from '../../ir/instruction';
import type { Operand, RegisterOperand } from '../../ir/operands';
import type { MemoryOperand } from '../../syntax/body/nodes';
import type { Opcode, RegisterClass, SubRegIndex, Subtarget } from '../../target/model';
import { isLabelled } from '../common/labels';
import type { Blocker } from '../blocker';
import { blocked } from './blockers';
import { decodeFormat, type BufferFormat } from './buffer-formats';
import type { DsOffsets } from './ds-offsets';
import type { Shape } from './families';

export interface Candidate {
  readonly shape: Shape;
  readonly opcode: Opcode;
  /** The instructions that it stands for. The first gives it its address, its modifiers and its register file. */
  readonly members: readonly [Instruction, ...Instruction[]];
  /** Its index in its section. */
  readonly position: number;
  /** Unsigned, as llc compares it. Of an image, the `dmask`. */
  readonly offset: number;
  readonly width: number;
  readonly format: BufferFormat | undefined;
  readonly memory: readonly MemoryOperand[];
  /** Absent for an instruction as written. */
  readonly merge: Merge | undefined;
}

export interface Merge {
  readonly earlier: Candidate;
  readonly later: Candidate;
  /** Whichever of the two has the smaller offset. */
  readonly lower: Candidate;
  /** Absent for a DS write, which takes its data in two operands. */
  readonly data: WideData | undefined;
  readonly format: number | undefined;
  readonly ds: DsOffsets | undefined;
}

export interface WideData {
  readonly registerClass: RegisterClass;
  readonly lowerPart: SubRegIndex;
  readonly higherPart: SubRegIndex;
}

const DS_OFFSET_MASK = 0xffff;
const DMASK_CHANNELS = [1, 2, 4, 8];

/** Why an access with a mergeable opcode is passed over, whatever its partner. */
export function findExclusion(instruction: Instruction, shape: Shape, subtarget: Subtarget): Blocker | undefined {
  if (instruction.isBundled) return blocked('bundled', instruction);
  const complete = instruction.explicitCount >= instruction.opcode.slots.length;
  if (!complete || instruction.register(shape.data) === undefined) return blocked('opcode', instruction);
  if (instruction.field('swz') !== 0) return blocked('swizzled', instruction);
  if (isLabelled(instruction)) return blocked('labelled', instruction);
  for (const index of shape.address) {
    const operand = instruction.operands[index] as Operand;
    if (!isComparable(operand)) return blocked('unsupported-address', operand);
  }
  const offset = instruction.operand('offset');
  if (offset !== undefined && offset.kind !== 'immediate') return blocked('unsupported-address', offset);
  const lacksFormat = shape.kind === 'typed' && !decodeFormat(instruction.field('format'), subtarget.generation);
  return lacksFormat ? blocked('unknown-format', instruction) : undefined;
}

export function createCandidate(
  instruction: Instruction,
  shape: Shape,
  subtarget: Subtarget,
  position: number,
  promotedOffset: number | undefined,
): Candidate {
  const { kind } = shape;
  const offset = instruction.field(kind === 'image' ? 'dmask' : 'offset') >>> 0;
  return {
    shape,
    opcode: instruction.opcode,
    members: [instruction],
    position,
    offset: (promotedOffset ?? (kind === 'ds' ? offset & DS_OFFSET_MASK : offset)) >>> 0,
    width: kind === 'image' ? DMASK_CHANNELS.filter((channel) => offset & channel).length : shape.width,
    format: kind === 'typed' ? decodeFormat(instruction.field('format'), subtarget.generation) : undefined,
    memory: instruction.memory,
    merge: undefined,
  };
}

/** The register that one of a candidate's instructions loads or stores. */
export function dataOperand({ shape, members }: Candidate, member: Instruction = members[0]): RegisterOperand {
  return member.operand(shape.data) as RegisterOperand;
}

function isComparable(operand: Operand): boolean {
  if (operand.kind !== 'register') return operand.kind === 'immediate';
  return operand.register.virtual || operand.register.name === 'sgpr_null';
}

/** Most lists are in order already, and a sort costs much even then. */
export function byOffset<Item extends { readonly offset: number }>(items: readonly Item[]): readonly Item[] {
  const isSorted = items.every((item, index) => index === 0 || (items[index - 1] as Item).offset <= item.offset);
  return isSorted ? items : items.toSorted((a, b) => a.offset - b.offset);
}
