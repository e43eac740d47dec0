import type { YamlNode, YamlScalar } from '../../syntax/tree';
import { integerValue, itemsAt, scalarAt } from '../../syntax/yaml';
import type { Rule, RuleContext } from '../rule';

const LISTS: readonly (readonly [prefix: string, ...path: string[]])[] = [
  ['%', 'registers'],
  ['%stack.', 'stack'],
  ['%fixed-stack.', 'fixedStack'],
  ['%const.', 'constants'],
  ['%jump-table.', 'jumpTable', 'entries'],
];

export const duplicateId: Rule = {
  code: 'duplicate-id',
  severity: 'error',
  stage: 'parser',
  needs: 'header',
  docs: {
    what: 'The header defines a virtual register, stack object, constant, jump table or metadata node twice.',
    why: 'llc rejects the second definition.',
    bad: 'name: f\nstack:\n  - { id: 0, size: 4 }\n  - { id: «0», size: 8 }',
    good: 'name: f\nstack:\n  - { id: 0, size: 4 }\n  - { id: 1, size: 8 }',
  },
  checkFunction(context) {
    const { header } = context.fn.document;
    for (const [prefix, ...path] of LISTS) {
      const ids = itemsAt(header, ...path).map((item) => scalarAt(item, 'id'));
      checkDistinct(context, prefix, ids, (id) => id.text);
    }
    const nodes = itemsAt(header, 'machineMetadataNodes');
    checkDistinct(context, '!', nodes, (node) => /^\s*!\s*0*(\d+)/.exec(node.text)?.[1]);
  },
};

function checkDistinct(
  context: RuleContext,
  prefix: string,
  nodes: readonly (YamlNode | undefined)[],
  numberOf: (node: YamlScalar) => string | undefined,
): void {
  if (nodes.length < 2) return;
  const seen = new Map<bigint, YamlScalar>();
  for (const node of nodes) {
    if (node?.kind !== 'scalar') continue;
    const id = integerValue(numberOf(node) ?? '');
    if (id === undefined) continue;
    const first = seen.get(id);
    if (first === undefined) seen.set(id, node);
    else {
      context.report(node, `\`${prefix}${id}\` is already defined`, {
        related: [{ start: first.start, end: first.end, message: 'the first definition' }],
      });
    }
  }
}
