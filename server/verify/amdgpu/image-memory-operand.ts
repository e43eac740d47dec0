import type { Rule } from '../rule';

const CHECKED_SINCE = 11;

export const imageMemoryOperand: Rule = {
  code: 'image-memory-operand',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  docs: {
    what: 'An image load or store has no memory operand.',
    why: 'Other accesses may go without one, but the verifier insists on it for images.',
    bad: 'liveins: $vgpr0\n%0:sgpr_256 = IMPLICIT_DEF\n%1:vgpr_32 = «IMAGE_LOAD_V1_V1» $vgpr0, %0, 1, 0, 0, 0, 0, 0, 0, 0, implicit $exec',
    good: 'liveins: $vgpr0\n%0:sgpr_256 = IMPLICIT_DEF\n%1:vgpr_32 = IMAGE_LOAD_V1_V1 $vgpr0, %0, 1, 0, 0, 0, 0, 0, 0, 0, implicit $exec :: (load (s32))',
    fixSafety: 'Unsafe: the new memory operand says that the access is neither volatile nor atomic.',
  },
  appliesTo: ({ is }) => (is.MIMG || is.VIMAGE || is.VSAMPLE) && (is.mayLoad || is.mayStore),
  checkInstruction(context, instruction) {
    if (instruction.memory.length > 0 || context.target.release < CHECKED_SINCE) return;
    const { name, is } = instruction.opcode;
    const text = `(${[is.mayLoad ? 'load ' : '', is.mayStore ? 'store ' : ''].join('')}unknown-size)`;
    context.report(
      instruction.opcodeSpan,
      `${name} accesses an image, so it needs a memory operand such as \`${text}\``,
      {
        fixes: () => {
          const { end } = instruction.span;
          return [
            { title: 'Add a memory operand', safety: 'unsafe', edits: [{ start: end, end, text: ` :: ${text}` }] },
          ];
        },
      },
    );
  },
};
