// Until `finalize-isel` a kernel names its frame's registers by placeholders.
import type { MachineFunction } from '../../ir/function';

export const DESCRIPTOR_PLACEHOLDER = 'private_rsrc_reg';

/** llc cannot read that one back as an operand, so the file has the registers that `finalize-isel` usually picks. */
export function kernelDescriptor({ subtarget }: MachineFunction): string {
  const first = subtarget.generation >= 10 ? 100 : subtarget.has('sgpr-init-bug') ? 88 : 96;
  return [0, 1, 2, 3].map((index) => `sgpr${first + index}`).join('_');
}

export function mentions({ instructions }: MachineFunction, name: string): boolean {
  return instructions.some(({ operands }) =>
    operands.some((operand) => operand.kind === 'register' && operand.physicalRegister?.name === name),
  );
}
