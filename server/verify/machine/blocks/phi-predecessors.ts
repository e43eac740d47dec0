import { editsOf } from '../../../ir/edit/diff';
import type { Block, MachineFunction } from '../../../ir/function';
import type { Instruction } from '../../../ir/instruction';
import { BlockOperand, type Operand } from '../../../ir/operands';
import type { Fix, Rule, RuleContext } from '../../rule';
import { edgesAreSound, reachableBlocks } from '../facts';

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
    context.report(stray.span, `\`${stray.block?.name}\` is no predecessor of \`${phi.block.name}\``, {
      fixes: () => [mendPhis(context.fn, phi.block, stray, missing)],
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

/** In every PHI of the block, an input from the stray block comes from the missing one, or goes if there is none. */
function mendPhis(fn: MachineFunction, block: Block, stray: BlockOperand, missing: Block | undefined): Fix {
  const isStray = (operand: Operand | undefined): boolean => operand?.kind === 'block' && operand.block === stray.block;
  const edits = editsOf(fn, (copy) => {
    for (let phi = block.first; phi?.isPhi === true; phi = phi.next) {
      const { operands } = phi;
      if (!operands.some(isStray)) continue;
      const lacksMissing =
        missing !== undefined && !operands.some((each) => each.kind === 'block' && each.block === missing);
      copy.setOperands(
        phi,
        lacksMissing
          ? operands.map((operand) => (isStray(operand) ? new BlockOperand(missing, missing.name) : operand))
          : operands.filter((operand, index) => !isStray(operand) && !isStray(operands[index + 1])),
      );
    }
  });
  const title = missing === undefined ? `Remove the input from \`${stray.text}\`` : `Change to \`${missing.name}\``;
  return { title, safety: 'unsafe', edits };
}
