import { styleText } from 'node:util';
import type { Severity } from '../../../shared/settings';
import type { Diagnostic } from '../../ide/diagnostics';
import type { Span } from '../../syntax/span';
import type { Input } from '../files';
import { placeOf, type Format } from './format';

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

export function textFormat(options: { readonly showHints: boolean; readonly colour: boolean }): Format {
  const paint = (style: Style, text: string): string =>
    options.colour ? styleText(style, text, { validateStream: false }) : text;
  const hiddenHints = new Map<string, number>();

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

  const describe = (input: Input, diagnostic: Diagnostic, index: number): string => {
    const [fix] = (index < MAX_HELPED_PER_FILE ? diagnostic.fixes?.() : undefined) ?? [];
    return [
      entry(input, diagnostic, diagnostic.severity, `${diagnostic.message} [${diagnostic.code}]`),
      ...diagnostic.related.map((place) => entry(input, place, 'note', place.message)),
      fix === undefined ? '' : `${paint('green', 'fix:')} ${printable(fix.title)}\n`,
    ].join('');
  };

  return {
    begin: () => '',
    file(input, diagnostics) {
      const isShown = ({ severity }: Diagnostic): boolean => options.showHints || severity !== 'hint';
      for (const diagnostic of diagnostics) {
        if (!isShown(diagnostic)) hiddenHints.set(diagnostic.code, (hiddenHints.get(diagnostic.code) ?? 0) + 1);
      }
      return diagnostics
        .filter(isShown)
        .map((diagnostic, index) => describe(input, diagnostic, index))
        .join('');
    },
    end() {
      const counts = [...hiddenHints].map(([code, count]) => `${count} ${code}`);
      return counts.length === 0 ? '' : `${paint(COLOURS.hint, 'hints:')} ${counts.join(', ')} (--all lists them)\n`;
    },
  };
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
