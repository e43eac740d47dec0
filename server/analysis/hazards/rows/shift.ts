// On gfx90a, a 64-bit shift reads the VGPR after its amount too, which may lie outside the wave's allocation.
import type { Instruction } from '../../../ir/instruction';
import type { PhysicalRegister, Subtarget } from '../../../target/model';
import { REMEDY_ABSENT, type HazardRow } from '../model';
import type { Search } from '../search';
import { named } from '../terms';
import { isUsed } from '../used-registers';

const ALLOCATION_GRANULE = 8;
const VGPR_COUNT = 256;

export const isWideShift = named('V_LSHLREV_B64_e64', 'V_LSHRREV_B64_e64', 'V_ASHRREV_I64_e64');

export function shiftRow(subtarget: Subtarget): HazardRow {
  return {
    name: 'shift64-high-register',
    about: 'the amount of a 64-bit shift is in the last VGPR of an allocation block',
    on: subtarget.has('gfx90a-insts') && !subtarget.has('gfx940-insts'),
    later: isWideShift,
    inspect(later, search) {
      const register = later.register('src0')?.physicalRegister;
      return endsAllocation(register, search) ? { ...REMEDY_ABSENT, register } : undefined;
    },
    remedy: { kind: 'moveShiftAmount' },
  };
}

/** Whether the instruction just above a shift puts its amount in a safer place. */
export function movesShiftAmount(move: Instruction, shift: Instruction, search: Search): boolean {
  const source = move.register(move.opcode.canonical === 'V_SWAP_B32' ? 'vdst1' : 'src0')?.physicalRegister;
  const amount = shift.register('src0')?.register;
  return move.register('vdst')?.register === amount && endsAllocation(source, search);
}

function endsAllocation(register: PhysicalRegister | undefined, search: Search): boolean {
  const after = (register?.hardwareIndex ?? 0) + 1;
  if (register?.file !== 'vgpr' || after % ALLOCATION_GRANULE !== 0) return false;
  return after === VGPR_COUNT || !isUsed(search, search.fn.physicalRegister(`vgpr${after}`));
}
