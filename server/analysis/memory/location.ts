// Where an access is, by its operands: the base, offset and width that the scheduler and alias analysis use.
import type { Instruction } from '../../ir/instruction';
import { sameValue, type Operand } from '../../ir/operands';
import { DWORD_BYTES } from '../../target/amdgpu/registers';
import type { Opcode, Subtarget } from '../../target/model';
import { memoryOpcode, ST64_STRIDE } from './opcodes';

export interface Location {
  readonly base: readonly Operand[];
  /** In steps of `offsetUnit`. */
  readonly offset: number;
  /** The bytes of its data registers, which for a byte load is more than it reads. */
  readonly width: number;
}

/** Nothing for an instruction without an address or data, or for a DS pair whose two places are not consecutive. */
export function locate(instruction: Instruction, subtarget: Subtarget): Location | undefined {
  const { is } = instruction.opcode;
  const width = is.mayLoad || is.mayStore ? dataWidth(instruction, subtarget) : undefined;
  const base = width === undefined ? undefined : baseOperands(instruction);
  if (width === undefined || base === undefined) return undefined;
  if (memoryOpcode(instruction.opcode).twoOffsets) {
    const consecutive = instruction.field('offset1') === instruction.field('offset0') + 1;
    return consecutive ? { base, offset: pairOffsets(instruction, subtarget)[0], width } : undefined;
  }
  // llc writes the negative offset of a merged access as an unsigned number.
  const offset = instruction.field('offset') | 0;
  return { base, offset: is.MUBUF || is.MTBUF ? offset + instruction.field('soffset') : offset, width };
}

/** The bytes that one step of the `offset` operand stands for. */
export function offsetUnit(opcode: Opcode, subtarget: Subtarget): number {
  return opcode.is.SMRD && subtarget.generation <= 7 ? DWORD_BYTES : 1;
}

export function baseOperands(instruction: Instruction): Operand[] | undefined {
  const { opcode } = instruction;
  const named = (...names: string[]): Operand[] =>
    names.map((name) => instruction.operand(name)).filter((operand) => operand !== undefined);
  const required = (name: string, others: readonly Operand[] = []): Operand[] | undefined => {
    const operand = instruction.operand(name);
    return operand && [operand, ...others];
  };
  switch (memoryOpcode(opcode).encoding) {
    case 'ds':
      return required('addr');
    case 'scalar':
      // Older releases put a store's SGPR offset in `offset`.
      return required(
        'sbase',
        named('soffset', 'offset').filter((operand) => operand.kind === 'register'),
      );
    case 'buffer':
      return required(
        'srsrc',
        named('vaddr', 'soffset').filter((operand) => operand.kind !== 'immediate'),
      );
    case 'image':
      return required(opcode.slotIndex('srsrc') >= 0 ? 'srsrc' : 'rsrc', named(...imageAddressNames(opcode)));
    case 'other':
      return undefined;
    default:
      return named('vaddr', 'saddr');
  }
}

export function imageAddressNames(opcode: Opcode): string[] {
  return opcode.slots.map(({ name = '' }) => name).filter((name) => name.startsWith('vaddr'));
}

export function sameBase(a: readonly Operand[], b: readonly Operand[]): boolean {
  return a.length === b.length && a.every((operand, index) => sameValue(operand, b[index] as Operand));
}

/** The byte offsets of the two places that a read2, a write2 or their like accesses. */
export function pairOffsets(instruction: Instruction, subtarget: Subtarget): [number, number] {
  const element = (dataWidth(instruction, subtarget) ?? 0) / 2;
  const scale = element * (memoryOpcode(instruction.opcode).st64 ? ST64_STRIDE : 1);
  return [instruction.field('offset0') * scale, instruction.field('offset1') * scale];
}

export function dataWidth(instruction: Instruction, subtarget: Subtarget): number | undefined {
  const bytes = (name: string): number | undefined => operandBytes(instruction.operand(name), subtarget);
  const { encoding, twoOffsets } = memoryOpcode(instruction.opcode);
  if (encoding === 'scalar') return bytes('sdst');
  const width = bytes('vdst') ?? bytes(encoding === 'ds' ? 'data0' : 'vdata');
  const writesTwo = twoOffsets && instruction.operand('vdst') === undefined;
  return writesTwo && width !== undefined ? width + (bytes('data1') ?? 0) : width;
}

/** A sub-register counts for its own size; otherwise the opcode's class for the operand comes before the register's. */
function operandBytes(operand: Operand | undefined, subtarget: Subtarget): number | undefined {
  if (operand?.kind !== 'register') return undefined;
  const { slot, subReg } = operand;
  const bits = subReg?.bits ?? (slot && subtarget.slotClass(slot)?.bits) ?? operand.bits;
  return bits ? bits / 8 : undefined;
}
