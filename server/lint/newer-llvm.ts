import type { Span } from '../syntax/span';
import type { FileContext } from '../target/context/model';
import { NEWEST_RELEASE } from '../target/model';
import type { Finding, Rule } from '../verify/rule';
import { createFinding } from '../verify/run';

const MAX_NAMED = 8;
const MAX_RELATED = 50;
const HEAD = '# RUN: llc -mtriple=amdgcn -mcpu=gfx900 %s\n# mir-lsp: llvm=trunk\n---\nname: f\nbody: |\n  bb.0:\n';

/** It has no check of its own: other rules mark their findings as novelties, and `noteNovelties` makes one of them. */
export const newerLlvm: Rule = {
  code: 'newer-llvm',
  severity: 'info',
  stage: 'lint',
  docs: {
    what: 'The file is for a release without tables, and has keys, flags, directives, names or operand lists that are not known.',
    why: 'They are taken to be new, so a typo among them goes unreported. Such an instruction is not checked, and no pass changes it or moves code across it.',
    bad: `${HEAD}    S_BRAND_NEW 0\n    S_ENDPGM 0\n...`,
    good: `${HEAD}    S_ENDPGM 0\n...`,
    verbatim: true,
  },
};

/** `places` has the first place of each novelty, in the file's order. The note stands on the first. */
export function noteNovelties(file: FileContext, places: ReadonlyMap<string, Span>): Finding {
  const related = Array.from(places, ([message, { start, end }]) => ({ start, end, message }));
  const named = related.slice(0, MAX_NAMED).map(({ message }) => message);
  const more = related.length > MAX_NAMED ? ` and ${related.length - MAX_NAMED} more` : '';
  const advice = file.beyondTables ? '; `mir-lsp tables` makes tables from your build' : '';
  const message = `taken to be newer than LLVM ${NEWEST_RELEASE}, and not checked: ${named.join(', ')}${more}${advice}`;
  return createFinding(newerLlvm, file, related[0] as Span, message, { related: related.slice(1, MAX_RELATED) });
}
