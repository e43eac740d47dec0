// What several rules need to know about one function, worked out once for each run.
import { hasSoundEdges, reversePostorder } from '../../analysis/control-flow';
import { isSsa, mayHavePhis } from '../../analysis/properties';
import { ReservedRegisters } from '../../analysis/reserved-registers';
import type { Instruction } from '../../ir/instruction';
import type { VirtualRegister } from '../../ir/virtual-register';
import { memoize } from '../../syntax/memoize';
import type { Subtarget } from '../../target/model';
import type { RuleContext } from '../rule';

export function oncePerRun<Value>(compute: (context: RuleContext) => Value): (context: RuleContext) => Value {
  const once = memoize(compute);
  // Whoever asks depends on the function, as if it had read that itself.
  return (context) => (void context.fn, once(context));
}

export const inSsaForm = oncePerRun(({ fn }) => isSsa(fn));
export const hasPhis = oncePerRun(({ fn }) => mayHavePhis(fn));
export const edgesAreSound = oncePerRun(({ fn }) => hasSoundEdges(fn));
export const reachableBlocks = oncePerRun(({ fn }) => new Set(reversePostorder(fn)));

const registersByClass = oncePerRun(({ fn }) => {
  const groups = new Map<string | undefined, [VirtualRegister, ...VirtualRegister[]]>();
  fn.registers.forEach(
    (register) => groups.get(register.className)?.push(register) ?? groups.set(register.className, [register]),
  );
  return [...groups.values()];
});

/** `test` may look only at a register's class or bank, as it is asked once for each. */
export function registersWhere(context: RuleContext, test: (register: VirtualRegister) => boolean): VirtualRegister[] {
  return registersByClass(context).flatMap((group) => (test(group[0]) ? group : []));
}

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
