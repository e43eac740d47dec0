// Recognises a 64-bit address that is a base plus a constant, added in two halves.
import { memoryOpcode } from '../../analysis/memory/opcodes';
import type { Instruction } from '../../ir/instruction';
import type { Operand, RegisterOperand } from '../../ir/operands';

export interface SplitAddress {
  readonly low: RegisterOperand;
  readonly high: RegisterOperand;
  /** Signed, 64 bits. */
  readonly constant: bigint;
}

/** Of a flat or global access that has no offset of its own. */
export function splitAddress(access: Instruction): SplitAddress | undefined {
  if (!access.opcode.is.FLAT || access.immediate('offset') !== 0n || access.operand('saddr') !== undefined)
    return undefined;
  const { encoding, ldsDma } = memoryOpcode(access.opcode);
  // The offset of an LDS DMA would move its LDS address too.
  if (encoding === 'scratch' || ldsDma) return undefined;
  const sequence = definition(access.operand('vaddr'), 'REG_SEQUENCE');
  if (sequence?.operands.length !== 5 || !namesPart(sequence, 2, 'sub0') || !namesPart(sequence, 4, 'sub1'))
    return undefined;
  const add = definition(sequence.operands[1], 'V_ADD_CO_U32_e64');
  const addCarry = definition(sequence.operands[3], 'V_ADDC_U32_e64');
  if (add === undefined || addCarry === undefined || add.field('clamp') !== 0 || addCarry.field('clamp') !== 0)
    return undefined;
  if (definition(addCarry.operand('src2'), 'V_ADD_CO_U32_e64') !== add) return undefined;
  const low = addends(
    add,
    (operand) => immediateOf(operand) ?? immediateOf(definition(operand, 'S_MOV_B32')?.operand(1)),
  );
  const high = addends(addCarry, immediateOf);
  if (low === undefined || high === undefined) return undefined;
  return {
    low: low.base,
    high: high.base,
    constant: BigInt.asIntN(64, (high.value << 32n) | BigInt.asUintN(32, low.value)),
  };
}

function addends(
  add: Instruction,
  constantOf: (operand: Operand | undefined) => bigint | undefined,
): { base: RegisterOperand; value: bigint } | undefined {
  const first = constantOf(add.operand('src0'));
  const value = first ?? constantOf(add.operand('src1'));
  const base = add.register(first === undefined ? 'src0' : 'src1');
  // The base is read again at another place, where it must still have the same value.
  const stable = base?.virtualRegister !== undefined && base.virtualRegister.defs.count <= 1;
  return value !== undefined && stable ? { base, value } : undefined;
}

/** The only def of a whole register, if it has this opcode. */
function definition(operand: Operand | undefined, opcode: string): Instruction | undefined {
  const register = operand?.kind === 'register' && operand.subReg === undefined ? operand.virtualRegister : undefined;
  const instruction = register?.definition;
  return instruction?.opcode.canonical === opcode ? instruction : undefined;
}

function immediateOf(operand: Operand | undefined): bigint | undefined {
  return operand?.kind === 'immediate' ? operand.value : undefined;
}

function namesPart(sequence: Instruction, index: number, name: string): boolean {
  const operand = sequence.operands[index];
  return operand?.kind === 'subRegIndex' && operand.subRegIndex.name === name;
}
