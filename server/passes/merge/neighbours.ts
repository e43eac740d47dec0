// Finds the accesses that a reader would expect one to merge with.
import { BaseWrites } from '../../analysis/memory/base-writes';
import { baseOperands, locate, offsetUnit, sameBase } from '../../analysis/memory/location';
import { memoryOpcode } from '../../analysis/memory/opcodes';
import type { Instruction } from '../../ir/instruction';
import type { Subtarget } from '../../target/model';

/** How many instructions away an access with another base still counts as a neighbour. */
const NEARBY = 8;

interface Partner {
  readonly instruction: Instruction;
  readonly abuts: boolean;
  /** Its offset less that of the examined access. */
  readonly distance: number;
}

/**
 * The accesses with the same base that are next below and next above it; failing those, the like accesses just before
 * and after it. If it merges with `merging` already, only one that would carry that run on is of interest.
 */
export function findNeighbours(
  access: Instruction,
  merging: readonly Instruction[],
  subtarget: Subtarget,
): Instruction[] {
  const partners = sameBasePartners(access, subtarget)
    .filter(({ instruction, abuts }) => abuts || (merging.length === 0 && instruction.block === access.block))
    .sort(
      (a, b) =>
        Number(b.abuts) - Number(a.abuts) ||
        Math.abs(a.distance) - Math.abs(b.distance) ||
        Number(merging.includes(b.instruction)) - Number(merging.includes(a.instruction)) ||
        Math.abs(a.instruction.id - access.id) - Math.abs(b.instruction.id - access.id),
    );
  const isBelow = ({ distance, instruction }: Partner): boolean => (distance || instruction.id - access.id) < 0;
  const nearest = [partners.find(isBelow), partners.find((partner) => !isBelow(partner))].filter(
    (partner) => partner !== undefined,
  );
  if (nearest.length > 0 || merging.length > 0) {
    return nearest
      .filter(({ instruction, abuts }) => !merging.includes(instruction) && (abuts || partners[0]?.abuts !== true))
      .map(({ instruction }) => instruction);
  }
  return [nearbyLike(access, 'previous'), nearbyLike(access, 'next')].filter((other) => other !== undefined);
}

function sameBasePartners(access: Instruction, subtarget: Subtarget): Partner[] {
  const own = locate(access, subtarget);
  if (own === undefined) return [];
  const register = own.base
    .map((operand) => (operand.kind === 'register' ? operand.virtualRegister : undefined))
    .find(Boolean);
  const pool = register ? new Set(register.uses.toArray().map(({ parent }) => parent)) : access.block.instructions();
  const unit = offsetUnit(access.opcode, subtarget);
  const baseWrites = new BaseWrites(subtarget.target);
  const partners: Partner[] = [];
  for (const instruction of pool) {
    const other = instruction !== access && isLike(access, instruction) ? locate(instruction, subtarget) : undefined;
    if (other === undefined || !sameBase(own.base, other.base) || !baseWrites.areUnchanged(access, instruction))
      continue;
    const distance = other.offset - own.offset;
    const lowerBytes =
      memoryOpcode((distance < 0 ? instruction : access).opcode).bytes ?? (distance < 0 ? other : own).width;
    partners.push({ instruction, distance, abuts: Math.abs(distance) * unit === lowerBytes });
  }
  return partners;
}

function nearbyLike(access: Instruction, direction: 'previous' | 'next'): Instruction | undefined {
  let other = access[direction];
  for (let steps = 0; other !== undefined && steps < NEARBY; steps++, other = other[direction]) {
    if (isLike(access, other)) return other;
  }
  return undefined;
}

/** Whether both only load or both only store, in the same kind of memory. */
function isLike({ opcode }: Instruction, other: Instruction): boolean {
  const { is } = other.opcode;
  if (is.mayLoad === is.mayStore || is.mayLoad !== opcode.is.mayLoad || is.mayStore !== opcode.is.mayStore)
    return false;
  const sameEncoding = memoryOpcode(opcode).encoding === memoryOpcode(other.opcode).encoding;
  return (sameEncoding || (is.FLAT && opcode.is.FLAT)) && baseOperands(other) !== undefined;
}
