import type { RegisterOperand } from '../../ir/operands';
import { memoize } from '../../syntax/memoize';
import { DWORD_BITS } from '../../target/amdgpu/registers';
import type { PhysicalRegister, Subtarget } from '../../target/model';
import type { Rule } from '../../verify/rule';
import { shown } from '../../verify/wording';
import { isProcessorNamed } from './processor';

/** Registers by the start of their names, with the first generation to have them. */
const LATER_REGISTERS: readonly (readonly [RegExp, number])[] = [
  [/^flat_scr/, 7],
  [/^xnack_mask/, 8],
  [/^src_(?:shared|private|pops)_|^ttmp(?:.*ttmp)?1[2-5]$/, 9],
  [/^sgpr_null/, 10],
];

const lacksOf = memoize((subtarget: Subtarget) =>
  memoize((register: PhysicalRegister) => (register.known ? lackOfPhysical(register, subtarget) : '')),
);

export const unavailableRegister: Rule = {
  code: 'unavailable-register',
  severity: 'warning',
  stage: 'lint',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  perSubtarget: true,
  docs: {
    what: 'The processor does not have this register.',
    why: 'llc knows one set of names for all processors, and merely reserves those that do not exist. Files that name no processor are not checked.',
    bad: '«$agpr0» = IMPLICIT_DEF',
    good: '$vgpr0 = IMPLICIT_DEF',
  },
  checkInstruction(context, instruction) {
    const lacks = lacksOf(context.subtarget);
    // Implicit operands come from the opcode or from a calling convention, the same for all processors.
    for (let index = 0; index < instruction.explicitCount; index++) {
      const operand = instruction.operands[index];
      if (operand?.kind !== 'register' || operand.isImplicit) continue;
      const lack = operand.register.virtual ? lackOfVirtual(operand, context.subtarget) : lacks(operand.register);
      if (lack !== '' && isProcessorNamed(context)) return context.report(operand.span, `${shown(operand)} ${lack}`);
    }
  },
};

/** Empty if the processor has the register. */
function lackOfVirtual({ file, isDef }: RegisterOperand, subtarget: Subtarget): string {
  return isDef && file === 'agpr' ? lackOfAccumulators(subtarget) : '';
}

function lackOfAccumulators(subtarget: Subtarget): string {
  return subtarget.has('mai-insts') ? '' : 'is an AGPR, and the processor has none';
}

function lackOfPhysical({ name, file, bits }: PhysicalRegister, subtarget: Subtarget): string {
  if (file === 'agpr') return lackOfAccumulators(subtarget);
  const [, kind, first] = /^([sv]gpr)(\d+)/.exec(name) ?? [];
  if (kind === undefined) {
    const since = LATER_REGISTERS.find(([pattern]) => pattern.test(name))?.[1] ?? 0;
    return subtarget.generation < since ? `does not exist before gfx${since}` : '';
  }
  const count = kind === 'sgpr' ? scalarCount(subtarget) : subtarget.has('1024-addressable-vgprs') ? 1024 : 256;
  return Number(first) + bits / DWORD_BITS > count ? `lies past the processor's last, \`$${kind}${count - 1}\`` : '';
}

function scalarCount({ generation }: Subtarget): number {
  if (generation >= 10) return 106;
  return generation >= 8 ? 102 : 104;
}
