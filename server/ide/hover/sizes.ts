import { counted } from '../../../shared/counted';
import type { MachineFunction } from '../../ir/function';
import type { RegisterOperand } from '../../ir/operands';
import type { Register } from '../../ir/virtual-register';
import { typeBits } from '../../syntax/body/types';
import { DWORD_BITS } from '../../target/amdgpu/registers';
import type { SubRegIndex } from '../../target/model';

const BYTE_BITS = 8;

/** Such as "**64 bits**, 8 bytes, 2 dwords". */
export function sizeText(bits: number): string {
  const larger = [
    [BYTE_BITS, 'byte'],
    [DWORD_BITS, 'dword'],
  ] as const;
  const whole = larger
    .filter(([unit]) => bits > 0 && bits % unit === 0)
    .map(([unit, noun]) => counted(bits / unit, noun));
  return [`**${counted(bits, 'bit')}**`, ...whole].join(', ');
}

/** By its class, else by its type. */
export function registerBits(fn: MachineFunction, register: Register): number | undefined {
  if (!register.virtual) return register.bits || undefined;
  const { registerClass, type } = register;
  return registerClass?.bits ?? (type && typeBits(type, (space) => fn.context.pointerBits(space)));
}

export function operandBits(fn: MachineFunction, operand: RegisterOperand): number | undefined {
  return operand.subReg === undefined ? registerBits(fn, operand.register) : operand.bits;
}

/** Such as "bits 32 to 95 (dwords 1 to 2)". */
export function coverage({ offset, bits }: SubRegIndex): string {
  if (offset < 0) return 'bits that are not contiguous';
  const range = `bits ${offset} to ${offset + bits - 1}`;
  if (offset % DWORD_BITS !== 0 || bits % DWORD_BITS !== 0) return range;
  const first = offset / DWORD_BITS;
  return `${range} (${bits === DWORD_BITS ? `dword ${first}` : `dwords ${first} to ${first + bits / DWORD_BITS - 1}`})`;
}
