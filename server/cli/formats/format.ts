import type { Diagnostic } from '../../ide/diagnostics';
import type { Lines } from '../../syntax/lines';
import type { Span } from '../../syntax/span';
import type { Input } from '../files';
import type { Summary } from './summary';

/** Writes `check`'s findings file by file, so that a long run holds only one file at a time. */
export interface Format {
  readonly begin: string;
  /** Keeps no state, so any thread may call it. */
  file(input: Input, diagnostics: readonly Diagnostic[]): string;
  /** What to print for the text of the next file. */
  append(text: string): string;
  end(summary: Summary): string;
}

/** Counts from 1. */
interface Place {
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export function placeOf(lines: Lines, { start, end }: Span): Place {
  const line = lines.lineOf(start);
  const endLine = end < lines.startOf(line + 1) ? line : lines.lineOf(end);
  return {
    line: line + 1,
    column: start - lines.startOf(line) + 1,
    endLine: endLine + 1,
    endColumn: end - lines.startOf(endLine) + 1,
  };
}

/** A format that is one JSON list between `before` and `after`. `file` gives a file's items, each on a line. */
export function jsonList(before: string, file: Format['file'], after: (summary: Summary) => string): Format {
  let isEmpty = true;
  return {
    begin: `${before}[`,
    file,
    append(items) {
      if (items === '') return '';
      const separator = isEmpty ? '\n' : ',\n';
      isEmpty = false;
      return separator + items;
    },
    end: (summary) => `${isEmpty ? '' : '\n'}]${after(summary)}\n`,
  };
}
