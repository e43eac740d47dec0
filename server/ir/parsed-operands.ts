import type { InstructionStatement, OperandSyntax } from '../syntax/body/nodes';
import type { SubRegIndex } from '../target/model';
import type { Instruction } from './instruction';
import {
  BlockOperand,
  ImmediateOperand,
  place,
  RegisterOperand,
  SubRegIndexOperand,
  SymbolicOperand,
  type Operand,
} from './operands';
import type { OperandTemplate } from './template';

/** Makes the operands of a parsed instruction, once its function is built. */
export function parsedOperands(instruction: Instruction): Operand[] {
  const { fn, template } = instruction.family;
  const written = (instruction.syntax as InstructionStatement).operands;
  const operands = new Array<Operand>(written.length);
  for (let index = 0; index < operands.length; index++) {
    const operand = template.operands[index] as OperandTemplate;
    const syntax = written[operand.written] as OperandSyntax;
    operands[index] =
      operand.mention >= 0
        ? fn.mentions.operandAt(instruction.firstMention + operand.mention)
        : place(makeOperand(instruction, syntax, operand), syntax, instruction, index);
  }
  return operands;
}

function makeOperand(parent: Instruction, syntax: OperandSyntax, template: OperandTemplate): Operand {
  const { fn } = parent.family;
  const { register, subReg, suffixes } = template;
  switch (syntax.kind) {
    case 'register':
      return new RegisterOperand(register ?? fn.physicalRegister(syntax.name.text), subReg, syntax.flags, suffixes);
    case 'immediate':
      return new ImmediateOperand(syntax.value, syntax.targetFlags && parent.textOf(syntax));
    case 'subRegIndex':
      return new SubRegIndexOperand(subReg as SubRegIndex);
    case 'block':
      return new BlockOperand(fn.blocksByNumber.get(syntax.id.value), parent.textOf(syntax));
    default:
      return new SymbolicOperand(syntax, parent.textOf(syntax));
  }
}
