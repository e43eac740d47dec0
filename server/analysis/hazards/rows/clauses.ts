// With XNACK, a run of memory instructions may be replayed after a page fault, so none may overwrite another's input.
import type { Instruction } from '../../../ir/instruction';
import { isDef } from '../../../ir/operands';
import { mayUseXnack } from '../../../target/amdgpu/features';
import { isVmem } from '../../../target/amdgpu/opcode-classes';
import type { Subtarget } from '../../../target/model';
import type { HazardRow, Hit, OpcodeTest } from '../model';
import type { Search } from '../search';
import { isHeader, isSmem, reads } from '../terms';
import { isUsed } from '../used-registers';

/** How many instructions llc remembers, without and with AGPRs in the function. */
const SHORT_MEMORY = 5;
const LONG_MEMORY = 19;
/** Since this release, code for no stated mode must run with XNACK too. */
const FIRST_RELEASE_WITH_ANY_XNACK = 12;

export function clauseRows(subtarget: Subtarget): HazardRow[] {
  const { generation, target } = subtarget;
  const on = target.release < FIRST_RELEASE_WITH_ANY_XNACK ? subtarget.has('xnack') : mayUseXnack(subtarget);
  return [
    {
      name: 'smem-clause',
      about: 'a run of scalar memory instructions could not be replayed after a page fault',
      on,
      later: isSmem,
      inspect: (later, search) => conflictInRun(later, search, isSmem),
    },
    {
      name: 'vmem-clause',
      about: 'a run of vector memory instructions could not be replayed after a page fault',
      on: on && (generation === 8 || generation === 9),
      later: isVmem,
      inspect: (later, search) => conflictInRun(later, search, isVmem),
    },
  ];
}

function conflictInRun(later: Instruction, search: Search, isOfKind: OpcodeTest): Hit | undefined {
  const run = runAbove(later, search, isOfKind);
  if (run.length === 0) return undefined;
  const loading = run.find((member) => member.operands.some(isDef));
  if (loading === undefined) return undefined;
  const members = [later, ...run];
  for (const writer of members) {
    for (const { register } of writer.operands.filter(isDef)) {
      const reader = members.find((member) => reads(member, register));
      if (reader === undefined) continue;
      const earlier = run.find((member) => member === writer || member === reader) ?? loading;
      return { earlier, register, distance: 0, need: 1 };
    }
  }
  return later.opcode.is.mayStore ? { earlier: loading, register: undefined, distance: 0, need: 1 } : undefined;
}

/** The nearest first. It is in file order, whatever the control flow. */
function runAbove(later: Instruction, search: Search, isOfKind: OpcodeTest): Instruction[] {
  const { blocks } = search.fn;
  const run: Instruction[] = [];
  let at = later.previous;
  for (let { index } = later.block; index >= 0; at = blocks[--index]?.last) {
    for (; at !== undefined; at = at.previous) {
      const isSkipped = isHeader(at) || (at.opcode.is.meta && at.bundle === undefined);
      if (isSkipped || search.isAbsent(at) || search.unseen.has(at)) continue;
      if (!isOfKind(at.opcode) || (run.length >= SHORT_MEMORY && run.length === search.fact(longestRun))) return run;
      run.push(at);
    }
  }
  return run;
}

function longestRun(search: Search): number {
  const agpr = search.fn.target.register('agpr0');
  return agpr !== undefined && isUsed(search, agpr) ? LONG_MEMORY : SHORT_MEMORY;
}
