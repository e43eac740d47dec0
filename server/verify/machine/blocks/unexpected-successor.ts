import { analyzeEnding, missingTargets, unexpectedSuccessors, type Ending } from '../../../analysis/branches';
import { hasReadableExits } from '../../../analysis/control-flow';
import type { Block } from '../../../ir/function';
import type { Span } from '../../../syntax/span';
import type { Rule, RuleContext } from '../../rule';
import { SINCE } from '../since';
import { writtenSuccessors } from './successor-lists';

export const unexpectedSuccessor: Rule = {
  code: 'unexpected-successor',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  docs: {
    what: 'A successor is neither the target of a branch nor the block that control falls into.',
    why: 'llc compares the list with the branches wherever it understands them: `S_BRANCH` and the `S_CBRANCH` opcodes on `$scc`, `$vcc` and `$exec`.',
    bad: 'bb.0:\n  successors: %bb.1, «%bb.2»\n  S_BRANCH %bb.1\nbb.1:\n  S_NOP 0\nbb.2:\n  S_ENDPGM 0',
    good: 'bb.0:\n  successors: %bb.1\n  S_BRANCH %bb.1\nbb.1:\n  S_NOP 0\nbb.2:\n  S_ENDPGM 0',
    fixSafety: 'Unsafe: a branch may be what is missing.',
  },
  checkBlock(context, block) {
    const { fn, target } = context;
    const ending = block.successors.length > 0 ? analyzeEnding(fn, block) : undefined;
    if (ending === undefined || missingTargets(block, ending).length > 0) return;
    if (ending.targets.length === 0 && ending.next === undefined && target.release < SINCE.successorsOfLastBlock)
      return;
    const successor = unexpectedSuccessors(block, ending).find(({ label }) => label?.problem === undefined);
    if (successor !== undefined && hasReadableExits(fn, block)) report(context, block, ending, successor);
  },
};

function report(context: RuleContext, block: Block, { targets, next }: Ending, successor: Block): void {
  const written = writtenSuccessors(block).find(({ number }) => number === successor.number);
  const span = written?.span ?? mentionOf(context, block, successor);
  if (span === undefined) return;
  const exits = targets.map((branch) => `branches to \`${branch.block?.name}\``);
  if (next !== undefined) exits.push(`falls through to \`${next.name}\``);
  const reason = exits.length === 0 ? 'has no branch' : `only ${exits.join(' and ')}`;
  context.report(span, `\`${successor.name}\` is a successor, but \`${block.name}\` ${reason}`, {
    fixes: () => (written === undefined ? [] : [written.removal()]),
  });
}

/** The operand from which llc infers the successor, unless its line has an error already. */
function mentionOf(context: RuleContext, block: Block, successor: Block): Span | undefined {
  return block
    .instructions()
    .filter((instruction) => !instruction.isPhi && !context.isFaulty(instruction))
    .flatMap(({ operands }) => operands)
    .find((operand) => operand.kind === 'block' && operand.block === successor)?.span;
}
