import { RegisterFlag } from '../../../syntax/body/nodes';
import type { Rule } from '../../rule';
import { shown } from '../../wording';
import { reservedRegisters } from '../facts';
import { removeFlag } from '../fixes';

export const renamableReserved: Rule = {
  code: 'renamable-reserved',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  perSubtarget: true,
  docs: {
    what: 'A reserved register is `renamable`.',
    why: 'The flag lets passes put another register in its place. `$exec`, `$m0` and the stack registers cannot be replaced.',
    bad: '«renamable $m0» = S_MOV_B32 -1',
    good: '$m0 = S_MOV_B32 -1',
    fixSafety: 'Safe: the flag only permits.',
  },
  checkInstruction(context, { operands, opcode: { is } }) {
    for (const operand of operands) {
      if (operand.kind !== 'register' || !operand.has(RegisterFlag.Renamable) || operand.register.virtual) continue;
      // llc ignores the flag where the opcode has demands of its own on the allocator.
      if (operand.isDef ? is.extraDefRegAllocReq : is.extraSrcRegAllocReq) continue;
      if (reservedRegisters(context).statusOf(operand.register) !== 'reserved') continue;
      return context.report(operand.span, `${shown(operand)} is reserved, so it cannot be \`renamable\``, {
        fixes: () => [removeFlag(context.fn, operand, RegisterFlag.Renamable, 'safe')],
      });
    }
  },
};
