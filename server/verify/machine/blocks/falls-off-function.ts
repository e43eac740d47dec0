import { analyzeEnding } from '../../../analysis/branches';
import type { Rule } from '../../rule';

export const fallsOffFunction: Rule = {
  code: 'falls-off-function',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  docs: {
    what: 'The last block ends in a conditional branch.',
    why: 'When the branch is not taken, control runs into the next block, and there is none.',
    bad: 'bb.0:\n  «S_CBRANCH_SCC0» %bb.0, implicit undef $scc',
    good: 'bb.0:\n  S_CBRANCH_SCC0 %bb.0, implicit undef $scc\nbb.1:\n  S_ENDPGM 0',
  },
  checkFunction(context) {
    const block = context.fn.blocks.at(-1);
    const ending = block && analyzeEnding(context.fn, block);
    const branch = ending?.fallsThrough === true ? ending.targets[0]?.parent : undefined;
    if (branch === undefined || context.isFaulty(branch)) return;
    context.report(
      branch.opcodeSpan,
      `no block follows for ${branch.opcode.name} to fall through to; add one, or an S_BRANCH`,
    );
  },
};
