// On gfx11.5, a shader runs at priority 2 or more, and drops to 0 after its exports until they are done.
import type { Instruction } from '../../../ir/instruction';
import type { Subtarget } from '../../../target/model';
import { REMEDY_ABSENT, type HazardRow, type InspectedRow } from '../model';
import type { Search } from '../search';
import { isWith, matching, named } from '../terms';

export const NORMAL_PRIORITY = 2;
export const EXPORT_PRIORITY = 0;

const WITHOUT_EXPORTS = /^amdgpu_(?:kernel|cs|cs_chain|cs_chain_preserve)$/;
const CALLED = /^amdgpu_gfx(?:_whole_wave)?$/;

const endsShader = matching(/^(?:S_ENDPGM\w*|SI_RETURN_TO_EPILOG)$/);

export function exportPriorityRows(subtarget: Subtarget): HazardRow[] {
  const row = (lacksRemedy: (later: Instruction, search: Search) => boolean): Omit<InspectedRow, 'later'> => ({
    name: 'export-priority',
    about: 'a shader must run at priority 2 or more, and at 0 while it waits for its exports',
    on: subtarget.has('required-export-priority'),
    when: (_, search) => !WITHOUT_EXPORTS.test(conventionOf(search) ?? ''),
    inspect: (later, search) => (lacksRemedy(later, search) ? REMEDY_ABSENT : undefined),
  });
  return [
    {
      ...row(needsEntryPriority),
      later: (opcode) => opcode.is.EXP || endsShader(opcode),
      remedy: { kind: 'entryPriority' },
    },
    { ...row(isTooLow), later: named('S_SETPRIO'), remedy: { kind: 'raisePriority' } },
    { ...row(lacksSequence), later: ({ is }) => is.EXP, remedy: { kind: 'exportSequence' } },
  ];
}

/** llc takes a function without IR for a plain one. A warning cannot: the IR may merely be missing. */
function conventionOf({ fn, asLlc }: Search): string | undefined {
  return fn.context.irFunction?.callingConvention ?? (asLlc ? '' : undefined);
}

function needsEntryPriority({ opcode }: Instruction, search: Search): boolean {
  const convention = conventionOf(search);
  if (convention === undefined) return false;
  if (opcode.is.EXP ? CALLED.test(convention) : search.fn.info.frame?.hasCalls !== true) return false;
  const top = search.fn.blocks[0]?.first;
  const first = top !== undefined && search.looksPast(top) ? search.neighbour(top, 'next') : top;
  return first?.opcode.canonical !== 'S_SETPRIO' || Number(first.immediate(0)) < NORMAL_PRIORITY;
}

function isTooLow(setting: Instruction, search: Search): boolean {
  const priority = Number(setting.immediate(0));
  if (priority === EXPORT_PRIORITY && search.neighbour(setting, 'previous')?.opcode.is.EXP === true) return false;
  return priority < NORMAL_PRIORITY && conventionOf(search) !== undefined;
}

function lacksSequence(last: Instruction, search: Search): boolean {
  const next = search.neighbour(last, 'next');
  return next?.opcode.is.EXP !== true && !isWith(next, 'S_SETPRIO', EXPORT_PRIORITY);
}
