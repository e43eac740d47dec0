import type { RegisterOperand } from '../../../ir/operands';
import type { VirtualRegister } from '../../../ir/virtual-register';
import type { RuleContext } from '../../rule';

/**
 * The register, if its class is the likely fault where it does not suit `operand`. A def whose opcode asks for a class
 * vouches for it, and then each unsuitable use is a slip of its own.
 */
export function blameFor(
  context: RuleContext,
  operand: RegisterOperand,
  register: VirtualRegister,
): VirtualRegister | undefined {
  const slot = register.defs.first?.slot;
  const vouchedFor = !operand.isDef && slot !== undefined && context.subtarget.slotClass(slot) !== undefined;
  return vouchedFor ? undefined : register;
}
