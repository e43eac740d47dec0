// The memory operands of a merged access.
import { combineMemoryOperands } from '../../analysis/memory/combine';
import {
  AddressSpace,
  addressSpaceOf,
  alignment,
  memoryBytes,
  resized,
  sameMemoryOperand,
  sharedTargetFlags,
} from '../../analysis/memory/operands';
import type { MachineFunction } from '../../ir/function';
import { MemoryFlag, type MemoryOperand } from '../../syntax/body/nodes';
import type { Candidate } from './candidate';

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
  // A promise holds for the whole only if it holds for both halves, but an aligned access cannot fault in part.
  const aligned = bytes !== undefined && alignment(lower, fn) >= bytes;
  const promises = MemoryFlag.Invariant | (aligned ? 0 : MemoryFlag.Dereferenceable);
  return {
    ...resized(lower, bytes, fn),
    flags: lower.flags & (higher.flags | ~promises),
    targetFlags: sharedTargetFlags(lower, higher),
    ordering: atomic.ordering,
    syncScope: atomic.syncScope,
    addressSpace: flat ? undefined : lower.addressSpace,
    metadata: [],
  };
}
