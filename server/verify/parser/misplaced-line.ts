import { shifted } from '../../syntax/span';
import { isLineBreak } from '../../syntax/text';
import type { Rule } from '../rule';

export const misplacedLine: Rule = {
  code: 'misplaced-line',
  severity: 'error',
  stage: 'parser',
  docs: {
    what: "Code stands before the first label, a label after code on its line, or a `liveins:` or `successors:` list after a block's first instruction.",
    why: 'A block is a label, then its lists, then its instructions.',
    bad: 'bb.0:\n  S_NOP 0\n  «liveins: $vgpr0»\n  S_ENDPGM 0',
    good: 'bb.0:\n  liveins: $vgpr0\n  S_NOP 0\n  S_ENDPGM 0',
  },
  checkBlock(context, block) {
    const lists = [...block.liveInLists, ...block.successorLists];
    if (block.label === undefined) {
      const first = lists[0] === undefined ? block.first?.span : shifted(lists[0].statement, lists[0].offset);
      if (first !== undefined) context.report(first, 'a body must start with a label such as `bb.0:`');
      return;
    }
    const { text, body } = context.fn.document;
    if (block.offset > body.start && !isLineBreak(text.charCodeAt(block.offset - 1))) {
      context.report(block.labelSpan, 'a label must start its line');
    }
    // A list that follows a broken line may follow a half-typed label.
    const sound = block.first?.isBroken === false ? block.first : undefined;
    for (const { statement, offset } of lists) {
      if (sound === undefined || offset < sound.offset) continue;
      context.report(shifted(statement, offset), `\`${statement.kind}:\` must come before the block's instructions`, {
        related: [{ ...sound.span, message: 'the first instruction' }],
      });
    }
  },
};
