// Where a block's successors are written.
import type { Block } from '../../../ir/function';
import type { SuccessorSyntax } from '../../../syntax/body/nodes';
import { shifted, type Span } from '../../../syntax/span';
import type { Fix } from '../../rule';
import { removeFromList } from '../fixes';

interface WrittenSuccessor {
  readonly number: number;
  /** Without its weight. */
  readonly span: Span;
  removal(): Fix;
}

export function writtenSuccessors({ successorLists }: Block): WrittenSuccessor[] {
  return successorLists.flatMap(({ statement: { items }, offset }) =>
    items.map(({ id }: SuccessorSyntax, index) => ({
      number: id.value,
      span: shifted(id, offset),
      removal: (): Fix => ({
        title: `Remove the successor \`%bb.${id.value}\``,
        safety: 'unsafe',
        edits: [removeFromList(items, index, offset)],
      }),
    })),
  );
}
