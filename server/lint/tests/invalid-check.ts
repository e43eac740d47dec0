import { documentsReadBy, readChecks } from '../../syntax/filecheck/checks';
import { UNUSED_PREFIXES_REFUSED_SINCE, type FileCheckCommand } from '../../syntax/filecheck/commands';
import { VALID_PREFIX } from '../../syntax/filecheck/directives';
import { isGlobal } from '../../syntax/filecheck/variables';
import { memoize } from '../../syntax/memoize';
import { shifted, type Span } from '../../syntax/span';
import { quoted } from '../../syntax/text';
import type { SourceFile } from '../../syntax/tree';
import { readRunLines } from '../../target/context/run-lines';
import type { FileRuleContext, Rule } from '../../verify/rule';
import { NameRank, nameFixes, spellingFixes } from '../../verify/suggest';
import { readingOf, type Reading } from './check-faults';
import { exampleTest } from './examples';

interface PlacedReading {
  readonly reading: Reading;
  readonly base: number;
}

/** Functions that llc makes itself: outlined ones and thunks. */
const MADE_BY_LLC = /^(?:OUTLINED_|__)/;

export const invalidCheck: Rule = {
  code: 'invalid-check',
  severity: 'warning',
  stage: 'lint',
  docs: {
    what:
      'FileCheck refuses a directive or a prefix, or a line can never match: it uses a variable that is not defined, ' +
      'or is the label of a function that the file does not have.',
    why: 'The test fails whatever llc prints.',
    bad: exampleTest('CHECK-NEXT: S_ENDPGM [[«CODE»]]'),
    good: exampleTest('CHECK-NEXT: S_ENDPGM [[CODE:[0-9]+]]'),
    verbatim: true,
  },
  checkFile(whole) {
    const { file, part } = whole;
    // The whole file is read at once, with its last part.
    if (part.last < file.documents.length) return;
    const checks = readChecks(file);
    const context = reportingOnce(whole);
    for (const command of checks.commands) {
      const range = documentsReadBy(file, command);
      if (range === undefined || command.expects !== 'success' || command.run.unexpanded.length > 0) continue;
      const readings = file.documents.slice(range.first, range.last).map((document, index) => ({
        reading: readingOf(document, checks, command),
        base: file.starts[range.first + index] as number,
      }));
      checkPrefixes(context, command, readings);
      checkDirectives(context, readings);
      checkVariables(context, command, readings);
      checkLabels(context, command, readings);
    }
  },
};

/** Several commands read the same lines. */
function reportingOnce(context: FileRuleContext): FileRuleContext {
  const reported = new Set<number>();
  return {
    ...context,
    report(span, message, details) {
      if (!reported.has(span.start)) context.report(span, message, details);
      reported.add(span.start);
    },
  };
}

function checkPrefixes(context: FileRuleContext, command: FileCheckCommand, readings: readonly PlacedReading[]): void {
  const { prefixes, commentPrefixes, flags } = command;
  const isUsed = (prefix: string): boolean => readings.some(({ reading }) => reading.prefixes.has(prefix));
  const isLenient =
    flags.has('allow-unused-prefixes') || context.part.context.target.release < UNUSED_PREFIXES_REFUSED_SINCE;
  const mayBeUnused =
    (isLenient && prefixes.some(({ text }) => isUsed(text))) ||
    (flags.has('implicit-check-not') && prefixes[0]?.start === command.program.start);
  for (const [index, prefix] of prefixes.entries()) {
    const { text } = prefix;
    if (!VALID_PREFIX.test(text)) {
      context.report(prefix, 'a prefix is one or more letters, digits, `-` and `_`');
    } else if (commentPrefixes.includes(text)) {
      context.report(prefix, `${quoted(text)} starts FileCheck's comments, so it cannot be a prefix`);
    } else if (prefixes.findIndex((other) => other.text === text) < index) {
      context.report(prefix, `the prefix ${quoted(text)} is named twice`);
    } else if (!mayBeUnused && !isUsed(text)) {
      context.report(prefix, `no line has the prefix ${quoted(text)}, which FileCheck refuses`);
    }
  }
}

function checkDirectives(context: FileRuleContext, readings: readonly PlacedReading[]): void {
  const headOf = ({ start, headEnd }: { start: number; headEnd: number }, base: number): Span =>
    shifted({ start, end: headEnd }, base);
  for (const { reading, base } of readings) {
    for (const fault of reading.faults) context.report(shifted(fault, base), fault.message);
    for (const directive of reading.refused) {
      const head = headOf(directive, base);
      const suffix = context.file.text.slice(head.start + directive.prefix.length, head.end);
      if (suffix.startsWith('_')) {
        const fixes = nameFixes(head, [`${directive.prefix}-${suffix.slice(1)}`], NameRank.Spelling);
        context.report(head, 'a suffix follows `-`, not `_`', { fixes: () => fixes });
      } else if (suffix.startsWith('-COUNT')) context.report(head, '`-COUNT-` takes a number above 0, and a colon');
      else context.report(head, '`-NOT` cannot be combined with another suffix');
    }
  }
  const opening = readings.find(({ reading }) => reading.firstInOrder !== undefined);
  const first = opening?.reading.firstInOrder;
  if (opening !== undefined && (first?.kind === 'NEXT' || first?.kind === 'SAME' || first?.kind === 'EMPTY')) {
    context.report(
      headOf(first, opening.base),
      `\`-${first.kind}\` needs an earlier match, and this is the first check`,
    );
  }
}

function checkVariables(context: FileRuleContext, command: FileCheckCommand, readings: readonly PlacedReading[]): void {
  if (readings.every(({ reading }) => reading.free.length === 0)) return;
  const earlier = new Set(command.defines.map(({ text }) => text));
  const under = readChecks(context.file).prefixes.size > command.prefixes.length;
  const where = under ? ` for ${quoted(command.prefixes.map(({ text }) => text).join())}` : '';
  for (const { reading, base } of readings) {
    for (const { use, mayBeEarlier } of reading.free) {
      if (mayBeEarlier && earlier.has(use.text)) continue;
      const span = shifted(use, base);
      const since = mayBeEarlier ? 'before this line' : 'since the last label';
      context.report(span, `the variable ${quoted(use.text)} is not defined ${since}${where}`, {
        fixes: () =>
          spellingFixes(
            span,
            use.text,
            [...reading.defined].filter((name) => name !== use.text),
          ),
      });
    }
    if (reading.forgets) for (const name of earlier) if (!isGlobal(name)) earlier.delete(name);
    for (const name of reading.defined) earlier.add(name);
  }
}

function checkLabels(context: FileRuleContext, command: FileCheckCommand, readings: readonly PlacedReading[]): void {
  const { file } = context;
  const { commands, placeholders } = readRunLines(file);
  const readsTheTest = commands.some(({ run, inputs }) => run === command.run && inputs.includes('%s'));
  if (!readsTheTest || placeholders.length > 0 || command.flags.has('ignore-case')) return;
  const names = functionNames(file);
  for (const { reading, base } of readings) {
    for (const label of reading.labels) {
      if (names.has(label.text) || MADE_BY_LLC.test(label.text) || mayBePrinted(file, label.text)) continue;
      const span = shifted(label, base);
      context.report(span, `there is no function ${quoted(label.text)}, so the label cannot match`, {
        fixes: () => spellingFixes(span, label.text, names),
      });
    }
  }
}

const functionNames = memoize(
  (file: SourceFile) =>
    new Set(file.documents.flatMap((document) => (document.kind === 'function' && document.name?.text) || [])),
);

/** The label also matches a longer name, a function that only the IR defines, and a stack object. */
function mayBePrinted({ documents }: SourceFile, name: string): boolean {
  return documents.some((document) =>
    document.kind === 'function'
      ? document.name?.text.startsWith(name) === true ||
        document.header.entries.some(
          ({ key, value }) => key.text === 'stack' && document.text.slice(value.start, value.end).includes(name),
        )
      : document.kind === 'module' && document.text.includes(`@${name}`),
  );
}
