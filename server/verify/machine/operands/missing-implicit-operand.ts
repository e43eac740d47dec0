import { editsOf } from '../../../ir/edit/diff';
import { implicitOperands } from '../../../ir/edit/operand-lists';
import type { Instruction } from '../../../ir/instruction';
import type { Operand, RegisterOperand } from '../../../ir/operands';
import type { PhysicalRegister } from '../../../target/model';
import type { Fix, Rule, RuleContext } from '../../rule';
import { replaceText } from '../../suggest';
import { findOperand, mustListImplicitOperands, vccLoStandIn } from './implicit-operands';

export const missingImplicitOperand: Rule = {
  code: 'missing-implicit-operand',
  severity: 'error',
  stage: 'parser',
  local: true,
  restsOnTables: true,
  docs: {
    what: 'An instruction lacks an implicit def or use that its opcode declares.',
    why: 'llc wants each of them written out, in any order. Calls and variadic opcodes are exempt.',
    bad: '%0:vgpr_32 = «V_MOV_B32_e32 0»',
    good: '%0:vgpr_32 = V_MOV_B32_e32 0, implicit $exec',
    fixSafety:
      'Safe: the opcode has these operands whether they are written or not. Unsafe where another implicit operand looks like a slip for the missing one.',
  },
  appliesTo: mustListImplicitOperands,
  checkInstruction(context, instruction) {
    const { implicitDefs, implicitUses } = instruction.opcode;
    for (const register of implicitDefs)
      if (lacks(context, instruction, register, true)) return report(context, instruction);
    for (const register of implicitUses)
      if (lacks(context, instruction, register, false)) return report(context, instruction);
  },
};

function lacks(context: RuleContext, instruction: Instruction, register: PhysicalRegister, isDef: boolean): boolean {
  return (
    (findOperand(instruction, register, isDef) ?? vccLoStandIn(context.fn, instruction, register, isDef)) === undefined
  );
}

function report(context: RuleContext, instruction: Instruction): void {
  const { fn } = context;
  const { opcode, operands, syntax } = instruction;
  // A misspelt register may be the one that is wanted, and a half-typed line is better served by the signature.
  if (instruction.isBroken || operands.some((operand) => isMisspelt(context, operand))) return;
  if (instruction.explicitCount < opcode.slots.length && fn.info.properties.failedISel !== true) return;

  const missing = implicitOperands(opcode).filter(({ register, isDef }) =>
    lacks(context, instruction, register as PhysicalRegister, isDef),
  );
  const names = missing.map((operand) => `\`${spelling(operand)}\``).join(' and ');
  const { start, end } = instruction.opcodeSpan;
  const span = { start, end: Math.max(end, instruction.offset + (syntax?.operands.at(-1)?.end ?? 0)) };
  context.report(span, `${opcode.name} needs ${names}`, {
    fixes: () => {
      const corrections = missing.flatMap((wanted) => correctionsTo(instruction, wanted));
      const edits = editsOf(fn, (copy) => copy.setOperands(instruction, withOperands(instruction, missing)));
      return [...corrections, { title: `Add ${names}`, safety: corrections.length > 0 ? 'unsafe' : 'safe', edits }];
    },
  });
}

/** As `$exce` or `%exec` is. */
function isMisspelt({ target }: RuleContext, operand: Operand): boolean {
  if (operand.kind !== 'register') return false;
  const { register } = operand;
  if (!register.virtual) return !register.known;
  return operand.isImplicit && register.className === undefined && target.register(register.name) !== undefined;
}

/** An undeclared operand with the other direction, or with a part of the register, may be a slip for the wanted one. */
function correctionsTo(instruction: Instruction, wanted: RegisterOperand): Fix[] {
  const declared = implicitOperands(instruction.opcode).map(spelling);
  return instruction.operands.flatMap((operand) => {
    if (operand.kind !== 'register' || !operand.isImplicit || declared.includes(spelling(operand))) return [];
    if (operand.physicalRegister?.overlaps(wanted.register as PhysicalRegister) !== true) return [];
    const text = spelling(wanted);
    return replaceText(operand.span, text, `Change \`${spelling(operand)}\` to \`${text}\``);
  });
}

/** In the order that llc prints, unless that would shift the operand numbers of a written tie. */
function withOperands(
  { operands, explicitCount, opcode }: Instruction,
  missing: RegisterOperand[],
): Instruction['operands'] {
  if (operands.some((operand) => operand.kind === 'register' && operand.tiedDef >= explicitCount)) {
    return operands.concat(missing);
  }
  const declared = implicitOperands(opcode).map(spelling);
  const result = [...operands];
  for (const operand of missing) {
    result.splice(Math.min(result.length, explicitCount + declared.indexOf(spelling(operand))), 0, operand);
  }
  return result;
}

function spelling({ isDef, register }: RegisterOperand): string {
  return `${isDef ? 'implicit-def' : 'implicit'} $${register.name}`;
}
