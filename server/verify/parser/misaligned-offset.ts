import type { Rule } from '../rule';

/** Earlier, `align` was that of the base. */
const CHECKED_SINCE = 15;
const READ = '$vgpr0 = DS_READ_B32_gfx9 undef $vgpr1, 0, 0, implicit $exec :: (load (s32) from unknown-address + 4,';

export const misalignedOffset: Rule = {
  code: 'misaligned-offset',
  severity: 'error',
  stage: 'parser',
  local: true,
  docs: {
    what: "A memory operand's `align` does not divide its offset.",
    why: '`align` is that of the access. The alignment of the pointer that the offset starts from is `basealign`.',
    bad: `${READ} align «8», addrspace 3)`,
    good: `${READ} basealign 8, addrspace 3)`,
  },
  checkInstruction(context, instruction) {
    if (context.target.release < CHECKED_SINCE) return;
    for (const { align, offset, source } of instruction.memory) {
      if (align === undefined || offset % align === 0 || source?.align === undefined) continue;
      context.report(
        instruction.spanOf(source.align),
        `an access at offset ${offset} cannot be aligned to ${align}; for its base, write \`basealign\``,
      );
    }
  },
};
