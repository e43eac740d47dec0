import type { Block } from '../../../ir/function';
import type { Instruction } from '../../../ir/instruction';
import type { Rule, RuleContext } from '../../rule';
import { edgesAreSound, reachableBlocks } from '../facts';
import { removeOperands, replaceText } from '../fixes';

export const phiPredecessors: Rule = {
  code: 'phi-predecessors',
  severity: 'error',
  stage: 'verifier',
  docs: {
    what: 'A PHI has no input for a predecessor of its block, or one for a block that is no predecessor.',
    why: 'It must say which value arrives on each edge into the block, and on no other.',
    bad: 'bb.0:\n  %0:sreg_32 = S_MOV_B32 7\nbb.1:\n  %1:sreg_32 = PHI %0, %bb.0, %1, «%bb.1»',
    good: 'bb.0:\n  %0:sreg_32 = S_MOV_B32 7\nbb.1:\n  %1:sreg_32 = PHI %0, %bb.0',
    fixSafety: 'Unsafe: the branches may be what is wrong.',
  },
  checkBlock(context, block) {
    if (block.first?.isPhi !== true) return;
    const predecessors = new Set(block.predecessors);
    for (let phi: Instruction | undefined = block.first; phi?.isPhi === true; phi = phi.next) {
      // One wrong edge is wrong for every PHI of the block, so the first stands for all.
      if (!context.isFaulty(phi) && reports(context, phi, predecessors)) return;
    }
  },
};

function reports(context: RuleContext, phi: Instruction, predecessors: ReadonlySet<Block>): boolean {
  const sources = phi.operands.filter((operand) => operand.kind === 'block');
  const named = new Set(sources.map((source) => source.block));
  const stray = sources.find(({ block }) => block !== undefined && !predecessors.has(block));
  const missing = phi.block.predecessors.find((predecessor) => !named.has(predecessor));
  if ((stray ?? missing) === undefined || !edgesAreSound(context)) return false;
  if (stray !== undefined) {
    const input = phi.operands[stray.index - 1] ?? stray;
    context.report(stray.span, `\`${stray.block?.name}\` is no predecessor of \`${phi.block.name}\``, {
      fixes: () => [
        missing === undefined
          ? { ...removeOperands(context.fn, [input, stray]), title: `Remove the input from \`${stray.text}\`` }
          : replaceText(stray.span, missing.name),
      ],
    });
    return true;
  }
  if (missing === undefined || !reachableBlocks(context).has(phi.block)) return false;
  context.report(
    phi.opcodeSpan,
    `this PHI has no input for \`${missing.name}\`, a predecessor of \`${phi.block.name}\``,
    {
      related: [{ ...missing.labelSpan, message: 'the predecessor' }],
    },
  );
  return true;
}
