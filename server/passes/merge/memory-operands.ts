// The memory operands of a merged access.
import { combineMemoryOperands } from '../../analysis/memory/combine';
import {
  AddressSpace,
  addressSpaceOf,
  memoryBytes,
  resized,
  sameMemoryOperand,
  sharedTargetFlags,
} from '../../analysis/memory/operands';
import type { MachineFunction } from '../../ir/function';
import { MemoryFlag, type MemoryOperand } from '../../syntax/body/nodes';
import type { Candidate } from './candidate';

/** Promises about the bytes accessed, which hold for the whole only if they hold for both halves. */
const PROMISES = MemoryFlag.Dereferenceable | MemoryFlag.Invariant;

/** A read2 or write2 keeps those of both its places, once if they are the same. */
export function pairedMemory(
  { memory: first }: Candidate,
  { memory: second }: Candidate,
  fn: MachineFunction,
): readonly MemoryOperand[] {
  const same =
    first.length === second.length &&
    first.every((operand, index) => sameMemoryOperand(operand, second[index] as MemoryOperand, fn));
  return same ? first : first.concat(second);
}

/** Nothing if the candidate has several that cannot be combined. */
export function soleMemory({ memory, members }: Candidate, fn: MachineFunction): MemoryOperand | undefined {
  return memory.length === 1 ? memory[0] : combineMemoryOperands(members[0], fn);
}

/** One operand for two accesses that lie end to end. */
export function joinedMemory(lower: MemoryOperand, higher: MemoryOperand, fn: MachineFunction): MemoryOperand {
  const lowerBytes = memoryBytes(lower, fn);
  const higherBytes = memoryBytes(higher, fn);
  const bytes = lowerBytes === undefined || higherBytes === undefined ? undefined : lowerBytes + higherBytes;
  const atomic = lower.ordering === undefined && higher.ordering !== undefined ? higher : lower;
  const flat = lower.addressSpace !== undefined && addressSpaceOf(higher, fn) === AddressSpace.Flat;
  return {
    ...resized(lower, bytes, fn),
    flags: lower.flags & (higher.flags | ~PROMISES),
    targetFlags: sharedTargetFlags(lower, higher),
    ordering: atomic.ordering,
    syncScope: atomic.syncScope,
    addressSpace: flat ? undefined : lower.addressSpace,
    metadata: [],
  };
}
