import type { SyntaxProblem } from '../../syntax/body/nodes';
import { shifted } from '../../syntax/span';
import { quoted } from '../../syntax/text';
import type { Reporter, Rule } from '../rule';
import { replaceText, typoFixes } from '../suggest';
import { findMisspeltKeyword } from './misspelt-keyword';

export const syntaxError: Rule = {
  code: 'syntax-error',
  severity: 'error',
  stage: 'parser',
  local: true,
  docs: {
    what: 'A line of the body does not follow the grammar of MIR, or a number in it is out of range.',
    why: 'llc stops at the first such line. An unclosed `/*` makes it hang.',
    bad: '$sgpr0 = S_ADD_U32 1 «2», implicit-def $scc',
    good: '$sgpr0 = S_ADD_U32 1, 2, implicit-def $scc',
  },
  checkFunction(context) {
    for (const { statement, offset } of context.fn.statements) {
      if (statement.problem === undefined) continue;
      const misspelling = findMisspeltKeyword(context.fn, statement, offset);
      if (misspelling === undefined) {
        reportProblem(context, statement.problem, offset);
        continue;
      }
      const { word, meant } = misspelling;
      context.report(word, `there is no keyword ${quoted(word.text)}`, {
        fixes: () => typoFixes(word, word.text, meant),
      });
    }
  },
};

export function reportProblem(reporter: Reporter, problem: SyntaxProblem, offset: number): void {
  const { fix } = problem;
  reporter.report(shifted(problem, offset), problem.message, {
    fixes: fix && (() => [{ ...replaceText(shifted(fix.edit, offset), fix.edit.text, fix.title), restores: true }]),
  });
}
