import { quoted } from '../../syntax/text';
import { readRunLines } from '../../target/context/run-lines';
import { LLC_PASSES, NEW_PM_PASSES } from '../../target/llc-passes';
import type { Rule } from '../../verify/rule';
import { closestNames, typoFixes } from '../../verify/suggest';
import { exampleTest } from './examples';

const PASS_FLAG = /^(?:run-pass|passes|(?:start|stop)-(?:before|after))$/;
/** A pass's parameters are matched only to pass over them. A number after a comma picks one of its runs. */
const PASS_NAME = /<[^>]*|([A-Za-z][^,()<>]*)/g;

export const unknownPass: Rule = {
  code: 'unknown-pass',
  severity: 'warning',
  stage: 'lint',
  docs: {
    what:
      'A pass in `-run-pass`, `-passes`, `-start-before` or their kin is a letter or two away from one that llc has. ' +
      "A name that is far from all is taken for your own build's.",
    why: 'llc stops at a pass that it does not know.',
    bad: exampleTest('CHECK-NEXT: S_ENDPGM 0', '«si-fold-operand»'),
    good: exampleTest('CHECK-NEXT: S_ENDPGM 0', 'si-fold-operands'),
    verbatim: true,
  },
  checkFile(context) {
    const { file, part } = context;
    if (part.last < file.documents.length) return;
    const reported = new Set<number>();
    for (const { flags, expects } of readRunLines(file).commands) {
      // That flag changes the names which `-start-before` and its kin take.
      if (expects !== 'success' || flags.some(({ name }) => name === 'enable-new-pm')) continue;
      for (const { name: flag, value } of flags) {
        if (value === undefined || !PASS_FLAG.test(flag)) continue;
        const known = flag === 'passes' ? NEW_PM_PASSES : LLC_PASSES;
        for (const { 1: name, index } of value.text.matchAll(PASS_NAME)) {
          if (name === undefined) continue;
          const span = { start: value.start + index, end: value.start + index + name.length };
          if (known.has(name) || reported.has(span.start) || !file.text.startsWith(name, span.start)) continue;
          const closest = closestNames(name, known);
          const fixes = typoFixes(span, name, closest);
          const meant = closest.find((_, at) => fixes[at]?.restores);
          if (meant === undefined) continue;
          reported.add(span.start);
          context.report(span, `\`-${flag}\` knows no pass ${quoted(name)}; did you mean ${quoted(meant)}?`, {
            fixes: () => fixes,
          });
        }
      }
    }
  },
};
