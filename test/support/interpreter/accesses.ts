// Loads and stores of whole dwords: DS, scalar, buffer, flat and global. Addresses are worked out here from the ISA's
// rules, not by the analysis that the passes use.
import type { Instruction } from '../../../server/ir/instruction';
import type { RegisterOperand } from '../../../server/ir/operands';
import { SHARED_APERTURE } from '../../../tools/generators/accesses';
import { Unsupported, type Machine } from './machine';

const ACCESS = new RegExp(
  [
    'DS_(?:READ|WRITE)(?:2|2ST64)?_B(?:32|64)(?:_gfx9)?',
    'S_(?:BUFFER_)?LOAD_DWORD(?:X\\d+)?_IMM(?:_ec)?',
    '(?:BUFFER_(?:LOAD|STORE)_DWORD(?:X\\d)?|TBUFFER_(?:LOAD|STORE)_FORMAT_[XYZW]+)(?:_VBUFFER)?_(?:OFFSET|OFFEN)',
    '(?:FLAT|GLOBAL)_(?:LOAD|STORE)_DWORD(?:X\\d)?(?:_SADDR)?',
  ]
    .map((form) => `^${form}$`)
    .join('|'),
);

type Place = [space: string, address: bigint];

export function isAccess({ opcode }: Instruction): boolean {
  return ACCESS.test(opcode.canonical);
}

export function executeAccess(machine: Machine, instruction: Instruction): void {
  const data = ['vdata', 'data0', 'data1'].flatMap((name) => instruction.register(name) ?? []);
  if (instruction.opcode.defCount > 0) {
    const result = instruction.register(0) as RegisterOperand;
    return machine.write(result, (lane, dword) =>
      machine.loadDword(lane, ...placeOf(machine, instruction, lane, dword)),
    );
  }
  for (const lane of machine.activeLanes) {
    const values = data.flatMap((operand) =>
      Array.from({ length: machine.dwordsOf(operand) }, (_, dword) => machine.read(operand, lane, dword)),
    );
    values.forEach((value, dword) => machine.storeDword(lane, ...placeOf(machine, instruction, lane, dword), value));
  }
}

function placeOf(machine: Machine, instruction: Instruction, lane: number, dword: number): Place {
  const { is, canonical } = instruction.opcode;
  const part = (name: string, index = 0): bigint => {
    const operand = instruction.operand(name);
    const value = operand === undefined ? 0 : machine.read(operand, lane, index);
    if (value === undefined) throw new Unsupported('an undefined address');
    return BigInt(value);
  };
  const pointer = (name: string): bigint => part(name) + (part(name, 1) << 32n);
  const within = BigInt(4 * dword);

  if (is.DS) {
    const space = instruction.field('gds') === 0 ? 'lds' : 'gds';
    return [space, BigInt.asUintN(32, part('addr') + BigInt(dsOffset(instruction, dword)))];
  }
  if (is.SMRD)
    return ['global', pointer('sbase') + part('offset') * (machine.subtarget.generation < 8 ? 4n : 1n) + within];
  if (!is.FLAT) return ['global', pointer('srsrc') + part('vaddr') + part('soffset') + part('offset') + within];

  const base = instruction.operand('saddr') ? pointer('saddr') + part('vaddr') : pointer('vaddr');
  const address = BigInt.asUintN(64, base + BigInt.asIntN(32, part('offset')) + within);
  const isShared = canonical.startsWith('FLAT') && address >> 32n === BigInt(SHARED_APERTURE);
  return isShared ? ['lds', BigInt.asUintN(32, address)] : ['global', address];
}

function dsOffset(instruction: Instruction, dword: number): number {
  const { canonical } = instruction.opcode;
  if (instruction.operand('offset0') === undefined) return instruction.field('offset') + 4 * dword;
  const size = canonical.includes('_B64') ? 2 : 1;
  const element = instruction.field(dword < size ? 'offset0' : 'offset1') * (canonical.includes('ST64') ? 64 : 1);
  return 4 * (element * size + (dword % size));
}
