import { memoryOpcode, type Encoding } from '../../analysis/memory/opcodes';
import { AddressSpace, describeAddressSpace } from '../../analysis/memory/operands';
import type { Instruction } from '../../ir/instruction';
import type { Rule } from '../../verify/rule';
import { replaceText } from '../../verify/suggest';

const { Global, Region, Local, Constant, Private } = AddressSpace;
const isOffChip = (space: number): boolean => space !== Region && space !== Local && space !== Private;

/** The address spaces that an encoding can reach, and the one that it usually does. */
const REACH: Partial<Record<Encoding, { usual: number; reaches(space: number): boolean }>> = {
  ds: { usual: Local, reaches: (space) => space === Local || space === Region },
  scratch: { usual: Private, reaches: (space) => space === Private },
  global: { usual: Global, reaches: isOffChip },
  scalar: { usual: Constant, reaches: isOffChip },
};

export const mmoAddressSpace: Rule = {
  code: 'mmo-address-space',
  severity: 'hint',
  stage: 'lint',
  architecture: 'amdgpu',
  local: true,
  docs: {
    what: 'A memory operand states an address space that its instruction cannot reach.',
    why: 'llc never checks it, yet chooses waits and cache controls by it.',
    bad: `
      %0:vgpr_32 = IMPLICIT_DEF
      %1:vgpr_32 = DS_READ_B32_gfx9 %0, 0, 0, implicit $exec :: (load (s32), addrspace «1»)`,
    good: `
      %0:vgpr_32 = IMPLICIT_DEF
      %1:vgpr_32 = DS_READ_B32_gfx9 %0, 0, 0, implicit $exec :: (load (s32), addrspace 3)`,
    fixSafety: 'Unsafe: the opcode may be what is wrong.',
  },
  appliesTo(opcode) {
    const { encoding, ldsDma } = memoryOpcode(opcode);
    return encoding in REACH && !ldsDma && !opcode.canonical.startsWith('S_SCRATCH_');
  },
  checkInstruction(context, instruction) {
    for (const { addressSpace, source } of instruction.memory) {
      const reach = REACH[memoryOpcode(instruction.opcode).encoding];
      if (addressSpace === undefined || source?.addressSpace === undefined) continue;
      if (reach === undefined || reach.reaches(addressSpace) || instruction.isBundleHeader) continue;
      const span = instruction.spanOf(source.addressSpace);
      const wanted = accessesGds(instruction) ? Region : reach.usual;
      context.report(
        span,
        `\`${instruction.opcode.name}\` cannot access address space ${describeAddressSpace(addressSpace)}`,
        {
          fixes: () => [replaceText(span, String(wanted), `Change to \`addrspace ${wanted}\``)],
        },
      );
    }
  },
};

function accessesGds(instruction: Instruction): boolean {
  return instruction.field('gds') !== 0;
}
