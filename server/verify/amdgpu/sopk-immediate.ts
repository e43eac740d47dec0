import type { Rule } from '../rule';
import { shown, slotLabel } from '../wording';
import { changeTo } from './operands';

const BRANCH_TARGET_CHECKED_SINCE = 9;
const GETREG_UNSIGNED_SINCE = 12;

export const sopkImmediate: Rule = {
  code: 'sopk-immediate',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  docs: {
    what: 'The immediate of a SOPK instruction does not fit its 16 bits.',
    why: 'Unsigned compares and `S_GETREG_B32` take 0 to 65535. All others take -32768 to 32767, even `S_SETREG_B32`.',
    bad: '%0:sreg_32 = S_MOVK_I32 «65535»',
    good: '%0:sreg_32 = S_MOVK_I32 -1',
    fixSafety: 'Unsafe: it keeps the 16 bits, which the instruction may extend to another value than the one written.',
  },
  appliesTo: (opcode) => opcode.is.SOPK,
  checkInstruction(context, instruction) {
    const operand = instruction.operand('simm16');
    if (operand === undefined) return;
    if (instruction.opcode.is.branch) {
      if (operand.kind === 'block' || context.target.release < BRANCH_TARGET_CHECKED_SINCE) return;
      return context.report(operand.span, `${slotLabel(operand)} needs a block; it is ${shown(operand)}`);
    }
    if (operand.kind !== 'immediate' || (operand.value >= 0n && operand.value <= 0x7fffn)) return;
    const { value } = operand;
    const { canonical } = instruction.opcode;
    const unsigned = canonical.startsWith('S_GETREG_B32')
      ? context.target.release >= GETREG_UNSIGNED_SINCE
      : /^S_CMPK_\w+_U32/.test(canonical);
    const wrapped = unsigned ? BigInt.asUintN(16, value) : BigInt.asIntN(16, value);
    if (wrapped === value) return;
    const range = unsigned ? 'an unsigned 16-bit value, 0 to 65535' : 'a signed 16-bit value, -32768 to 32767';
    const sameBits = value >= -0x8000n && value <= 0xffffn;
    context.report(
      operand.span,
      `${slotLabel(operand)} takes ${range}; it is ${value}`,
      sameBits ? { fixes: changeTo(operand, wrapped) } : {},
    );
  },
};
