import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { overlap, type RegisterOperand } from '../../ir/operands';
import type { Span } from '../../syntax/span';

export function reachingSources(
  _fn: MachineFunction,
  use: RegisterOperand,
): { span: Span; instruction?: Instruction }[] {
  for (let instruction = use.parent.previous; instruction !== undefined; instruction = instruction.previous) {
    const def = instruction.operands.find((other) => other.kind === 'register' && other.isDef && overlap(other, use));
    if (def !== undefined) return [{ span: def.span, instruction }];
  }
  return [];
}

export function physicalMentions(fn: MachineFunction, operand: RegisterOperand): (Span & { defines: boolean })[] {
  const sources = reachingSources(fn, operand).map(({ span }) => ({ ...span, defines: true }));
  return sources.concat({ ...operand.span, defines: operand.isDef });
}
