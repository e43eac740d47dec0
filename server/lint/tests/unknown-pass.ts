import { quoted } from '../../syntax/text';
import { readRunLines } from '../../target/context/run-lines';
import { LLC_PASSES } from '../../target/llc-passes';
import type { Rule } from '../../verify/rule';
import { closestNames, typoFixes } from '../../verify/suggest';
import { exampleTest } from './examples';

const PASS_FLAG = /^(?:run-pass|(?:start|stop)-(?:before|after))$/;
/** A number after a comma picks one of the runs of a pass. */
const PASS_NAME = /[^,]*[^,\d][^,]*/g;

export const unknownPass: Rule = {
  code: 'unknown-pass',
  severity: 'warning',
  stage: 'lint',
  docs: {
    what:
      'A pass in `-run-pass`, `-start-before` or their kin is a letter or two away from one that llc has. ' +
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
      // The new pass manager has names of its own.
      if (expects !== 'success' || flags.some(({ name }) => name === 'enable-new-pm')) continue;
      for (const { name: flag, value } of flags) {
        if (value === undefined || !PASS_FLAG.test(flag)) continue;
        for (const { 0: name, index } of value.text.matchAll(PASS_NAME)) {
          const span = { start: value.start + index, end: value.start + index + name.length };
          if (LLC_PASSES.has(name) || reported.has(span.start) || !file.text.startsWith(name, span.start)) continue;
          const closest = closestNames(name, LLC_PASSES);
          const fixes = typoFixes(span, name, closest);
          const meant = closest.find((_, at) => fixes[at]?.restores);
          if (meant === undefined) continue;
          reported.add(span.start);
          context.report(span, `llc has no pass ${quoted(name)}; did you mean ${quoted(meant)}?`, {
            fixes: () => fixes,
          });
        }
      }
    }
  },
};
