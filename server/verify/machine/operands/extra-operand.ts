import { isRegisterMask } from '../../../ir/effects';
import type { Operand } from '../../../ir/operands';
import { signatureOf } from '../../../target/describe';
import type { Rule } from '../../rule';
import { removeOperands } from '../fixes';
import { SINCE } from '../since';
import { countOf } from '../../wording';

export const extraOperand: Rule = {
  code: 'extra-operand',
  severity: 'error',
  stage: 'verifier',
  local: true,
  restsOnTables: true,
  docs: {
    what: 'An instruction has more explicit operands than its opcode declares.',
    why: 'Only implicit registers, register masks, metadata and MC symbols may follow. Up to LLVM 14, llc ignores extra immediates, so there this is a warning.',
    bad: '%0:sreg_32 = S_MOV_B32 1, «0»',
    good: '%0:sreg_32 = S_MOV_B32 1',
    fixSafety: 'Unsafe: the operand that is too many may not be the last.',
  },
  appliesTo: (opcode) => !opcode.is.variadic,
  checkInstruction(context, { opcode, operands, explicitCount }) {
    if (explicitCount <= opcode.slots.length) return;
    const [first, ...others] = operands.slice(opcode.slots.length, explicitCount).filter((each) => !mayFollow(each));
    if (first === undefined) return;
    const rejected =
      context.target.release >= SINCE.extraNonRegisters || isRealRegister(first) || others.some(isRealRegister);
    const wanted = countOf(opcode.slots.length, 'explicit operand');
    context.report(
      { start: first.span.start, end: Math.max(first.span.end, others.at(-1)?.span.end ?? 0) },
      `${opcode.name} takes ${wanted}, not ${opcode.slots.length + others.length + 1}: \`${signatureOf(opcode, context.subtarget)}\``,
      { severity: rejected ? 'error' : 'warning', fixes: () => [removeOperands(context.fn, [first, ...others])] },
    );
  },
};

function mayFollow(operand: Operand): boolean {
  if (operand.kind !== 'symbolic') return false;
  return isRegisterMask(operand) || operand.node.kind === 'metadata' || operand.node.kind === 'mcSymbol';
}

function isRealRegister(operand: Operand): boolean {
  return operand.kind === 'register' && operand.physicalRegister?.name !== 'noreg';
}
