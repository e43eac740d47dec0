// What a nop or another remedy is for: the hazards that would appear or grow without it.
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import type { Steps } from '../../ir/steps';
import { catalogue } from './catalogue';
import { REMEDY_ABSENT, shortfall, type Hazard, type Remedy } from './model';
import { EXPORT_PRIORITY, NORMAL_PRIORITY } from './rows/export-priority';
import { isWideShift, movesShiftAmount } from './rows/shift';
import { Search } from './search';
import { drainsCounter, isVectorNop, isWith, named } from './terms';
import { unresolvedHazards } from './unresolved';

/** At most this many instructions stand on either side of a shift to move its amount. */
const SHIFT_REMEDY_LENGTH = 4;

const isScalarPadding = named('S_NOP', 'S_WAITCNT_DEPCTR');
const isCounterRemedy = named('S_WAITCNT', 'S_WAITCNT_VSCNT', 'S_WAITCNT_LGKMCNT', 'S_SETPRIO');
const isInShiftRemedy = named('S_WAITCNT', 'V_SWAP_B32', 'V_MOV_B32_e32');

/** Whether it does nothing but pass time or wait for a dependency. */
export function isPadding({ opcode }: Pick<Instruction, 'opcode'>): boolean {
  return isScalarPadding(opcode) || isVectorNop(opcode);
}

/** Each as it would be without the instruction. */
export function* hazardsCoveredBy(remedy: Instruction): Steps<Hazard[]> {
  const { fn } = remedy.block;
  const search = new Search(fn, fn.subtarget);
  const byPosition = exportSequenceOf(remedy, search) ?? shiftServedBy(remedy, search);
  if (byPosition !== undefined) return [byPosition];
  if (remedy.opcode.is.LDSDIR) return awaitedByOperands(remedy, search);
  if (!isPadding(remedy) && !isCounterRemedy(remedy.opcode) && !isIdleMove(remedy)) return [];
  const without = yield* unresolvedHazards(fn, fn.subtarget, new Set([remedy]));
  return without.filter((hazard) => isLessIn(search, hazard));
}

/** Whether some padding covers a hazard of the instruction after it, which shows that llc's pass has run. */
export function paddingCoversHazard(fn: MachineFunction): boolean {
  const padding = fn.select((opcode) => isPadding({ opcode })).filter(isBare);
  if (padding.length === 0) return false;
  const asItStands = new Search(fn, fn.subtarget);
  const without = new Search(fn, fn.subtarget, { absent: new Set(padding) });
  const isCovered = (later: Instruction | undefined): boolean =>
    later?.isBroken === false &&
    catalogue(fn.subtarget).some(
      (row) => row.later(later.opcode) && without.find(row, later) !== undefined && !asItStands.find(row, later),
    );
  return padding.some((nop) => !without.isAbsent(nop.next) && isCovered(without.neighbour(nop, 'next')));
}

/** Tests give a nop further operands to keep values alive. llc never does. */
function isBare({ operands, opcode }: Instruction): boolean {
  return operands.length <= opcode.slots.length + opcode.implicitUses.length;
}

function isLessIn(search: Search, hazard: Hazard): boolean {
  const other = search.find(hazard.row, hazard.later);
  return other === undefined || shortfall(other) < shortfall(hazard);
}

/** `$sgpr_null = S_MOV_B32 0`, or a move of a VGPR to itself. */
function isIdleMove(move: Instruction): boolean {
  const [to, from] = [move.register(0)?.register, move.register(1)?.register];
  const { canonical } = move.opcode;
  return canonical === 'S_MOV_B32' ? to?.name === 'sgpr_null' : canonical === 'V_MOV_B32_e32' && to === from;
}

function awaitedByOperands(load: Instruction, asItStands: Search): Hazard[] {
  const { fn } = load.block;
  const search = new Search(fn, fn.subtarget, {
    absent: new Set([load.operand('waitvdst'), load.operand('waitvsrc')]),
  });
  return catalogue(fn.subtarget)
    .filter(({ remedy }) => remedy?.kind === 'operand')
    .flatMap((row) => search.find(row, load) ?? [])
    .filter(({ row }) => asItStands.find(row, load) === undefined);
}

function exportSequenceOf(member: Instruction, search: Search): Hazard | undefined {
  let at: Instruction | undefined = member;
  const pass = (fits: boolean): void => {
    if (fits) at = search.neighbour(at, 'previous');
  };
  pass(isWith(at, 'S_SETPRIO', NORMAL_PRIORITY));
  pass(isWith(at, 'S_NOP', 0));
  pass(isWith(at, 'S_NOP', 0));
  pass(drainsCounter(at, 'S_WAITCNT_EXPCNT'));
  const lastExport = isWith(at, 'S_SETPRIO', EXPORT_PRIORITY) ? search.neighbour(at, 'previous') : undefined;
  return lastExport?.opcode.is.EXP ? hazardWith('exportSequence', lastExport, search) : undefined;
}

/** The move changes which register the shift reads, so deleting it would bring no hazard back. */
function shiftServedBy(member: Instruction, search: Search): Hazard | undefined {
  if (!isInShiftRemedy(member.opcode)) return undefined;
  const nearby = (from: Instruction, side: 'previous' | 'next'): Instruction | undefined => {
    let at = search.neighbour(from, side);
    for (let left = SHIFT_REMEDY_LENGTH; at !== undefined && left > 0; left--) {
      if (at.opcode.canonical !== 'V_SWAP_B32' && !isPadding(at)) break;
      at = search.neighbour(at, side);
    }
    return at !== undefined && isWideShift(at.opcode) ? at : undefined;
  };
  const swaps = member.opcode.canonical === 'V_SWAP_B32';
  for (const shift of [nearby(member, 'next'), swaps ? nearby(member, 'previous') : undefined]) {
    let move = search.neighbour(shift, 'previous');
    while (move !== undefined && isPadding(move)) move = search.neighbour(move, 'previous');
    if (shift === undefined || move === undefined || !isInShiftRemedy(move.opcode)) continue;
    const isPart =
      move === member || (move.opcode.canonical === 'V_SWAP_B32' && (swaps || isWith(member, 'S_WAITCNT', 0)));
    if (isPart && movesShiftAmount(move, shift, search)) return hazardWith('moveShiftAmount', shift, search);
  }
  return undefined;
}

function hazardWith(kind: Remedy['kind'], later: Instruction, { subtarget }: Search): Hazard | undefined {
  const row = catalogue(subtarget).find(({ remedy }) => remedy?.kind === kind);
  return row && { ...REMEDY_ABSENT, row, later };
}
