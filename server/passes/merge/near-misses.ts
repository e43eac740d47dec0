// Finds the accesses that a reader would expect one to merge with, and the first reason why each does not.
import { BaseWrites } from '../../analysis/memory/base-writes';
import { baseOperands, locate, offsetUnit, sameBase } from '../../analysis/memory/location';
import { memoryOpcode } from '../../analysis/memory/opcodes';
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { sameValue, type Operand } from '../../ir/operands';
import { finish } from '../../ir/steps';
import type { Subtarget } from '../../target/model';
import type { Blocker } from './blockers';
import { findExclusion, type Candidate } from './candidate';
import { shapeOf, type Shape } from './families';
import { findPassBlocker } from './features';
import type { Planner } from './plan';
import { NOTHING_PROMOTED, type Promoted } from './promotion';
import { barrierCause, Section, sectionStart } from './sections';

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

/** The first reason why two accesses that are not in one planned merge stay apart. */
export function findBlocker(
  a: Instruction,
  b: Instruction,
  fn: MachineFunction,
  planner: Planner,
  promoted: Promoted,
): Blocker {
  const both = a.id < b.id ? ([a, b] as const) : ([b, a] as const);
  const early =
    findPassBlocker(fn) ??
    findRedefinition(a, b, fn) ??
    firstOf(both, findOpcodeBlocker) ??
    firstOf(both, findOrdering);
  if (early !== undefined) return early;
  const [shape, otherShape] = [shapeOf(a.opcode), shapeOf(b.opcode)] as [Shape, Shape];
  const sharedLater = promoted.has(a) && promoted.get(a)?.base === promoted.get(b)?.base;
  return (
    findExclusion(a, shape, fn.subtarget) ??
    findExclusion(b, otherShape, fn.subtarget) ??
    findSeparation(...both) ??
    (sharedLater ? undefined : findAddressDifference(a, shape, b, otherShape)) ??
    findGroupBlocker(a, b, fn, planner, sharedLater ? promoted : NOTHING_PROMOTED)
  );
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

function firstOf(
  both: readonly [Instruction, Instruction],
  find: (access: Instruction) => Blocker | undefined,
): Blocker | undefined {
  return find(both[0]) ?? find(both[1]);
}

function findRedefinition(a: Instruction, b: Instruction, { target }: MachineFunction): Blocker | undefined {
  const found = new BaseWrites(target).between(a, b);
  return found && { reason: 'base-redefined', culprit: found.writer, base: found.base };
}

function findOpcodeBlocker(culprit: Instruction): Blocker | undefined {
  if (shapeOf(culprit.opcode) === undefined) return { reason: 'opcode', culprit };
  return culprit.isBundled ? { reason: 'bundled', culprit } : undefined;
}

function findOrdering(culprit: Instruction): Blocker | undefined {
  const cause = barrierCause(culprit);
  return cause && { reason: 'ordered-access', culprit, cause };
}

function findSeparation(earlier: Instruction, later: Instruction): Blocker | undefined {
  if (earlier.block !== later.block) return { reason: 'different-block' };
  for (let culprit = earlier.next; culprit !== undefined && culprit !== later; culprit = culprit.next) {
    const cause = culprit.bundle === undefined ? barrierCause(culprit) : undefined;
    if (cause !== undefined) return { reason: 'barrier', culprit, cause };
  }
  return undefined;
}

function findAddressDifference(a: Instruction, shape: Shape, b: Instruction, otherShape: Shape): Blocker | undefined {
  if (shape.family !== otherShape.family) return { reason: 'different-family' };
  if (shape.address.length !== otherShape.address.length) return { reason: 'different-subfamily' };
  for (const [index, slot] of shape.address.entries()) {
    const other = a.operands[slot] as Operand;
    const culprit = b.operands[otherShape.address[index] as number] as Operand;
    if (!sameValue(culprit, other)) return { reason: 'different-address', culprit, other };
  }
  return undefined;
}

/** For two accesses of one group: what became of them in the plan, and why that went no further. */
function findGroupBlocker(
  a: Instruction,
  b: Instruction,
  fn: MachineFunction,
  planner: Planner,
  promoted: Promoted,
): Blocker {
  const section = new Section(sectionStart(a), fn.subtarget, promoted);
  section.read(Infinity);
  const motion = planner.motionIn(section, promoted);
  const group = section.groups.find((candidates) => candidates.some(({ members }) => members[0] === a)) ?? [];
  const list = finish(planner.planGroup(group, motion));
  const indexOf = (access: Instruction): number => list.findIndex(({ members }) => members.includes(access));
  const [from, to] = [Math.min(indexOf(a), indexOf(b)), Math.max(indexOf(a), indexOf(b))];
  if (from === to) return { reason: 'pairing-order' };
  const [first, second] = [list[from], list[to]] as [Candidate, Candidate];

  const taken = first.shape.kind === 'ds' ? [first, second].find(({ merge }) => merge !== undefined) : undefined;
  const rival = taken?.members.find((member) => member !== a && member !== b);
  if (rival !== undefined) return { reason: 'already-paired', culprit: rival };
  const outcome = planner.attempt(first, second, motion);
  // Negative offsets sort last, so whatever else has this base lies between -4 and 0.
  if ('reason' in outcome && outcome.reason === 'offset-sign') return outcome;
  if (to > from + 1) return { reason: 'not-neighbours', culprit: (list[from + 1] as Candidate).members[0] };
  return 'reason' in outcome ? outcome : { reason: 'pairing-order' };
}
