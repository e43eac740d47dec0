// A kernel's occupancy in words, for its lens and its view.
import { counted } from '../../shared/counted';
import type { Doubt, Limit, Occupancy } from '../analysis/occupancy/index';
import type { Instruction } from '../ir/instruction';
import type { Subtarget } from '../target/model';

const HIDDEN_NEEDS: readonly Doubt[] = ['no-banks', 'calls', 'no-launch'];

/** Such as "4 waves · limited by 122 VGPRs · for 5: 26 fewer VGPRs". */
export function describeOccupancy(occupancy: Occupancy, subtarget: Subtarget): string {
  const { waves, limits, nextWaves, doubts } = occupancy;
  const isUpperBound = doubts.every((doubt) => HIDDEN_NEEDS.includes(doubt));
  const reasons = doubts.map((doubt) => describeDoubt(doubt, subtarget)).join('; ');
  const count = counted(waves, 'wave');
  const figure = doubts.length === 0 ? count : `${isUpperBound ? 'at most' : 'about'} ${count} (${reasons})`;
  if (limits.length === 0) return `${figure} · the most on ${subtarget.cpu || subtarget.label}`;
  const causes = limits.map((limit) => describeLimit(limit, occupancy, subtarget));
  const list = (part: 'cause' | 'remedy'): string => causes.map((each) => each[part]).join(' and ');
  return `${figure} · limited by ${list('cause')} · for ${nextWaves}: ${list('remedy')}`;
}

/** Where the registers that limit the waves peak, or once they are allocated, where the highest is first named. */
export function limitingInstruction({ limits, registers }: Occupancy): Instruction | undefined {
  const { sgpr, vgpr, agpr } = registers;
  const resource = limits[0]?.resource;
  if (resource === 'vgpr') return (agpr.dwords > vgpr.dwords ? agpr : vgpr).instruction;
  return resource === 'sgpr' ? sgpr.instruction : undefined;
}

function describeDoubt(doubt: Doubt, { label }: Subtarget): string {
  switch (doubt) {
    case 'unallocated':
      return 'an estimate from pressure';
    case 'no-frame':
      return 'an estimate before frame lowering';
    case 'guessed-processor':
      return `assuming ${label}`;
    case 'no-banks':
      return 'an estimate without the registers that have no bank yet';
    case 'calls':
      return 'callees not counted';
    case 'no-launch':
      return 'LDS and attributes unknown';
  }
}

function describeLimit(
  { resource, used, allowed }: Limit,
  { registers }: Occupancy,
  subtarget: Subtarget,
): { cause: string; remedy: string } {
  const fewer = (noun: string): string => counted(used - allowed, `fewer ${noun}`);
  switch (resource) {
    case 'vgpr': {
      const counts = { VGPR: registers.vgpr.dwords, AGPR: registers.agpr.dwords };
      if (counts.AGPR > 0 && subtarget.has('gfx90a-insts')) {
        const cause = `${counted(counts.VGPR, 'VGPR')} with ${counted(counts.AGPR, 'AGPR')}`;
        // The AGPRs start at a multiple of four, so that VGPRs go four at a time.
        return { cause, remedy: `${used - allowed} fewer of their ${used}` };
      }
      const over = Object.entries(counts).filter(([, count]) => count > allowed);
      return {
        cause: over.map(([noun, count]) => counted(count, noun)).join(' and '),
        remedy: over.map(([noun, count]) => counted(count - allowed, `fewer ${noun}`)).join(' and '),
      };
    }
    case 'sgpr':
      return { cause: counted(used, 'SGPR'), remedy: fewer('SGPR') };
    case 'lds':
      return { cause: `${counted(used, 'byte')} of LDS`, remedy: fewer('byte') };
    case 'group-size':
      return { cause: `a work-group size of ${used}`, remedy: `a size of ${allowed}` };
    case 'waves-per-eu':
      return { cause: 'amdgpu-waves-per-eu', remedy: 'no maximum there' };
  }
}
