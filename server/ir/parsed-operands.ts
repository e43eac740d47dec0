import type { InstructionStatement, OperandSyntax } from '../syntax/body/nodes';
import type { SubRegIndex } from '../target/model';
import type { MachineFunction } from './function';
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
  const { operands: written, text } = instruction.syntax as InstructionStatement;
  const operands = new Array<Operand>(written.length);
  for (let index = 0; index < operands.length; index++) {
    const operand = template.operands[index] as OperandTemplate;
    const syntax = written[operand.written] as OperandSyntax;
    operands[index] =
      operand.mention >= 0
        ? fn.mentions.operandAt(instruction.firstMention + operand.mention)
        : place(makeOperand(fn, text, syntax, operand), syntax, instruction, index);
  }
  return operands;
}

function makeOperand(fn: MachineFunction, text: string, syntax: OperandSyntax, template: OperandTemplate): Operand {
  const { register, subReg, suffixes } = template;
  switch (syntax.kind) {
    case 'register':
      return new RegisterOperand(register ?? fn.physicalRegister(syntax.name.text), subReg, syntax.flags, suffixes);
    case 'immediate':
      return new ImmediateOperand(syntax.value, syntax.targetFlags && text.slice(syntax.start, syntax.end));
    case 'subRegIndex':
      return new SubRegIndexOperand(subReg as SubRegIndex);
    case 'block':
      return new BlockOperand(fn.blocksByNumber.get(syntax.id.value), text.slice(syntax.start, syntax.end));
    default:
      return new SymbolicOperand(syntax, text.slice(syntax.start, syntax.end));
  }
}
