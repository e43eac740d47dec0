// What several rules need to know about one function, worked out once for each run.
import { hasSoundEdges, reversePostorder } from '../../analysis/control-flow';
import { isSsa, mayHavePhis } from '../../analysis/properties';
import { ReservedRegisters } from '../../analysis/reserved-registers';
import type { Instruction } from '../../ir/instruction';
import { kept, type Defined } from '../../ir/per-function';
import type { Subtarget } from '../../target/model';
import type { RuleContext } from '../rule';
import { isGenericRegister } from './classes';

export function oncePerRun<Value extends Defined>(
  compute: (context: RuleContext) => Value,
): (context: RuleContext) => Value {
  return (context) => kept(context.derived, compute, context);
}

export const inSsaForm = oncePerRun(({ fn }) => isSsa(fn));
export const hasPhis = oncePerRun(({ fn }) => mayHavePhis(fn));
export const edgesAreSound = oncePerRun(({ fn }) => hasSoundEdges(fn));
export const reachableBlocks = oncePerRun(({ fn }) => new Set(reversePostorder(fn)));

/** Whether a line has a fault before its opcode, and so may be meant to define any register. */
export const hasUnreadableDef = oncePerRun(({ fn }) =>
  fn.instructions.some(({ syntax }) => syntax?.problem !== undefined && syntax.problem.start < syntax.opcode.start),
);

/** Those without an allocatable class: generic ones, and those at fault. Most functions have none. */
export const unallocatableRegisters = oncePerRun(({ fn }) =>
  fn.registers.filter(({ registerClass }) => registerClass?.allocatable !== true),
);

export const genericRegisters = oncePerRun((context) => unallocatableRegisters(context).filter(isGenericRegister));

const reservations = oncePerRun(() => new Map<Subtarget, ReservedRegisters>());

export function reservedRegisters(context: RuleContext): ReservedRegisters {
  const bySubtarget = reservations(context);
  const reserved = bySubtarget.get(context.subtarget) ?? new ReservedRegisters(context.fn, context.subtarget);
  bySubtarget.set(context.subtarget, reserved);
  return reserved;
}

/** Whether its operands cannot be taken at their word. Without tables, an unknown opcode is no fault. */
export function isSuspect(context: RuleContext, instruction: Instruction): boolean {
  const merelyUnknown = context.target.architecture === 'other' && !instruction.opcode.known;
  return merelyUnknown ? instruction.syntax?.problem !== undefined : context.isFaulty(instruction);
}
