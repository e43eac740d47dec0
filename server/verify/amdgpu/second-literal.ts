import { sameValue, type Operand } from '../../ir/operands';
import type { Rule } from '../rule';
import { usesConstantBus } from './constant-bus';
import { shown } from '../wording';
import { sourceIndices, surelyNeedsLiteral } from './operands';

const SCALAR_AND_VOP3_CHECKED_SINCE = 9;
const ALL_VECTOR_FORMS_CHECKED_SINCE = 15;

export const secondLiteral: Rule = {
  code: 'second-literal',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  perSubtarget: true,
  docs: {
    what: 'An ALU instruction has two different literals.',
    why: 'One literal follows the instruction in memory. Several operands may share it, but a second value needs a register.',
    bad: '%0:sreg_32 = S_MUL_I32 100, «200»',
    good: '%0:sreg_32 = S_MUL_I32 100, 64',
  },
  appliesTo: (opcode) => opcode.is.SOP2 || opcode.is.SOPC || usesConstantBus(opcode),
  checkInstruction(context, instruction) {
    const { opcode, operands } = instruction;
    const { SALU, VOP3 } = opcode.is;
    if (context.target.release < (SALU || VOP3 ? SCALAR_AND_VOP3_CHECKED_SINCE : ALL_VECTOR_FORMS_CHECKED_SINCE))
      return;
    let first = SALU ? undefined : instruction.operand('imm');
    const constants = sourceIndices(opcode).filter((index) => (operands[index]?.kind ?? 'register') !== 'register');
    // Where the values are left unread, the verdict holds for any.
    if (constants.length < (first === undefined ? 2 : 1)) return;
    for (const index of constants) {
      const source = operands[index] as Operand;
      if (!surelyNeedsLiteral(source, context.subtarget)) continue;
      first ??= source;
      if (first === source || sameValue(first, source)) continue;
      return context.report(
        source.span,
        `${opcode.name} has room for one literal, and ${shown(first)} takes it; move ${shown(source)} to a register`,
        { related: [{ ...first.span, message: 'the first literal' }] },
      );
    }
  },
};
