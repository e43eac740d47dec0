// One outstanding access on one counter, and which instructions must not meet it.
import type { Instruction } from '../../ir/instruction';
import { isVector, overlap, type RegisterOperand } from '../../ir/operands';
import { RegisterFlag } from '../../syntax/body/nodes';
import { NONE } from '../../syntax/lists';
import { COUNTERS, type Counter } from '../../target/amdgpu/counters';
import { isNoCode } from '../../target/amdgpu/opcode-classes';
import type { Subtarget } from '../../target/model';
import { counterFacts, eventsOf, isKeptHalf, physicalOf, returnsToCaller, type EventKind } from './events';

export interface Access {
  /** Absent for whatever a caller, a callee or inline assembly may have left outstanding. */
  readonly instruction: Instruction | undefined;
  readonly counter: Counter;
  readonly kind: EventKind | undefined;
  /** Whether it finishes before every later access of its kind. If not, only a wait for 0 is sure to finish it. */
  readonly ordered: boolean;
  readonly writes: readonly RegisterOperand[];
  readonly holds: readonly RegisterOperand[];
}

/** Why an instruction has to wait for an access. */
export interface Need {
  readonly instruction: Instruction;
  readonly action: 'reads' | 'overwrites' | 'returns';
  /** The instruction's own; absent for a return. */
  readonly operand: RegisterOperand | undefined;
  /** The access's result, or a source that it holds. */
  readonly guarded: RegisterOperand;
}

export const UNKNOWN_ACCESSES = Object.fromEntries(
  COUNTERS.map((counter): [Counter, Access] => [
    counter,
    { instruction: undefined, counter, kind: undefined, ordered: false, writes: NONE, holds: NONE },
  ]),
) as Readonly<Record<Counter, Access>>;

export function accessesOf(instruction: Instruction, subtarget: Subtarget): Access[] {
  // Some cache controls are known to count, so a wait that relies on one is taken at its word.
  if (counterFacts(instruction.opcode).family === 'cacheControl')
    return [{ instruction, counter: 'load', kind: 'vector', ordered: true, writes: NONE, holds: NONE }];
  return eventsOf(instruction, subtarget).map(({ counter, kind, writes, holds, flat }) => ({
    instruction,
    counter,
    kind: kind === 'invalidate' ? 'vector' : kind,
    ordered: kind !== 'scalar' && !(flat && subtarget.generation < 10),
    writes: writes.filter(isReal),
    holds: holds.filter(isReal),
  }));
}

/** Whether the hardware surely counts it, so that a new wait may rely on that. */
export function surelyCounts({ instruction, counter }: Access): boolean {
  if (instruction === undefined) return false;
  const { family, dma } = counterFacts(instruction.opcode);
  return family === 'cacheControl' ? instruction.opcode.canonical === 'BUFFER_WBL2' : !dma || counter !== 'ds';
}

export function needOf(instruction: Instruction, access: Access, subtarget: Subtarget): Need | undefined {
  const { opcode, operands } = instruction;
  const [result] = access.writes;
  if (isNoCode(opcode)) return undefined;
  if (returnsToCaller(opcode)) return result && { instruction, action: 'returns', operand: undefined, guarded: result };
  let need: Need | undefined;
  for (const operand of operands) {
    if (operand.kind !== 'register') continue;
    const guarded =
      sharing(access.writes, operand, subtarget) ??
      (operand.isDef ? sharing(access.holds, operand, subtarget) : undefined);
    if (guarded === undefined || !isReal(operand)) continue;
    if (!operand.isDef) return { instruction, action: 'reads', operand, guarded };
    if (!writesInOrder(instruction, access, subtarget))
      need ??= { instruction, action: 'overwrites', operand, guarded };
  }
  return need;
}

/** Whether the hardware reads or writes it. Implicit operands beyond the opcode's own only keep liveness right. */
function isReal(operand: RegisterOperand): boolean {
  const { register, parent, isDef } = operand;
  if (register.name.startsWith('sgpr_null') || isKeptHalf(operand)) return false;
  if (!isDef && operand.has(RegisterFlag.Undef)) return false;
  if (!operand.isImplicit) return true;
  const declared = isDef ? parent.opcode.implicitDefs : parent.opcode.implicitUses;
  return !register.virtual && !isVector(operand) && declared.some((each) => each.contains(register));
}

function sharing(
  others: readonly RegisterOperand[],
  operand: RegisterOperand,
  subtarget: Subtarget,
): RegisterOperand | undefined {
  for (const other of others) if (sharesUnit(operand, other, subtarget)) return other;
  return undefined;
}

function sharesUnit(a: RegisterOperand, b: RegisterOperand, subtarget: Subtarget): boolean {
  if (!overlap(a, b)) return false;
  const [first, second] = [physicalOf(a, subtarget), physicalOf(b, subtarget)];
  return first === undefined || second === undefined || first.overlaps(second);
}

/** Whether the hardware itself keeps the writer's result behind the access. */
function writesInOrder(writer: Instruction, access: Access, subtarget: Subtarget): boolean {
  const { family, resultClass } = counterFacts(writer.opcode);
  if (access.counter === 'x') return family === 'vector';
  if (access.kind === 'lds') return family === 'ds' && access.ordered && writer.field('gds') === 0;
  if (access.kind !== 'vector' || resultClass === undefined || !subtarget.has('vmem-write-vgpr-in-order')) return false;
  return ((access.instruction && counterFacts(access.instruction.opcode).resultClass) ?? resultClass) === resultClass;
}
