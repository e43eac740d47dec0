// How a message tells of the operand that ended a register's life.
import type { MachineFunction } from '../../../ir/function';
import type { Operand } from '../../../ir/operands';
import { RegisterFlag } from '../../../syntax/body/nodes';
import type { Fix, Related } from '../../rule';
import { shown } from '../../wording';
import { removeFlag } from '../fixes';

/** Such as "it was killed". */
export function howEnded(ender: Operand): string {
  if (ender.kind !== 'register') return 'a register mask clobbered it';
  return ender.isDef ? 'its last def is `dead`' : 'it was killed';
}

export function endingOf(ender: Operand): Related {
  if (ender.kind !== 'register') return { ...ender.span, message: 'this mask does not preserve it' };
  return { ...ender.span, message: `${shown(ender)} is ${ender.isDef ? 'dead' : 'killed'} here` };
}

/** Dropping `killed` or `dead` only says less, so it is safe. */
export function reviveFixes(fn: MachineFunction, ender: Operand): Fix[] {
  if (ender.kind !== 'register') return [];
  return [removeFlag(fn, ender, ender.isDef ? RegisterFlag.Dead : RegisterFlag.Killed, 'safe')];
}
