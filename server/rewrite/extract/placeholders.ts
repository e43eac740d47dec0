// Until `finalize-isel` a kernel names its frame's registers by placeholders.
import type { MachineFunction } from '../../ir/function';

export const DESCRIPTOR_PLACEHOLDER = 'private_rsrc_reg';
/** llc cannot read that one back as an operand, so the file has the registers that `finalize-isel` usually picks. */
export const KERNEL_DESCRIPTOR = 'sgpr96_sgpr97_sgpr98_sgpr99';

export function mentions({ instructions }: MachineFunction, name: string): boolean {
  return instructions.some(({ operands }) =>
    operands.some((operand) => operand.kind === 'register' && operand.physicalRegister?.name === name),
  );
}
