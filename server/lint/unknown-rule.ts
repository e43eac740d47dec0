import { quoted } from '../syntax/text';
import { ALL_RULES, readDirectives } from '../target/context/directives';
import type { Rule } from '../verify/rule';
import { spellingFixes } from '../verify/suggest';

/** The table of rules holds this one, so it is handed a way to read the table later. */
export function unknownRule(codes: () => readonly string[]): Rule {
  return {
    code: 'unknown-rule',
    severity: 'warning',
    stage: 'lint',
    docs: {
      what: 'A `mir-lsp:` comment names a rule that does not exist.',
      why: 'The rule that was meant stays as it was.',
      bad: '; mir-lsp: disable=«dead-moves»\n%0:sreg_32 = S_MOV_B32 0',
      good: '; mir-lsp: disable=dead-move\n%0:sreg_32 = S_MOV_B32 0',
    },
    checkFile(context) {
      // The comments of every part are read at once, with the last.
      if (context.part.last < context.file.documents.length) return;
      for (const { code, span } of readDirectives(context.file).rules) {
        if (code === ALL_RULES || codes().includes(code)) continue;
        context.report(span, `there is no rule ${quoted(code)}`, { fixes: () => spellingFixes(span, code, codes()) });
      }
    },
  };
}
