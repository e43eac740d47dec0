// A hazard in words. Backquotes set off code.
import type { Instruction } from '../../ir/instruction';
import { registerName } from '../../ir/print';
import { counted } from '../../../shared/counted';
import { remedyOf, shortfall, type Hazard } from './model';
import { isRegister, overlaps, reads, writes } from './terms';

const LONGEST_PATH = 6;

/** Gives what follows an instruction's opcode, such as " on line 3". */
export type Where = (instruction: Instruction) => string;

/** "`$sgpr4` is written by `V_READFIRSTLANE_B32`; 2 wait states lie between, 5 are needed". */
export function describeHazard(hazard: Hazard): string {
  const { row, earlier } = hazard;
  const sharing = describeSharing(hazard, () => '');
  const cause = sharing ?? (earlier === undefined ? row.about : `${row.about}, here after \`${earlier.opcode.name}\``);
  return `${cause}; ${describeDistance(hazard) ?? `it needs ${describeRemedy(hazard)}`}`;
}

/** What the earlier instruction does to the register of the later, if they share one. */
export function describeSharing(hazard: Hazard, where: Where): string | undefined {
  const { row, earlier } = hazard;
  if (earlier === undefined) return undefined;
  const other = `\`${earlier.opcode.name}\`${where(earlier)}`;
  const register = sharedRegister(hazard);
  const name = register && `\`${registerName(register)}\``;
  const prefersRead = 'earlier' in row && row.earlierReads === true;
  if (!prefersRead && writes(earlier, register)) return `${name} is written by ${other}`;
  return reads(earlier, register) ? `${name} is read by ${other}` : undefined;
}

/** Nothing where no count of instructions mends it. */
export function describeDistance(hazard: Hazard): string | undefined {
  const { earlier, distance, need } = hazard;
  const { kind } = remedyOf(hazard);
  if (earlier === undefined || (kind !== 'nops' && kind !== 'vectorNops')) return undefined;
  const between = counted(distance, kind === 'nops' ? 'wait state' : 'VALU instruction');
  return `${between} ${distance === 1 ? 'lies' : 'lie'} between, ${need} ${need === 1 ? 'is' : 'are'} needed`;
}

export function describePath({ path }: Hazard): string {
  const names = path?.map(({ name }) => name) ?? [];
  if (names.length > LONGEST_PATH) names.splice(1, names.length - LONGEST_PATH + 1, '…');
  return names.length === 0 ? '' : `, on the path ${names.join(', ')}`;
}

/** What is missing, as a noun. */
export function describeRemedy(hazard: Hazard): string {
  const remedy = remedyOf(hazard);
  const wait = 'fields' in remedy ? `\`S_WAITCNT_DEPCTR\` for \`${remedy.fields.join('` and `')}\`` : '';
  switch (remedy.kind) {
    case 'nops':
      return counted(shortfall(hazard), 'wait state');
    case 'vectorNops':
      return `${counted(shortfall(hazard), '`V_NOP`')} before it`;
    case 'wait':
      return `${wait} before it`;
    case 'waitAfter':
      return `${wait} after it`;
    case 'waitAround':
      return `${wait} before and after it`;
    case 'idle':
      return '`S_WAITCNT_DEPCTR 0` before it';
    case 'selfMove':
      return 'a `V_MOV_B32` before it';
    case 'nullMove':
      return '`$sgpr_null = S_MOV_B32 0` before it';
    case 'storeWait':
      return '`S_WAITCNT_VSCNT $sgpr_null, 0` before it';
    case 'operand':
      return `a \`${remedy.name}\` of ${hazard.distance}`;
    case 'moveShiftAmount':
      return 'its amount in another register';
    case 'entryPriority':
      return '`S_SETPRIO 2` first in the function';
    case 'raisePriority':
      return 'a priority that is higher by 2';
    case 'exportSequence':
      return '`S_SETPRIO 0` and a wait for the exports after it';
  }
}

/** A row that compares whole instructions has not kept it. */
function sharedRegister({ row, register, earlier, later }: Hazard): Hazard['register'] {
  if (register !== undefined || earlier === undefined || !('counts' in row) || row.counts !== 'VALUs') return register;
  const conflicts = later.operands.filter(isRegister).filter(({ file }) => file === 'vgpr');
  return conflicts.find(({ isDef, register: own }) =>
    isDef ? earlier.operands.some((operand) => overlaps(operand, own)) : writes(earlier, own),
  )?.register;
}
