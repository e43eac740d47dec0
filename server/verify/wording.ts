// Operands in messages.
import type { Operand } from '../ir/operands';
import { operandName } from '../ir/print';
import { quoted } from '../syntax/text';

/** Such as "`src1` of V_ADD_F32_e64". */
export function slotLabel({ slot, index, parent }: Operand): string {
  const { name, defCount } = parent.opcode;
  if (slot?.name !== undefined) return `\`${slot.name}\` of ${name}`;
  return index === 0 && defCount === 1 ? `the result of ${name}` : `operand ${index} of ${name}`;
}

export function shown(operand: Operand): string {
  return quoted(operandName(operand));
}

/** Such as "an immediate". */
export function kindOf(operand: Operand): string {
  switch (operand.kind) {
    case 'register':
      return 'a register';
    case 'immediate':
      return 'an immediate';
    case 'subRegIndex':
      return 'a sub-register index';
    case 'block':
      return 'a block';
    case 'symbolic':
      return operand.isFrameIndex ? 'a frame index' : 'a symbolic operand';
  }
}
