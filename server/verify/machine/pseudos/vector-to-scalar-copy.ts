import type { Rule } from '../../rule';
import { shown } from '../../wording';
import { inSsaForm } from '../facts';
import { SINCE } from '../since';

export const vectorToScalarCopy: Rule = {
  code: 'vector-to-scalar-copy',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  docs: {
    what: 'Outside SSA form, a COPY goes from a VGPR or AGPR to an SGPR.',
    why: 'A vector register has a value for each lane, so no move can do that. `V_READFIRSTLANE_B32` picks one.',
    bad: 'undef %0.sub0:vreg_64 = IMPLICIT_DEF\n%1:sreg_32 = COPY «%0.sub0»',
    good: 'undef %0.sub0:vreg_64 = IMPLICIT_DEF\n%1:sreg_32_xm0 = V_READFIRSTLANE_B32 %0.sub0, implicit $exec',
  },
  appliesTo: ({ name }) => name === 'COPY',
  checkInstruction(context, instruction) {
    const result = instruction.register(0);
    const source = instruction.register(1);
    if (result?.file !== 'sgpr' || (source?.file !== 'vgpr' && source?.file !== 'agpr')) return;
    if (context.target.release < SINCE.vectorToScalarCopy || inSsaForm(context)) return;
    context.report(
      source.span,
      `outside SSA form, a COPY cannot take the ${source.file.toUpperCase()} ${shown(source)} to the SGPR ${shown(result)}; V_READFIRSTLANE_B32 reads one lane`,
      { culprit: result.virtualRegister },
    );
  },
};
