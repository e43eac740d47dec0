import { SDWA_UNUSED } from '../../target/amdgpu/modifiers';
import type { Rule } from '../rule';
import { shown, slotLabel } from '../wording';
import { useTiedTo } from './operands';

export const sdwaPreserve: Rule = {
  code: 'sdwa-preserve',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  docs: {
    what: 'An SDWA instruction preserves the rest of its result, but does not say where those bits come from.',
    why: 'With `dst_unused` 2, the old value is an input: an implicit use tied to `vdst`.',
    bad: 'liveins: $vgpr1\n$vgpr0 = V_MOV_B32_sdwa 0, $vgpr1, 0, 5, «2», 4, implicit $exec',
    good: 'liveins: $vgpr0, $vgpr1\n$vgpr0 = V_MOV_B32_sdwa 0, $vgpr1, 0, 5, 2, 4, implicit $exec, implicit $vgpr0(tied-def 0)',
  },
  appliesTo: (opcode) => opcode.is.SDWA && opcode.slotIndex('dst_unused') >= 0,
  checkInstruction(context, instruction) {
    const unused = instruction.operand('dst_unused');
    const result = instruction.register('vdst');
    if (unused?.kind !== 'immediate' || SDWA_UNUSED[Number(unused.value)] !== 'UNUSED_PRESERVE') return;
    if (result === undefined) return;
    const old = useTiedTo(instruction, result.index);
    if (old?.isImplicit !== true) {
      const example = `implicit ${result.register.virtual ? '%old' : `$${result.register.name}`}(tied-def ${result.index})`;
      context.report(
        unused.span,
        `${slotLabel(unused)} is UNUSED_PRESERVE, which needs the old value as an operand such as \`${example}\``,
      );
    } else if (!old.register.virtual && old.register !== result.register) {
      context.report(
        old.span,
        `the preserved value must be in the result's register, ${shown(result)}; it is ${shown(old)}`,
        {
          related: [{ ...result.span, message: 'the result' }],
        },
      );
    }
  },
};
