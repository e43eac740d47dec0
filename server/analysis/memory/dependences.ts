// The instructions that registers and side effects force to stay before or after a given one.
import { hasSideEffects, mayLoad, mayStore } from '../../ir/effects';
import type { Instruction } from '../../ir/instruction';
import type { RegisterOperand } from '../../ir/operands';
import { MemoryFlag, RegisterFlag } from '../../syntax/body/nodes';
import { effectiveOperands, partsOf } from '../register-parts';

/** Those of `region` that depend on `origin`, or that it depends on, directly or through others. */
export function orderedWith(origin: Instruction, region: readonly Instruction[]): Set<Instruction> {
  const index = region.indexOf(origin);
  return new Set([
    ...chainFrom(origin, region.slice(index + 1)),
    ...chainFrom(origin, region.slice(0, index).reverse()),
  ]);
}

/** `others` lead away from `origin`, in either direction. */
function chainFrom(origin: Instruction, others: readonly Instruction[]): Instruction[] {
  const read = new Set<number>();
  const written = new Set<number>();
  /** Two writes whose results are both unused, as most of `$scc` are, may come in any order. */
  const clobbered = new Set<number>();
  const isDead = (operand: RegisterOperand): boolean => operand.has(RegisterFlag.Dead);
  const conflicts = (operand: RegisterOperand): boolean =>
    partsOf(operand).some(
      (part) => written.has(part) || (operand.isDef && read.has(part)) || (!isDead(operand) && clobbered.has(part)),
    );
  const chain = [];
  let hasAccess = false;
  let hasBarrier = false;
  for (const instruction of [origin, ...others]) {
    const operands = effectiveOperands(instruction).filter(
      (operand): operand is RegisterOperand => operand.kind === 'register' && (operand.isDef || operand.reads),
    );
    const isBarrier = hasSideEffects(instruction);
    const isAccess = isBarrier || mayStore(instruction) || (mayLoad(instruction) && !loadsConstant(instruction));
    const isHeld: boolean = (isBarrier && hasAccess) || (isAccess && hasBarrier);
    if (instruction !== origin && !isHeld && !operands.some(conflicts)) continue;
    hasAccess ||= isAccess;
    hasBarrier ||= isBarrier;
    if (instruction !== origin) chain.push(instruction);
    for (const operand of operands) {
      const parts = operand.isDef ? (isDead(operand) ? clobbered : written) : read;
      for (const part of partsOf(operand)) parts.add(part);
    }
  }
  return chain;
}

function loadsConstant({ memory }: Instruction): boolean {
  const constant = MemoryFlag.Invariant | MemoryFlag.Dereferenceable;
  return memory.length > 0 && memory.every(({ flags }) => (flags & constant) === constant);
}
