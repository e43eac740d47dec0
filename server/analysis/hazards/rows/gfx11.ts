// Forwarding between the units of gfx11 and gfx12.
import type { Instruction } from '../../../ir/instruction';
import type { Register } from '../../../ir/virtual-register';
import { specialRegister } from '../../../target/amdgpu/registers';
import type { Subtarget } from '../../../target/model';
import { ENDED, endedBy, type HazardRow, type Hit, type OpcodeTest, type Query, type SearchedRow } from '../model';
import type { Search } from '../search';
import {
  inSlot,
  isMemory,
  isMemoryOrExport,
  isRegister,
  isTrans,
  isValu,
  isVgprSource,
  reads,
  waitsFor,
  writes,
} from '../terms';
import { endsMemoryRead } from './gfx10';

/** The largest `waitvdst`, which waits for nothing. */
const NO_VALU_WAIT = 15;

const isLdsDirect: OpcodeTest = ({ is }) => is.LDSDIR;
const touches = (earlier: Instruction, { register }: Query): boolean =>
  reads(earlier, register) || writes(earlier, register);
const drainsValus = (passed: Instruction): boolean => isMemoryOrExport(passed.opcode) || waitsFor(passed, 'va_vdst');

export function gfx11Rows(subtarget: Subtarget): HazardRow[] {
  const { generation } = subtarget;
  const waitsForSources = (passed: Instruction): boolean => passed.immediate('waitvsrc') === 0n;
  return [
    valuLdsDirect(subtarget),
    {
      name: 'vmem-lds-direct',
      about: 'a direct or parameter load from LDS overwrites a VGPR that a memory instruction is still using',
      on: generation >= 11,
      earlier: isMemory,
      later: isLdsDirect,
      when: (later, search) => !waitsForSources(later) || search.isAbsent(later.operand('waitvsrc')),
      each: inSlot('vdst'),
      matches: touches,
      step: endedBy((passed) => endsMemoryRead(passed) || passed.opcode.is.EXP || waitsForSources(passed)),
      counts: 'nothing',
      need: 1,
      remedy: generation >= 12 ? { kind: 'operand', name: 'waitvsrc' } : { kind: 'wait', fields: ['vm_vsrc'] },
    },
    partialForwarding(subtarget),
    {
      name: 'trans-use',
      about: 'a VALU reads the result of a transcendental instruction',
      on: subtarget.has('valu-trans-use-hazard'),
      earlier: isTrans,
      later: isValu,
      each: isVgprSource,
      step(passed, metTrans) {
        if (drainsValus(passed) || (passed.opcode.is.TRANS && metTrans === 1)) return ENDED;
        return passed.opcode.is.TRANS ? 1 : metTrans;
      },
      counts: 'VALUs',
      need: 6,
      llc: { everyPath: true },
      remedy: { kind: 'wait', fields: ['va_vdst'] },
    },
  ];
}

/** The distance is what `waitvdst` may be at most. A TRANS runs beside other VALUs, so with one it must be 0. */
function valuLdsDirect({ generation }: Subtarget): HazardRow {
  const common = {
    name: 'valu-lds-direct',
    about: 'a direct or parameter load from LDS overwrites a VGPR that a VALU is still using',
    on: generation >= 11,
    later: isLdsDirect,
  };
  const step = endedBy(({ opcode }) => isMemoryOrExport(opcode));
  const nearest: SearchedRow = {
    ...common,
    earlier: isValu,
    matches: touches,
    step,
    counts: 'VALUs',
    need: NO_VALU_WAIT,
  };
  const pastTrans: SearchedRow = {
    ...nearest,
    matches: (earlier, query, metTrans) => (metTrans === 1 || earlier.opcode.is.TRANS) && touches(earlier, query),
    step(passed, metTrans, query) {
      if (passed.opcode.is.VALU && touches(passed, query)) return ENDED;
      return step(passed, passed.opcode.is.TRANS ? 1 : metTrans, query);
    },
  };
  const inspect = (later: Instruction, search: Search): Hit | undefined => {
    const operand = later.register('vdst');
    const query = { search, later, operand, register: operand?.register };
    if (search.asLlc) return waitAsLlc(nearest, query);
    const need = search.isAbsent(later.operand('waitvdst')) ? NO_VALU_WAIT : later.field('waitvdst');
    const hit = search.run(nearest, query);
    const overtaken = hit && search.run(pastTrans, query);
    return overtaken ? { ...overtaken, operand, distance: 0, need } : hit && { ...hit, operand, need };
  };
  return { ...common, inspect, remedy: { kind: 'operand', name: 'waitvdst' } };
}

/** llc writes the operand anew in any case, and heeds each TRANS that it looks at. */
function waitAsLlc(row: SearchedRow, query: Query): Hit {
  let sawTrans = false;
  const matches = (earlier: Instruction): boolean => {
    sawTrans ||= earlier.opcode.is.TRANS;
    return touches(earlier, query);
  };
  const distance = query.search.run({ ...row, matches }, query)?.distance ?? NO_VALU_WAIT;
  return { earlier: undefined, register: query.register, distance: sawTrans ? 0 : distance, need: Infinity };
}

/** How far a search has come in the pattern: a VALU, a SALU that writes `$exec`, a second VALU, the reader. */
const enum Forwarding {
  /** The low bits count the VALUs passed until the second one is met, and then those passed since. */
  Count = 7,
  MetSecond = 8,
  MetExec = 16,
  /** From here up, a bit for each source whose nearest writer has been passed. */
  FirstSource = 32,
}
const MOST_AFTER_SECOND = 4;
const MOST_BETWEEN_WRITERS = 2;

function partialForwarding(subtarget: Subtarget): SearchedRow {
  const exec = specialRegister(subtarget.target, 'exec');
  const newlyWritten = (valu: Instruction, { later }: Query, state: number): number =>
    vgprSources(later).reduce(
      (bits, source, at) => bits | (writes(valu, source) ? Forwarding.FirstSource << at : 0),
      0,
    ) & ~state;
  return {
    name: 'partial-forwarding',
    about: 'a VALU reads two VGPRs of which one was written before a change of `$exec` and one after',
    on: subtarget.generation === 11 && subtarget.waveSize === 64,
    earlier: isValu,
    later: isValu,
    when: (later) => vgprSources(later).length > 1,
    matches: (earlier, query, state) => (state & Forwarding.MetExec) !== 0 && newlyWritten(earlier, query, state) !== 0,
    step(passed, state, query) {
      const { is } = passed.opcode;
      const metSecond = (state & Forwarding.MetSecond) !== 0;
      if (drainsValus(passed)) return ENDED;
      if (!is.VALU) return metSecond && is.SALU && writes(passed, exec) ? state | Forwarding.MetExec : state;
      const written = newlyWritten(passed, query, state);
      if (!metSecond && written !== 0) return Forwarding.MetSecond | written;
      const most = metSecond ? MOST_BETWEEN_WRITERS : MOST_AFTER_SECOND;
      return (state & Forwarding.Count) === most ? ENDED : (state + 1) | written;
    },
    counts: 'VALUs',
    need: MOST_AFTER_SECOND + MOST_BETWEEN_WRITERS + 2,
    llc: { everyPath: true },
    remedy: { kind: 'wait', fields: ['va_vdst'] },
  };
}

function vgprSources({ operands }: Instruction): Register[] {
  const sources: Register[] = [];
  for (const operand of operands) {
    if (isRegister(operand) && isVgprSource(operand) && !sources.includes(operand.register))
      sources.push(operand.register);
  }
  return sources;
}
