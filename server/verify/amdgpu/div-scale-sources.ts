import { SourceModifier } from '../../target/amdgpu/modifiers';
import type { Rule } from '../rule';
import { shown, slotLabel } from '../wording';
import { changeTo } from './operands';

const MODIFIERS = ['src0_modifiers', 'src1_modifiers', 'src2_modifiers'];

export const divScaleSources: Rule = {
  code: 'div-scale-sources',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  docs: {
    what: '`src0` of `V_DIV_SCALE` is neither its denominator nor its numerator, or a source has `abs`.',
    why: '`src0` says which of the other two is scaled. The bits for `abs` hold the scalar result in this encoding.',
    bad: 'liveins: $vgpr0, $vgpr1, $vgpr2\n%0:vgpr_32, %1:sreg_64 = V_DIV_SCALE_F32_e64 0, «$vgpr0», 0, $vgpr1, 0, $vgpr2, 0, 0, implicit $mode, implicit $exec',
    good: 'liveins: $vgpr1, $vgpr2\n%0:vgpr_32, %1:sreg_64 = V_DIV_SCALE_F32_e64 0, $vgpr1, 0, $vgpr1, 0, $vgpr2, 0, 0, implicit $mode, implicit $exec',
    fixSafety: 'Unsafe: dropping `abs` changes the result.',
  },
  appliesTo: (opcode) => /^V_DIV_SCALE_F(?:32|64)_e64$/.test(opcode.canonical),
  checkInstruction(context, instruction) {
    const scaled = instruction.register('src0');
    const denominator = instruction.register('src1');
    const numerator = instruction.register('src2');
    if (
      scaled &&
      denominator &&
      numerator &&
      scaled.register !== denominator.register &&
      scaled.register !== numerator.register
    ) {
      return context.report(
        scaled.span,
        `${slotLabel(scaled)} must repeat the denominator, ${shown(denominator)}, or the numerator, ${shown(numerator)}; it is ${shown(scaled)}`,
      );
    }
    for (const name of MODIFIERS) {
      const operand = instruction.operand(name);
      const modifiers = instruction.field(name);
      if (operand === undefined || (modifiers & SourceModifier.Abs) === 0) continue;
      return context.report(
        operand.span,
        `${slotLabel(operand)} sets \`abs\` (2), which this encoding has no room for`,
        {
          fixes: changeTo(operand, modifiers & ~SourceModifier.Abs),
        },
      );
    }
  },
};
