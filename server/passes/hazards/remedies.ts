// Writes each remedy, for the pass and for the quick fix.
import { remedyOf, shortfall, type Hazard } from '../../analysis/hazards/model';
import { EXPORT_PRIORITY, NORMAL_PRIORITY } from '../../analysis/hazards/rows/export-priority';
import { hasSourceWait } from '../../analysis/hazards/rows/gfx12';
import { mergeableWaits } from '../../analysis/hazards/rows/mask-write';
import type { Search } from '../../analysis/hazards/search';
import { dependencyWait, waitStatesOf } from '../../analysis/hazards/terms';
import type { WorkingCopy } from '../../ir/edit/working-copy';
import type { Block } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { registerDef, RegisterOperand, type Operand } from '../../ir/operands';
import { RegisterFlag } from '../../syntax/body/nodes';
import { encodeWait, fieldBits } from '../../target/amdgpu/dependency-waits';
import { nullOperand } from '../common/registers';
import { requiredOpcode } from '../common/required-opcode';
import { LONGEST_NOP, type Inserter } from './inserter';
import { moveShiftAmount } from './shift';

/**
 * Gives what it has put before the later instruction, but for what needs hazards of its own mended: that goes to
 * `visit`. Unless the search is as llc's, it deletes nothing and adds only what is missing.
 */
export function applyRemedy(
  inserter: Inserter,
  search: Search,
  hazard: Hazard,
  visit: (made: Instruction) => void,
): Instruction[] {
  const { copy } = inserter;
  const { later } = hazard;
  const remedy = remedyOf(hazard);
  const wait = 'fields' in remedy ? encodeWait(search.subtarget, remedy.fields) : 0;
  switch (remedy.kind) {
    case 'nops':
      addWaitStates(inserter, later, shortfall(hazard));
      return [];
    case 'vectorNops':
      return Array.from({ length: shortfall(hazard) }, () => inserter.before(later, 'V_NOP_e32'));
    case 'wait':
    case 'idle':
      return [inserter.before(later, 'S_WAITCNT_DEPCTR', [wait])];
    case 'waitAround': {
      const lacks = (side: 'previous' | 'next'): boolean => search.asLlc || !hasSourceWait(later, side, search);
      if (lacks('next')) inserter.after(later, 'S_WAITCNT_DEPCTR', [wait]);
      return lacks('previous') ? [inserter.before(later, 'S_WAITCNT_DEPCTR', [wait])] : [];
    }
    case 'waitAfter': {
      const merged = search.asLlc ? mergeableWaits(later, search.subtarget) : [];
      inserter.after(later, 'S_WAITCNT_DEPCTR', [merged.reduce(strongerWait, wait)]);
      for (const old of merged) copy.erase(old);
      return [];
    }
    case 'selfMove':
      return [inserter.before(later, 'V_MOV_B32_e32', selfMove(later.register('src0') as RegisterOperand))];
    case 'nullMove':
      return [inserter.before(later, 'S_MOV_B32', [nullOperand(copy.target, RegisterFlag.Def), 0])];
    case 'storeWait':
      return [inserter.before(later, 'S_WAITCNT_VSCNT', [nullOperand(copy.target, RegisterFlag.Undef), 0])];
    case 'operand':
      if (later.field(remedy.name) !== hazard.distance)
        copy.replaceOperand(later.operand(remedy.name) as Operand, hazard.distance);
      return [];
    case 'moveShiftAmount':
      return moveShiftAmount(inserter, later, visit);
    case 'entryPriority':
      return [setEntryPriority(copy)];
    case 'raisePriority':
      copy.replaceOperand(later.operand(0) as Operand, Number(later.immediate(0)) + NORMAL_PRIORITY);
      return [];
    case 'exportSequence':
      awaitExports(inserter, later, search.neighbour(later, 'next')?.opcode.canonical === 'S_ENDPGM');
      return [];
  }
}

/** Lengthens an `S_NOP` that is there already, as far as that goes. */
function addWaitStates(inserter: Inserter, later: Instruction, waitStates: number): void {
  const nop = later.previous?.opcode.canonical === 'S_NOP' ? later.previous : undefined;
  const room = nop?.immediate(0) === undefined ? 0 : Math.max(0, LONGEST_NOP - waitStatesOf(nop));
  const added = Math.min(room, waitStates);
  if (nop !== undefined && added > 0)
    inserter.copy.replaceOperand(nop.operand(0) as Operand, waitStatesOf(nop) + added - 1);
  inserter.nops(later, waitStates - added);
}

/** Takes the lower value of each field. Only `va_sdst` can differ in more than one bit. */
function strongerWait(wait: number, other: Instruction): number {
  const bits = fieldBits(['va_sdst']);
  const theirs = dependencyWait(other) as number;
  return (wait & theirs & ~bits) | Math.min(wait & bits, theirs & bits);
}

function selfMove(source: RegisterOperand): RegisterOperand[] {
  const { Dead, Undef, Killed } = RegisterFlag;
  const isUndef = source.has(Undef);
  return [
    registerDef(source.register, undefined, isUndef ? Dead : 0),
    new RegisterOperand(source.register, undefined, isUndef ? Undef : Killed),
  ];
}

function setEntryPriority(copy: WorkingCopy): Instruction {
  const entry = copy.fn.blocks[0] as Block;
  const made = copy.create(requiredOpcode(copy.target, 'S_SETPRIO'), [NORMAL_PRIORITY]);
  return copy.insertAt(entry, entry.first, made);
}

function awaitExports(inserter: Inserter, lastExport: Instruction, endsShader: boolean): void {
  let at = inserter.after(lastExport, 'S_SETPRIO', [EXPORT_PRIORITY]);
  if (!endsShader) at = inserter.after(at, 'S_WAITCNT_EXPCNT', [nullOperand(inserter.copy.target, 0), 0]);
  at = inserter.after(inserter.after(at, 'S_NOP', [0]), 'S_NOP', [0]);
  if (!endsShader) inserter.after(at, 'S_SETPRIO', [NORMAL_PRIORITY]);
}
