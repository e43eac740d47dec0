import { counted } from '../../../../shared/counted';
import type { Instruction } from '../../../ir/instruction';
import { signatureOf } from '../../../target/describe';
import type { Rule } from '../../rule';
import { missingOperandFixes } from './count-fixes';

export const missingOperand: Rule = {
  code: 'missing-operand',
  severity: 'error',
  stage: 'verifier',
  local: true,
  docs: {
    what: 'An instruction has fewer explicit operands than its opcode declares.',
    why: 'MIR has no optional operands: offsets, modifiers and cache bits are all written, even as 0.',
    bad: '%0:vgpr_32 = «V_ADD_U32_e64» 1, 2, implicit $exec',
    good: '%0:vgpr_32 = V_ADD_U32_e64 1, 2, 0, implicit $exec',
    fixSafety:
      'Unsafe: there is a fix for each place that fits, and the value may not have been 0. No fix shifts the operands of a line that another release reads.',
  },
  restsOnTables: true,
  appliesTo: (opcode) => opcode.slots.length > 0,
  checkInstruction(context, instruction) {
    const { opcode, explicitCount } = instruction;
    if (explicitCount >= opcode.slots.length || fillsLastSlotImplicitly(instruction)) return;
    const wanted = `${opcode.is.variadic ? 'at least ' : ''}${counted(opcode.slots.length, 'explicit operand')}`;
    context.report(
      instruction.opcodeSpan,
      `${opcode.name} takes ${wanted}, not ${explicitCount}: \`${signatureOf(opcode, context.subtarget)}\``,
      { fixes: () => missingOperandFixes(context.fn, instruction) },
    );
  },
};

/** The last declared use of a variadic opcode may be any operand. */
function fillsLastSlotImplicitly({ opcode, operands, explicitCount }: Instruction): boolean {
  const { is, slots, defCount } = opcode;
  return (
    is.variadic && explicitCount === slots.length - 1 && explicitCount >= defCount && operands.length > explicitCount
  );
}
