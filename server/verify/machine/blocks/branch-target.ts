import { analyzedBranches } from '../../../analysis/branches';
import type { Rule } from '../../rule';
import { replaceText } from '../../suggest';
import { kindOf, shown } from '../../wording';

export const branchTarget: Rule = {
  code: 'branch-target',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  docs: {
    what: 'A branch goes to a number or a symbol.',
    why: 'Unlike the assembler, llc takes the operand for a block, and finds that it is no successor.',
    bad: 'bb.0:\n  S_BRANCH «1»\nbb.1:\n  S_ENDPGM 0',
    good: 'bb.0:\n  S_BRANCH %bb.1\nbb.1:\n  S_ENDPGM 0',
    fixSafety: 'Unsafe: the number may be an offset.',
  },
  checkBlock(context, block) {
    for (const branch of analyzedBranches(context.fn, block) ?? []) {
      const target = branch.operand(0);
      if (target === undefined || target.kind === 'block' || context.isFaulty(branch)) continue;
      const meant = target.kind === 'immediate' ? context.fn.blocksByNumber.get(Number(target.value)) : undefined;
      context.report(target.span, `${branch.opcode.name} needs a block; ${shown(target)} is ${kindOf(target)}`, {
        fixes: () => (meant === undefined ? [] : [replaceText(target.span, meant.name)]),
      });
    }
  },
};
