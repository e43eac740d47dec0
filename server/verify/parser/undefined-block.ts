import type { Block } from '../../ir/function';
import { referencesOf } from '../../ir/statements';
import { quoted } from '../../syntax/text';
import type { Rule } from '../rule';
import { spellingFixes } from '../suggest';

export const undefinedBlock: Rule = {
  code: 'undefined-block',
  severity: 'error',
  stage: 'parser',
  docs: {
    what: 'No label has the number of this block, or the name after the number is not that of the block.',
    why: 'llc cannot resolve the reference.',
    bad: 'bb.0:\n  S_BRANCH «%bb.2»\nbb.1:\n  S_ENDPGM 0',
    good: 'bb.0:\n  S_BRANCH %bb.1\nbb.1:\n  S_ENDPGM 0',
  },
  checkFunction(context) {
    const { blocks, blocksByNumber } = context.fn;
    // A label that is being typed may be the one that is missed.
    const allLabelsRead = blocks.every(({ label }) => label === undefined || label.id !== undefined);
    for (const reference of referencesOf(context.fn)) {
      if (reference.kind !== 'block') continue;
      const { value, suffix } = reference.token;
      const block = blocksByNumber.get(value);
      if (block === undefined && allLabelsRead) {
        context.report(reference, `this function has no block \`%bb.${value}\``, {
          fixes: () => spellingFixes(reference, String(value), [...blocksByNumber.keys()].map(String), '%bb.'),
        });
      } else if (block !== undefined && suffix !== undefined && suffix.text !== irNameOf(block)) {
        context.report(reference, `\`%bb.${value}\` is not named ${quoted(suffix.text)}`, {
          related: [{ ...block.labelSpan, message: 'its label' }],
          fixes: () => [{ title: 'Remove the name', safety: 'unsafe', edits: [{ ...reference, text: block.name }] }],
        });
      }
    }
  },
};

export function irNameOf({ label }: Block): string | undefined {
  return label?.id?.suffix?.text ?? label?.attributes.find(({ keyword }) => keyword === 'ir-block')?.irBlock?.text;
}
