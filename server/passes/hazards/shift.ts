// Takes the amount of a 64-bit shift out of the last VGPR of an allocation block.
import { overlaps } from '../../analysis/hazards/terms';
import type { Instruction } from '../../ir/instruction';
import { registerDef, RegisterOperand } from '../../ir/operands';
import { RegisterFlag } from '../../syntax/body/nodes';
import type { PhysicalRegister } from '../../target/model';
import { vgprsName } from '../common/registers';
import type { Inserter } from './inserter';

const { Killed, Undef, Renamable } = RegisterFlag;

/** Gives what it has put before the shift and not handed to `visit`. */
export function moveShiftAmount(
  inserter: Inserter,
  shift: Instruction,
  visit: (made: Instruction) => void,
): Instruction[] {
  const { copy } = inserter;
  const [result, amount] = [shift.register('vdst'), shift.register('src0')] as [RegisterOperand, RegisterOperand];
  const value = shift.register('src1');
  const vgprs = (first: number, count = 1): PhysicalRegister => copy.fn.physicalRegister(vgprsName(first, count));
  const indexOf = ({ physicalRegister }: RegisterOperand): number => physicalRegister?.hardwareIndex ?? 0;
  const rename = (operand: RegisterOperand, register: PhysicalRegister, flags: number): void =>
    copy.updateOperand(operand, { register, flags: flags & ~Renamable });

  if (value?.register !== result.register) {
    const low = vgprs(indexOf(result));
    const source = amount.with({ flags: amount.flags & (Killed | Undef) });
    visit(inserter.before(shift, 'V_MOV_B32_e32', [registerDef(low), source]));
    rename(amount, low, amount.flags | Killed);
    return [];
  }

  // The result has no room, as it is also the value, so another register lends its place.
  const count = overlaps(result, amount.register) ? 2 : 1;
  let spare = 0;
  while (shift.operands.some((operand) => overlaps(operand, vgprs(spare, count)))) spare += count;
  const first = indexOf(amount) - count + 1;
  const pairs = Array.from({ length: count }, (_, at) => [vgprs(spare + at), vgprs(first + at)] as const);
  const wait = inserter.before(shift, 'S_WAITCNT', [0]);
  for (const [lent, own] of pairs) visit(inserter.before(shift, 'V_SWAP_B32', swapOperands(lent, own, Undef)));
  let last = shift;
  for (const [lent, own] of pairs) last = inserter.after(last, 'V_SWAP_B32', swapOperands(own, lent, 0));
  rename(amount, vgprs(spare + count - 1), (amount.flags & ~Killed) | Undef);
  if (count === 2) {
    rename(result, vgprs(spare, count), result.flags);
    rename(value, vgprs(spare, count), (value.flags & ~Killed) | Undef);
  }
  return [wait];
}

function swapOperands(a: PhysicalRegister, b: PhysicalRegister, useFlags: number): RegisterOperand[] {
  const uses = [b, a].map((register) => new RegisterOperand(register, undefined, useFlags));
  return [registerDef(a), registerDef(b), ...uses];
}
