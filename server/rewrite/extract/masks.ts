import { namedMask } from '../../ir/dump-mask';
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { RegisterFlag, type RegisterListSyntax } from '../../syntax/body/nodes';
import type { PhysicalRegister } from '../../target/model';
import type { Omissions } from './omissions';

/** What a file writes for a call's `<regmask $a $b and 9 more...>`. */
export function maskSpelling(call: Instruction, node: RegisterListSyntax, omissions: Omissions): string {
  const { fn } = call.block;
  const named = namedMask(node, fn.target);
  if (named !== undefined) return named.name;
  if (node.unlisted === 0) return customMask(node.registers.map(({ text }) => text));

  omissions.add("all of a call's own register mask, which `-print-regmask-num-regs=-1` prints");
  const name = usualMasks(fn).find((each) => fn.target.registerMask(each) !== undefined);
  const usual = name === undefined ? undefined : fn.target.registerMask(name);
  const kept = readAfter(call).flatMap((register) => [register, ...register.subRegisters]);
  if (name !== undefined && kept.every((register) => usual?.preserves(register))) return name;
  // The allocator has relied on the callee's own mask, so the file's must keep what is live across the call.
  return customMask([...node.registers.map(({ text }) => text), ...kept.map((register) => register.name)]);
}

/** Those of the default calling convention, by the names of all releases. */
function usualMasks({ subtarget }: MachineFunction): string[] {
  const withAgprs = subtarget.has('gfx90a-insts') ? ['csr_amdgpu_gfx90ainsts', 'csr_amdgpu_highregs_with_agprs'] : [];
  return [...withAgprs, 'csr_amdgpu', 'csr_amdgpu_highregs'];
}

/** The allocatable registers that are needed after the call, and that neither it nor a later instruction writes first. */
function readAfter(call: Instruction): PhysicalRegister[] {
  const written = new Set<number>();
  const read = new Set<PhysicalRegister>();
  const visit = (register: PhysicalRegister): void => {
    const isReserved = call.block.fn.subtarget.alwaysReserves(register);
    if (!isReserved && register.units.some((unit) => !written.has(unit))) read.add(register);
  };
  for (let each: Instruction | undefined = call; each !== undefined; each = each.next) {
    const operands = each.opcode.is.debug ? [] : each.operands.filter((operand) => operand.kind === 'register');
    for (const { physicalRegister, reads } of each === call ? [] : operands)
      if (physicalRegister !== undefined && reads) visit(physicalRegister);
    for (const { physicalRegister, flags } of operands)
      if (flags & RegisterFlag.Def) for (const unit of physicalRegister?.units ?? []) written.add(unit);
  }
  for (const { register } of call.block.successors.flatMap(({ liveIns }) => liveIns)) visit(register);
  return [...read];
}

function customMask(names: readonly string[]): string {
  return `CustomRegMask(${[...new Set(names)].map((name) => `$${name}`).join(',')})`;
}
