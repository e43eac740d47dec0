import type { Rule } from '../rule';
import { shown, slotLabel } from '../wording';
import { sourceIndices, surelyNeedsLiteral } from './operands';

export const vop3Literal: Rule = {
  code: 'vop3-literal',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  perSubtarget: true,
  docs: {
    what: 'A VOP3 or VOP3P instruction has a literal before gfx10.',
    why: 'These encodings gained room for a literal in gfx10. Before that, the value must be in a register.',
    bad: 'liveins: $vgpr0\n%0:vgpr_32 = V_AND_B32_e64 «255», $vgpr0, implicit $exec',
    good: 'liveins: $vgpr0\n%0:vgpr_32 = V_AND_B32_e32 255, $vgpr0, implicit $exec',
  },
  appliesTo: ({ is, canonical }) => is.VALU && is.VOP3 && canonical !== 'V_WRITELANE_B32',
  checkInstruction(context, { opcode, operands }) {
    const { subtarget } = context;
    if (subtarget.has('vop3-literal')) return;
    for (const index of sourceIndices(opcode)) {
      const source = operands[index];
      if (source === undefined || !surelyNeedsLiteral(source, subtarget)) continue;
      const short = opcode.related('e32');
      return context.report(
        source.span,
        `${slotLabel(source)} cannot be a literal before gfx10, and ${shown(source)} is no inline constant; move it to a register${short === undefined ? '' : ` or make it \`src0\` of ${short.name}`}`,
      );
    }
  },
};
