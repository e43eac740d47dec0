import { counted } from '../../../../shared/counted';
import { isRegisterMask } from '../../../ir/effects';
import type { Instruction } from '../../../ir/instruction';
import type { Operand, RegisterOperand } from '../../../ir/operands';
import { operandName } from '../../../ir/print';
import { signatureOf } from '../../../target/describe';
import type { Fix, Rule } from '../../rule';
import { SINCE } from '../since';
import { extraOperandFixes, mayFill } from './count-fixes';
import { findOperand } from './implicit-operands';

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
    fixSafety:
      'Unsafe: there is a fix for each operand that may be the one too many. No fix drops an operand of a line that another release reads.',
  },
  appliesTo: (opcode) => !opcode.is.variadic,
  checkInstruction(context, instruction) {
    const { opcode, operands, explicitCount } = instruction;
    if (explicitCount <= opcode.slots.length) return;
    const trailing = operands.slice(opcode.slots.length, explicitCount).filter((each) => !mayFollow(each));
    const [last, ...others] = trailing.toReversed();
    if (last === undefined) return;
    const rejected = context.target.release >= SINCE.extraNonRegisters || trailing.some(isRealRegister);
    const lone = rejected && others.length === 0 ? (intruderOf(instruction, last) ?? last) : last;
    const wanted = counted(opcode.slots.length, 'explicit operand');
    context.report(
      { start: Math.min(lone.span.start, others.at(-1)?.span.start ?? Infinity), end: lone.span.end },
      `${opcode.name} takes ${wanted}, not ${opcode.slots.length + trailing.length}: \`${signatureOf(opcode, context.subtarget)}\``,
      {
        severity: rejected ? 'error' : 'warning',
        fixes: () =>
          isDeclaredUse(lone) && others.length === 0
            ? [markImplicit(lone)]
            : extraOperandFixes(context.fn, instruction, last.index + 1),
      },
    );
  },
};

/** An operand before the last that is out of place, if all the others are in place without it. */
function intruderOf({ opcode, operands }: Instruction, last: Operand): Operand | undefined {
  const written = operands.slice(0, last.index + 1);
  const intruder = written.find((operand, index) => !mayFill(operand, opcode.slots[index]));
  if (intruder === undefined) return undefined;
  return written.toSpliced(intruder.index, 1).every((operand, index) => mayFill(operand, opcode.slots[index]))
    ? intruder
    : undefined;
}

/** Whether it is the opcode's implicit use of a register, with the word `implicit` left out. */
function isDeclaredUse(operand: Operand): operand is RegisterOperand {
  if (operand.kind !== 'register' || operand.isDef || operand.register.virtual) return false;
  const { opcode } = operand.parent;
  return (
    opcode.implicitUses.includes(operand.register) && findOperand(operand.parent, operand.register, false) === operand
  );
}

/** In the text, since the IR has moved the operand before the implicit ones. */
function markImplicit(operand: RegisterOperand): Fix {
  const { start } = operand.span;
  const edits = [{ start, end: start, text: 'implicit ' }];
  return { title: `Mark \`${operandName(operand)}\` as \`implicit\``, safety: 'unsafe', restores: true, edits };
}

function mayFollow(operand: Operand): boolean {
  if (operand.kind !== 'symbolic') return false;
  return isRegisterMask(operand) || operand.node.kind === 'metadata' || operand.node.kind === 'mcSymbol';
}

function isRealRegister(operand: Operand): boolean {
  return operand.kind === 'register' && operand.physicalRegister?.name !== 'noreg';
}
