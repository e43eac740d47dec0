import {
  directivesIn,
  documentsReadBy,
  generatorOf,
  MIR_UPDATE_SCRIPT,
  readChecks,
  type Checks,
} from '../../syntax/filecheck/checks';
import { SUFFIXES } from '../../syntax/filecheck/directives';
import { readLitTest } from '../../syntax/lit/test';
import { memoize } from '../../syntax/memoize';
import { shifted } from '../../syntax/span';
import { lineStart, quoted } from '../../syntax/text';
import type { SourceFile } from '../../syntax/tree';
import type { FileRuleContext, Fix, Rule } from '../../verify/rule';
import { closestNames, NameRank, nameFixes } from '../../verify/suggest';
import { exampleTest } from './examples';
import { isOutput, lookalikesIn, type Lookalike } from './lookalikes';
import { reportLostMarkers } from './lost-markers';

interface Slip {
  readonly message: string;
  /** What the word and its separator may have been meant as, without the colon. */
  readonly meant: readonly string[];
}

const SUFFIXED = /^(.*?)(-(?:NEXT|SAME|EMPTY|NOT|DAG|LABEL|COUNT-\d+))?([{]LITERAL[}])?$/;
/** Words that head a remark, or that someone has put on a check to switch it off. */
const REMARK = /(?:^|[-_])(?:COM|RUN|NOTE|TODO|FIXME|XXX|BUG|HACK|DISABLED?|XFAIL|SKIP)(?:$|[-_])/i;
const USUAL_PREFIX = /^(?:CHECK|GCN|GFX\d|W(?:AVE)?(?:32|64)|[SCV]I$)/;
const COMMENT_START = /^[ \t]*[#;]+[ \t]*$/;

export const deadCheck: Rule = {
  code: 'dead-check',
  severity: 'warning',
  stage: 'lint',
  docs: {
    what:
      'A line looks like a check, but FileCheck passes over it: no RUN line names its prefix, its suffix is misspelt, ' +
      'or its colon is missing. In a generated test, a function without its `---` or `...` is reported too.',
    why: 'The test passes whatever llc prints there. The update script finds functions by those markers alone.',
    bad: exampleTest('«CHECK-NXET»: S_ENDPGM 0'),
    good: exampleTest('CHECK-NEXT: S_ENDPGM 0'),
    verbatim: true,
    fixSafety: 'Unsafe: the line starts to check, and may fail.',
  },
  checkFile(context) {
    const { file, part } = context;
    // The whole file is read at once, with its last part.
    if (part.last < file.documents.length || readLitTest(file).runs.length === 0) return;
    reportLookalikes(context);
    reportUnreadParts(context);
    if (generatorOf(file) === MIR_UPDATE_SCRIPT) reportLostMarkers(context);
  },
};

function reportLookalikes(context: FileRuleContext): void {
  const { file } = context;
  const checks = readChecks(file);
  const lookalikes = file.documents.flatMap((document, index) =>
    lookalikesIn(document, checks).map((lookalike) => ({ lookalike, base: file.starts[index] as number })),
  );
  for (const { lookalike, base } of lookalikes) {
    if (REMARK.test(lookalike.text) && !checks.prefixes.has(partsOf(lookalike.text).prefix)) continue;
    const slip = slipInHead(lookalike, checks) ?? unnamedPrefix(lookalike, checks, file);
    if (slip === undefined) continue;
    const span = shifted(lookalike, base);
    const head = { start: span.start, end: span.end + lookalike.separator.length };
    const heads = slip.meant.map((meant) => `${meant}:`);
    const fixes = (): Fix[] => {
      const close = closestNames(`${lookalike.text}:`, heads);
      return nameFixes(head, close.length > 0 ? close : heads, NameRank.Spelling);
    };
    context.report(span, slip.message, { fixes });
  }
}

/** A FileCheck that is given one `split-file` part sees no line of the others. */
function reportUnreadParts(context: FileRuleContext): void {
  const { file } = context;
  const checks = readChecks(file);
  if (checks.commands.every(({ checkFile }) => checkFile === '%s') || mayHidePrefixes(file)) return;
  const readers = checks.commands.map((command) => ({ command, range: documentsReadBy(file, command) }));
  for (const [index, document] of file.documents.entries()) {
    const own = readers.filter(({ range }) => range === undefined || (range.first <= index && index < range.last));
    const prefixes = new Set(own.flatMap(({ command }) => command.prefixes.map(({ text }) => text)));
    for (const { start, prefix } of directivesIn(document, checks)) {
      // Prose above the parts may well mention a prefix.
      if (prefixes.has(prefix) || !COMMENT_START.test(document.text.slice(lineStart(document.text, start), start)))
        continue;
      context.report(
        shifted({ start, end: start + prefix.length }, file.starts[index] as number),
        `no FileCheck with the prefix ${quoted(prefix)} reads this part of the file, so the line checks nothing`,
      );
    }
  }
}

/** A fault after a prefix that is named, or in its place. */
function slipInHead({ text, separator, rest, amongChecks }: Lookalike, { prefixes }: Checks): Slip | undefined {
  const { prefix, suffix } = partsOf(text);
  if (prefixes.has(prefix)) {
    if (separator === ':') return undefined;
    const isCheck = isOutput(rest) || (suffix !== '' && separator !== '');
    const fault = separator.endsWith(':') ? 'a blank before its colon' : 'no colon';
    return isCheck ? { message: `${quoted(text)} has ${fault}, so the line checks nothing`, meant: [text] } : undefined;
  }
  if (separator !== ':') return undefined;
  const bare = SUFFIXES.find((each) => each === text.replace(/^-/, ''));
  if (bare !== undefined && bare !== 'NOT' && prefixes.size > 0 && isOutput(rest)) {
    const meant = [...prefixes].map((each) => `${each}-${bare}`);
    return { message: `${quoted(text)} has no prefix, so the line checks nothing`, meant };
  }
  const named = [...prefixes].filter((each) => text.startsWith(each)).sort((a, b) => b.length - a.length)[0];
  if (named === undefined) return undefined;
  const written = text.slice(named.length);
  const close = closestNames(written.replace(/^[-_]+/, ''), SUFFIXES).filter((each) => each !== 'COUNT');
  const count = /^-(?:COUNT|NUM|CNT)-?(\d+)$/i.exec(written)?.[1];
  const stacked = written.slice(1).split('-');
  const meant = count !== undefined ? [`COUNT-${count}`] : stacked.every(isSuffix) ? stacked : close;
  const isOtherPrefix = meant === close && (written === '-SDAG' || (suffix !== '' && /[^-_]$/.test(prefix)));
  // Many short words are one letter away from `NOT` or `DAG`.
  const isProse = !amongChecks && rest.includes(' ') && !isOutput(rest);
  if (meant.length === 0 || isOtherPrefix || (isProse && written.length <= '-NOT'.length)) return undefined;
  return {
    message: `FileCheck has no suffix ${quoted(written)}, so the line checks nothing`,
    meant: meant.filter((each) => each !== 'COUNT').map((each) => `${named}-${each}`),
  };
}

function unnamedPrefix(lookalike: Lookalike, { prefixes }: Checks, file: SourceFile): Slip | undefined {
  const { prefix, suffix } = partsOf(lookalike.text);
  const { rest, separator, amongChecks } = lookalike;
  if (separator !== ':' || prefixes.has(prefix)) return undefined;
  // An `X` before a prefix is LLVM's way to switch a line off.
  if (/^x/i.test(prefix) && prefixes.has(prefix.replace(/^x-?/i, ''))) return undefined;
  const inOtherCase = [...prefixes].some((each) => each.toUpperCase() === prefix.toUpperCase());
  if (/[a-z]/.test(prefix) && !inOtherCase) return undefined;
  const isPrefix = amongChecks || USUAL_PREFIX.test(prefix) || /\[\[|[{][{]/.test(rest);
  const isCheck = suffix === '' ? isPrefix && isOutput(rest) : prefix !== 'DO';
  if (!isCheck || mayHidePrefixes(file)) return undefined;
  return {
    message: `no RUN line names the prefix ${quoted(prefix)}, so the line checks nothing`,
    meant: [...prefixes].map((each) => each + suffix),
  };
}

/** A RUN line may name a prefix where we cannot see: in a substitution, or in a command that a script or a shell runs. */
const mayHidePrefixes = memoize((file: SourceFile): boolean => {
  const { commands } = readChecks(file);
  return readLitTest(file).runs.some(
    ({ unexpanded, pipelines }) =>
      unexpanded.length > 0 ||
      pipelines
        .flatMap((pipeline) => pipeline.commands)
        .filter(({ program }) => !commands.some((command) => command.program === program))
        .flatMap((command) => command.arguments)
        .some(({ text }) => /FileCheck|check-prefix/.test(text)),
  );
});

function partsOf(word: string): { prefix: string; suffix: string } {
  const [, prefix = word, suffix = '', modifier = ''] = SUFFIXED.exec(word) ?? [];
  return { prefix, suffix: suffix + modifier };
}

function isSuffix(word: string): boolean {
  return SUFFIXES.some((suffix) => suffix === word);
}
