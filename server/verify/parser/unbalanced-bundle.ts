import { shifted, type Span } from '../../syntax/span';
import type { Rule } from '../rule';

export const unbalancedBundle: Rule = {
  code: 'unbalanced-bundle',
  severity: 'error',
  stage: 'parser',
  docs: {
    what: 'A bundle is not closed before its block ends, opens inside another, or is closed twice.',
    why: 'llc cannot read the block.',
    bad: 'BUNDLE {\n  S_NOP 0\n}\n«}»',
    good: 'BUNDLE {\n  S_NOP 0\n}',
  },
  checkFunction(context) {
    let open: Span[] = [];
    for (const { statement, offset } of context.fn.statements) {
      const outer = open[0];
      if (statement.kind === 'label' && outer !== undefined) {
        context.report(shifted(statement, offset), 'the bundle before this label is not closed with `}`', {
          related: [{ ...outer, message: 'it opens here' }],
        });
        open = [];
      } else if (statement.kind === 'bundleEnd' && open.pop() === undefined) {
        context.report(shifted(statement, offset), 'this `}` closes no bundle');
      } else if (statement.kind === 'instruction' && statement.brace !== undefined) {
        const brace = shifted(statement.brace, offset);
        if (outer !== undefined) {
          context.report(brace, 'bundles do not nest', {
            related: [{ ...outer, message: 'the bundle that is still open' }],
          });
        }
        open.push(brace);
      }
    }
    if (open[0] !== undefined) context.report(open[0], 'this bundle is never closed with `}`');
  },
};
