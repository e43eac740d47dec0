// The pseudos that steer the scheduler.
import { counted } from '../../../../shared/counted';
import { flagNames, type Site } from './decoder';

const INSTRUCTION_KINDS = {
  ALU: 0x1,
  VALU: 0x2,
  SALU: 0x4,
  'MFMA/WMMA': 0x8,
  VMEM: 0x10,
  'VMEM read': 0x20,
  'VMEM write': 0x40,
  DS: 0x80,
  'DS read': 0x100,
  'DS write': 0x200,
  TRANS: 0x400,
};

export function decodeSchedulingBarrier(value: number): string {
  return `${flagNames(value, INSTRUCTION_KINDS).join(', ') || 'nothing'} may cross`;
}

export function decodeSchedulingGroup(value: number, { name }: Site): string {
  if (name === 'size') return `up to ${counted(value, 'instruction')} in the group`;
  if (name === 'sync_id') return `ordered with the other groups of SyncID(${value})`;
  return `a group of ${flagNames(value, INSTRUCTION_KINDS).join(', ') || 'nothing'}`;
}
