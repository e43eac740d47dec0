// How the implicit operands that an opcode declares are matched with the written ones.
import type { MachineFunction } from '../../../ir/function';
import type { Instruction } from '../../../ir/instruction';
import type { RegisterOperand } from '../../../ir/operands';
import { specialRegister } from '../../../target/amdgpu/registers';
import type { Opcode, PhysicalRegister } from '../../../target/model';

export function mustListImplicitOperands({ is, implicitDefs, implicitUses }: Opcode): boolean {
  return !is.call && !is.variadic && implicitDefs.length + implicitUses.length > 0;
}

/** Any operand with the very register and direction will do, an explicit one too. */
export function findOperand(
  { operands }: Instruction,
  register: PhysicalRegister,
  isDef: boolean,
): RegisterOperand | undefined {
  for (let index = operands.length - 1; index >= 0; index--) {
    const operand = operands[index];
    if (operand?.kind === 'register' && operand.register === register && operand.isDef === isDef) return operand;
  }
  return undefined;
}

/** The implicit `$vcc_lo` that llc prints in wave32 where the opcode declares `$vcc`. */
export function vccLoStandIn(
  { context, target }: MachineFunction,
  { operands }: Instruction,
  declared: PhysicalRegister,
  isDef: boolean,
): RegisterOperand | undefined {
  if (declared.name !== 'vcc') return undefined;
  if (!context.guessed && context.subtargets.every(({ waveSize }) => waveSize === 64)) return undefined;
  const vccLo = specialRegister(target, 'vcc_lo');
  return operands.find(
    (operand): operand is RegisterOperand =>
      operand.kind === 'register' && operand.register === vccLo && operand.isImplicit && operand.isDef === isDef,
  );
}
