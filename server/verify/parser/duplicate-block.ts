import type { Rule } from '../rule';

export const duplicateBlock: Rule = {
  code: 'duplicate-block',
  severity: 'error',
  stage: 'parser',
  docs: {
    what: 'Two labels have the same number.',
    why: 'References find a block by its number alone.',
    bad: 'bb.0:\n  S_NOP 0\n«bb.0»:\n  S_ENDPGM 0',
    good: 'bb.0:\n  S_NOP 0\nbb.1:\n  S_ENDPGM 0',
  },
  checkBlock(context, block) {
    const first = context.fn.blocksByNumber.get(block.number ?? -1);
    if (first === undefined || first === block) return;
    context.report(block.labelSpan, `this function already has a block \`${block.name}\``, {
      related: [{ ...first.labelSpan, message: 'the first label' }],
    });
  },
};
