import type { Rule } from '../../rule';

export const emptyBundle: Rule = {
  code: 'empty-bundle',
  severity: 'error',
  stage: 'verifier',
  docs: {
    what: 'No instruction stands between `{` and `}`.',
    why: 'The brace joins its instruction to the next one. With none there, llc rejects the function or crashes.',
    bad: 'BUNDLE «{»\n}\nS_NOP 0',
    good: 'BUNDLE {\n  S_NOP 0\n}',
  },
  checkFunction(context) {
    for (const instruction of context.fn.instructions) {
      const brace = instruction.syntax?.brace;
      if (brace === undefined || instruction.isBundleHeader || context.isFaulty(instruction)) continue;
      context.report(instruction.spanOf(brace), 'this bundle is empty; remove its braces, or put an instruction in it');
    }
  },
};
