import type { Instruction } from './instruction';

/** The bits of `cpol`, which up to LLVM 12 were operands of these names. */
export const CACHE_POLICY_BITS: Readonly<Record<string, number>> = { glc: 1, slc: 2, dlc: 4 };

/** The bit of `cpol` by which gfx1250 multiplies the offset register by the size of the access. */
export const SCALED_OFFSET = 2048;

/** An instruction's cache policy as one `cpol` value, in any release. */
export function cachePolicy(instruction: Instruction): number {
  if (instruction.opcode.slotIndex('cpol') >= 0) return instruction.field('cpol');
  let policy = 0;
  for (const [name, bit] of Object.entries(CACHE_POLICY_BITS)) if (instruction.field(name) !== 0) policy |= bit;
  return policy;
}
