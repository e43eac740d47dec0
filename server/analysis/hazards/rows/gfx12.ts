// Instructions of gfx12 and gfx1250 that need company. llc adds most of it again each time that it runs.
import type { Instruction } from '../../../ir/instruction';
import type { Subtarget } from '../../../target/model';
import { endedBy, REMEDY_ABSENT, type HazardRow, type Hit, type SearchedRow } from '../model';
import type { Search } from '../search';
import { anything, hardwareRegister, isGetreg, isSetreg, isVectorNop, isWith, named, reads, waitsFor } from '../terms';

/** `STATUS`, `STATE_PRIV`, `EXCP_FLAG_PRIV` and `EXCP_FLAG_USER`. */
const UNSETTLED_REGISTERS = [2, 4, 17, 18];
/** The whole operand: bit 0 of `MODE`. */
const MODE_OPERAND = 1;
const NOPS_BEFORE_MODE = 2;

export function gfx12Rows(subtarget: Subtarget): HazardRow[] {
  const on = subtarget.has('gfx1250-insts');
  const scratchBase = (half: string, id: number, source: string): SearchedRow => {
    const base = subtarget.target.register(`src_flat_scratch_base_${half}`);
    return {
      name: 'scratch-base',
      about: 'the scratch base is read after a write of the SGPR that it is mistaken for',
      on,
      earlier: anything,
      later: anything,
      when: (later) => reads(later, base) || (isGetreg(later.opcode) && hardwareRegister(later) === id),
      words: ['$src_flat_scratch_base', 'GETREG'],
      register: subtarget.target.register(source),
      step: endedBy((passed) => waitsFor(passed, 'sa_sdst') && waitsFor(passed, 'va_sdst')),
      counts: 'scalarWrites',
      need: 10,
      remedy: { kind: 'wait', fields: ['sa_sdst', 'va_sdst'] },
    };
  };
  return [
    {
      name: 'getreg-idle',
      about: 'a status register is read while earlier instructions may still change it',
      on,
      later: isGetreg,
      when: (later) => UNSETTLED_REGISTERS.includes(hardwareRegister(later)),
      inspect: () => REMEDY_ABSENT,
      isMended: (later, search) => isWith(search.neighbour(later, 'previous'), 'S_WAITCNT_DEPCTR', 0),
      remedy: { kind: 'idle' },
    },
    {
      name: 'async-barrier-arrive',
      about: 'an asynchronous barrier arrival must not overlap the register reads of other memory instructions',
      on: subtarget.generation >= 12,
      later: named('DS_ATOMIC_ASYNC_BARRIER_ARRIVE_B64'),
      inspect: () => REMEDY_ABSENT,
      isMended: (later, search) => hasSourceWait(later, 'previous', search) && hasSourceWait(later, 'next', search),
      remedy: { kind: 'waitAround', fields: ['vm_vsrc'] },
    },
    scratchBase('lo', 20, 'sgpr102'),
    scratchBase('hi', 21, 'sgpr103'),
    {
      name: 'setreg-mode',
      about: '`MODE` is set without two `V_NOP`s before it',
      on,
      later: isSetreg,
      when: (later) => later.field('simm16') === MODE_OPERAND,
      inspect: nopsBeforeMode,
      remedy: { kind: 'vectorNops' },
    },
  ];
}

export function hasSourceWait(arrival: Instruction, side: 'previous' | 'next', search: Search): boolean {
  return waitsFor(search.neighbour(arrival, side), 'vm_vsrc');
}

function nopsBeforeMode(later: Instruction, search: Search): Hit {
  let distance = 0;
  let at = search.asLlc ? undefined : search.neighbour(later, 'previous');
  for (; at !== undefined && isVectorNop(at.opcode) && distance < NOPS_BEFORE_MODE; distance++)
    at = search.neighbour(at, 'previous');
  return { ...REMEDY_ABSENT, distance, need: NOPS_BEFORE_MODE };
}
