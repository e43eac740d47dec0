// Reads FileCheck's messages: an error on a line of the test, and then notes that point into what it checked.
import type { Range } from '../../shared/requests';
import type { Copy } from './sandbox';

export interface Failure {
  /** Absent if it belongs to the RUN line. */
  readonly range?: Range;
  /** Its first line stands alone. */
  readonly message: string;
}

interface Report {
  readonly place: string;
  readonly line: number;
  readonly column: number;
  readonly text: string;
  readonly notes: { readonly line: number; readonly text: string }[];
}

const MESSAGE = /^(?:(.*?):(\d+):(\d+): |FileCheck )?(error|note): (.*)/;
const CONTEXT_LINES = 3;
const LONGEST_LINE = 300;

/** `checked` is FileCheck's input, and `copy` the file of its directives. */
export function fileCheckFailures(stderr: string, checked: string, test: string, copy: Copy | undefined): Failure[] {
  const [printed, written] = [checked.split(/\r?\n/), test.split(/\r?\n/)];
  return readReports(stderr).map((report) => {
    const line = copy?.path === report.place ? report.line - 1 + copy.shift : undefined;
    const range = line === undefined ? undefined : rangeFrom(written[line] ?? '', line, report.column);
    return { range, message: describe(report, printed) };
  });
}

function readReports(stderr: string): Report[] {
  const reports: Report[] = [];
  const lines = stderr.split(/\r?\n/);
  for (let index = 0; index < lines.length; index++) {
    const [, place = '', line, column, kind, text = ''] = MESSAGE.exec(lines[index] as string) ?? [];
    if (kind === 'error') reports.push({ place, line: Number(line), column: Number(column), text, notes: [] });
    else if (place === '<stdin>') reports.at(-1)?.notes.push({ line: Number(line) - 1, text });
    // The quoted line may look like a message itself.
    if (line !== undefined && /^[\s~]*\^[\s~]*$/.test(lines[index + 2] ?? '')) index += 2;
  }
  return reports;
}

function describe({ text, notes }: Report, printed: readonly string[]): string {
  const lineOf = (note: string): number | undefined => notes.find((each) => each.text.startsWith(note))?.line;
  const scanned = lineOf('scanning from');
  const next = scanned !== undefined && /-(?:NEXT|EMPTY):/.test(text) ? scanned + 1 : undefined;
  const same = text.includes('-SAME:') ? (scanned ?? lineOf('previous match')) : undefined;
  const there = lineOf('found here') ?? lineOf('non-matching line') ?? next ?? same ?? lineOf('possible intended');
  const around = there ?? scanned;
  if (around === undefined) return text;

  const shown = (line: number): string => (printed[line] ?? '').trim().slice(0, LONGEST_LINE);
  const first = Math.max(0, around - CONTEXT_LINES);
  const context = printed
    .slice(first, around + CONTEXT_LINES + 1)
    .map((_, at) => `${first + at === around ? '>' : ' '} ${shown(first + at)}`);
  const values = notes.flatMap((note) => (note.text.startsWith('with ') ? note.text : []));
  const headline =
    there === undefined
      ? `llc printed no such line after: ${shown(around)}`
      : `llc printed: ${shown(there) || 'an empty line'}`;
  return [headline, text, ...values, '', ...context].join('\n');
}

/** FileCheck counts columns in bytes, after it has squeezed each run of blanks to one. */
function rangeFrom(text: string, line: number, column: number): Range {
  let start = 0;
  let counted = 1;
  for (const [piece] of text.matchAll(/[ \t]+|./gsu)) {
    if (counted >= column) break;
    counted += /^[ \t]/.test(piece) ? 1 : Buffer.byteLength(piece);
    start += piece.length;
  }
  return { start: { line, character: start }, end: { line, character: Math.max(start, text.trimEnd().length) } };
}
