import type { Span } from '../../../syntax/span';
import type { Rule } from '../../rule';
import { writtenSuccessors } from './successor-lists';

export const duplicateSuccessor: Rule = {
  code: 'duplicate-successor',
  severity: 'error',
  stage: 'verifier',
  local: true,
  docs: {
    what: 'A block lists the same successor twice.',
    why: 'There is at most one edge from one block to another, however many branches take it.',
    bad: 'bb.0:\n  successors: %bb.1, «%bb.1»\nbb.1:\n  S_ENDPGM 0',
    good: 'bb.0:\n  successors: %bb.1\nbb.1:\n  S_ENDPGM 0',
    fixSafety: 'Unsafe: dropping an edge can shift branch probabilities.',
  },
  checkBlock(context, block) {
    const listed = block.successorLists.reduce((count, { statement }) => count + statement.items.length, 0);
    if (listed <= block.successors.length) return;
    const seen = new Map<number, Span>();
    for (const { number, span, removal } of writtenSuccessors(block)) {
      const first = seen.get(number);
      seen.set(number, first ?? span);
      if (first === undefined) continue;
      context.report(span, `\`%bb.${number}\` is already a successor`, {
        related: [{ ...first, message: 'first listed here' }],
        fixes: () => [removal()],
      });
    }
  },
};
