// Assembles an opcode's operands, in any release's shape.
import { RegisterFlag } from '../../syntax/body/nodes';
import type { Opcode } from '../../target/model';
import { CACHE_POLICY_BITS } from '../cache-policy';
import { immediate, RegisterOperand, type Operand } from '../operands';

export type OperandInput = Operand | bigint | number;

/**
 * Orders named operands as the opcode declares them. A name that it lacks is dropped and an operand that is not named
 * is 0, so that one call serves every release; `cpol` also fills `glc`, `slc` and `dlc`.
 */
export function operandsByName(opcode: Opcode, named: Readonly<Record<string, OperandInput | undefined>>): Operand[] {
  const { cpol } = named;
  const policy = Number(typeof cpol === 'object' ? cpol.kind === 'immediate' && cpol.value : (cpol ?? 0));
  return opcode.slots.map(({ name = '', kind }) => {
    const given = named[name];
    if (given !== undefined) return asOperand(given);
    if (kind === 'register') throw new Error(`${opcode.name} needs its operand ${name}`);
    return immediate(policy & (CACHE_POLICY_BITS[name] ?? 0) ? 1 : 0);
  });
}

/** The implicit defs and then the implicit uses that the opcode declares. */
export function implicitOperands(opcode: Opcode): RegisterOperand[] {
  const { Implicit, Def } = RegisterFlag;
  return [
    ...opcode.implicitDefs.map((register) => new RegisterOperand(register, undefined, Implicit | Def)),
    ...opcode.implicitUses.map((register) => new RegisterOperand(register, undefined, Implicit)),
  ];
}

export function asOperand(input: OperandInput): Operand {
  return typeof input === 'object' ? input : immediate(input);
}
