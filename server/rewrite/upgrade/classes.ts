// The classes that virtual registers get in the target.
import type { MachineFunction } from '../../ir/function';
import type { RegisterOperand } from '../../ir/operands';
import type { FunctionContext } from '../../target/context/model';
import type { RegisterClass, Target } from '../../target/model';
import { counterpartOf } from './opcodes';
import { operandPlan } from './operand-plan';

/** What the target calls a class that it no longer gives to virtual registers. */
export function successorOfClass(
  name: string,
  to: Target,
  { subtargets, guessed }: FunctionContext,
): string | undefined {
  if (to.architecture !== 'amdgpu' || to.registerClass(name)?.allocatable === true) return undefined;
  const { waveSize } = subtargets[0];
  const isOneWaveSize = !guessed && subtargets.every((subtarget) => subtarget.waveSize === waveSize);
  const laneMasks: Record<string, string> = {
    sreg_1: `sreg_${waveSize}`,
    sreg_1_xexec: waveSize === 32 ? 'sreg_32_xm0_xexec' : 'sreg_64_xexec',
  };
  const successor =
    isOneWaveSize && Object.hasOwn(laneMasks, name)
      ? (laneMasks[name] as string)
      : name.replace(/^sreg_(96|\d{3,4})$/, 'sgpr_$1').replace(/^vgpr_lo16$/, 'vgpr_16');
  return to.registerClass(successor)?.allocatable === true ? successor : undefined;
}

/**
 * The registers, by name, that an operand no longer takes whole, each with the subclass that it does take. That only
 * rules out a few physical registers, such as `$m0`. A class is no marker of a release, so the function may be from any
 * of `sources`, whichever tables it was read with.
 */
export function narrowedClasses(fn: MachineFunction, to: Target, sources: readonly Target[]): Map<string, string> {
  const narrowed = new Map<string, string>();
  for (const register of sources.length === 0 ? [] : fn.registers) {
    const name = register.registerClass?.name ?? '';
    const own = to.registerClass(successorOfClass(name, to, fn.context) ?? name);
    if (own === undefined) continue;
    let narrowest: RegisterClass | undefined = own;
    for (const wanted of register.mentions().flatMap((operand) => classesWanted(operand, fn, to, sources)))
      if (narrowest !== undefined && !wanted.hasSubclass(narrowest)) narrowest = narrowest.commonSubclass(wanted);
    if (narrowest !== own && narrowest?.allocatable === true) narrowed.set(register.name, narrowest.name);
  }
  return narrowed;
}

/** Nothing where no source took the register either: that is the test's point, or its fault. */
function classesWanted(
  operand: RegisterOperand,
  { target: from, context }: MachineFunction,
  to: Target,
  sources: readonly Target[],
): RegisterClass[] {
  const { parent, slot, registerClass } = operand;
  const next = counterpartOf(parent.opcode, to);
  if (next === undefined || slot === undefined || registerClass === undefined || operand.subReg !== undefined)
    return [];
  const plan = operandPlan(parent.opcode, next, { from, to });
  if (typeof plan === 'string') return [];
  const nextSlot =
    next.slots[plan.origins.findIndex((origin) => origin.kind === 'kept' && origin.index === operand.index)];
  return context.subtargets.flatMap(({ triple, cpu, features }) => {
    const tookIt = (source: Target): boolean => {
      const slots = source.opcode(parent.opcode.name)?.slots;
      const oldSlot = source === from ? slot : slots?.find(({ name }) => name === slot.name);
      const oldClass = source.registerClass(registerClass.name);
      if (oldSlot === undefined || oldClass === undefined) return false;
      return source.subtarget(triple, cpu, features).slotClass(oldSlot)?.hasSubclass(oldClass) === true;
    };
    if (nextSlot === undefined || !sources.some(tookIt)) return [];
    return to.subtarget(triple, cpu, features).slotClass(nextSlot) ?? [];
  });
}
