import { styleText } from 'node:util';
import { counted } from '../../../shared/counted';
import { SEVERITIES, type Severity } from '../../../shared/settings';
import type { Diagnostic } from '../../ide/diagnostics';
import { quickOffer } from '../../ide/fixes';
import type { Span } from '../../syntax/span';
import type { Input } from '../files';
import { placeOf, type Format } from './format';
import type { Summary } from './summary';

interface TextOptions {
  readonly listsHints: boolean;
  readonly listsRepeats: boolean;
  readonly colour: boolean;
}

/** A finding, and the later ones in its file that say the same. */
type Repeats = [Diagnostic, ...Diagnostic[]];

type Style = Parameters<typeof styleText>[0];

const COLOURS: Readonly<Record<Severity | 'note', Style>> = {
  error: 'red',
  warning: 'magenta',
  info: 'blue',
  hint: 'cyan',
  note: 'gray',
};
const WIDEST_EXCERPT = 240;
/** Finding a fix can mean searching every opcode, which a file full of errors should not wait for. */
const MAX_HELPED_PER_FILE = 20;
const MAX_REPEATED_LINES = 8;

export function textFormat(options: TextOptions): Format {
  const paint = (style: Style, text: string): string =>
    options.colour ? styleText(style, text, { validateStream: false }) : text;

  const entry = (input: Input, span: Span, label: Severity | 'note', message: string): string => {
    const { line, column } = placeOf(input.snapshot.lines, span);
    const heading = `${paint('bold', `${printable(input.name)}:${line}:${column}:`)} ${paint(COLOURS[label], `${label}:`)} ${printable(message)}\n`;
    if (span.end === 0) return heading;
    const [source, margin, underline] = excerpt(
      input.snapshot.lines.textOf(line - 1),
      column - 1,
      span.end - span.start,
    );
    return `${heading}${source}\n${margin}${paint('green', underline)}\n`;
  };

  const describe = (input: Input, repeats: Repeats, index: number): string => {
    const [diagnostic] = repeats;
    const fixes = index < MAX_HELPED_PER_FILE ? quickOffer(input.snapshot, diagnostic) : [];
    return [
      entry(input, diagnostic, diagnostic.severity, `${diagnostic.message} [${diagnostic.code}]`),
      ...diagnostic.related.map((place) => entry(input, place, 'note', place.message)),
      fixes.length === 0
        ? ''
        : `${paint('green', 'fix:')} ${printable(fixes.map(({ title }) => title).join('; or: '))}\n`,
      repeats.length === 1 ? '' : `${paint(COLOURS.note, 'repeated:')} ${describeRepeats(input, repeats)}\n`,
    ].join('');
  };

  return {
    begin: '',
    file(input, diagnostics) {
      const shown = diagnostics.filter(({ severity }) => options.listsHints || severity !== 'hint');
      const groups = options.listsRepeats ? shown.map((diagnostic): Repeats => [diagnostic]) : groupRepeats(shown);
      return groups.map((repeats, index) => describe(input, repeats, index)).join('');
    },
    append: (text) => text,
    end(summary) {
      const hints = options.listsHints ? [] : [...summary.tally.hint].map(([code, count]) => `${count} ${code}`);
      const hidden = `${paint(COLOURS.hint, 'hints:')} ${hints.join(', ')} (--all lists them)\n`;
      return `${hints.length === 0 ? '' : hidden}${paint('bold', closingCount(summary))}\n`;
    },
  };
}

function groupRepeats(diagnostics: readonly Diagnostic[]): Repeats[] {
  const groups = new Map<string, Repeats>();
  for (const diagnostic of diagnostics) {
    const key = `${diagnostic.severity} ${diagnostic.code} ${diagnostic.message}`;
    const group = groups.get(key);
    if (group === undefined) groups.set(key, [diagnostic]);
    else group.push(diagnostic);
  }
  return [...groups.values()];
}

function describeRepeats({ snapshot }: Input, repeats: Repeats): string {
  const lines = [...new Set(repeats.map(({ start }) => snapshot.lines.lineOf(start) + 1))];
  const listed = lines.slice(0, MAX_REPEATED_LINES).join(', ') + (lines.length > MAX_REPEATED_LINES ? ', ...' : '');
  return `${repeats.length} times in this file, on ${lines.length === 1 ? 'line' : 'lines'} ${listed} (--all lists them)`;
}

function closingCount(summary: Summary): string {
  const { checked, meantToFail, failures } = summary;
  const files = [`${counted(checked, 'file')} checked`];
  if (meantToFail > 0) files.push(`${meantToFail} left out as meant to fail`);
  if (failures > 0) files.push(`${failures} could not be checked`);
  const findings = SEVERITIES.flatMap((severity) => {
    const count = summary.count(severity);
    if (count === 0) return severity === 'error' ? 'no errors' : [];
    return severity === 'info' ? `${count} info` : counted(count, severity);
  });
  return `${files.join(', ')}: ${findings.join(', ')}`;
}

/** Text from a file must not steer the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t]/gu, '\uFFFD');
}

/** The line, or a window of it, then what goes before the caret, and the caret with its tail. */
function excerpt(line: string, column: number, length: number): [string, string, string] {
  const from = column < WIDEST_EXCERPT ? 0 : column - WIDEST_EXCERPT / 2;
  const source = printable(line.slice(from, from + 2 * WIDEST_EXCERPT));
  const margin = source.slice(0, column - from).replace(/[^\t]/gu, ' ');
  const marked = [...source.slice(column - from, column - from + length)].length;
  return [source, margin, `^${'~'.repeat(Math.max(0, marked - 1))}`];
}
