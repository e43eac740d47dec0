import { memoryOpcode } from '../../analysis/memory/opcodes';
import { memoryBytes, resized } from '../../analysis/memory/operands';
import { printMemoryOperand } from '../../ir/print';
import type { Opcode } from '../../target/model';
import type { Rule } from '../../verify/rule';
import { replaceText } from '../../verify/suggest';

export const mmoTooSmall: Rule = {
  code: 'mmo-too-small',
  severity: 'hint',
  stage: 'lint',
  architecture: 'amdgpu',
  local: true,
  docs: {
    what: 'A memory operand is smaller than the access that its opcode makes.',
    why: 'llc never checks the size, yet trusts it: it may reorder the instruction with one that touches the bytes left out.',
    bad: `
      %0:vreg_64 = IMPLICIT_DEF
      %1:vreg_64 = GLOBAL_LOAD_DWORDX2 %0, 0, 0, implicit $exec :: (load «(s32)», addrspace 1)`,
    good: `
      %0:vreg_64 = IMPLICIT_DEF
      %1:vreg_64 = GLOBAL_LOAD_DWORDX2 %0, 0, 0, implicit $exec :: (load (s64), align 4, addrspace 1)`,
    fixSafety: 'Unsafe: the opcode may be what is wrong. The fix keeps the alignment that the old size implied.',
  },
  appliesTo: (opcode) => memoryOpcode(opcode).bytes !== undefined,
  checkInstruction(context, instruction) {
    const { fn } = context;
    const { opcode, memory } = instruction;
    const [only] = memory;
    if (only?.source === undefined || memory.length > 1 || instruction.isBundleHeader) return;
    const stated = memoryBytes(only, fn);
    const { bytes = 0, twoOffsets } = memoryOpcode(opcode);
    // The two operands of a read2 or write2 are written once if they are the same.
    const needed = twoOffsets ? bytes / 2 : bytes;
    if (stated === undefined || stated >= needed || isWidenedScalarLoad(opcode, stated, bytes)) return;
    const whole = instruction.spanOf(only.source);
    const verb = opcode.is.mayStore ? 'writes' : 'reads';
    context.report(
      instruction.spanOf(only.source.size),
      `this memory operand covers ${stated} of the ${bytes} bytes that \`${opcode.name}\` ${verb}`,
      {
        fixes: () => [
          replaceText(
            whole,
            printMemoryOperand(resized(only, needed, fn), fn.target),
            `Change the size to ${needed} bytes`,
          ),
        ],
      },
    );
  },
};

/** The compiler rounds a scalar load up to a dword or to a power of two, and keeps the memory operand. */
function isWidenedScalarLoad({ is }: Opcode, stated: number, bytes: number): boolean {
  return is.SMRD && is.mayLoad && (bytes === 4 || stated > bytes / 2);
}
