import type { Diagnostic } from '../../ide/diagnostics';
import type { LineIndex } from '../../syntax/lines';
import type { Span } from '../../syntax/span';
import type { Input } from '../files';

/** Writes `check`'s findings file by file, so that a long run holds only one file at a time. */
export interface Format {
  begin(): string;
  file(input: Input, diagnostics: readonly Diagnostic[]): string;
  end(): string;
}

/** Counts from 1. */
interface Place {
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
}

export function placeOf(lines: LineIndex, { start, end }: Span): Place {
  const line = lines.lineOf(start);
  const endLine = end < lines.startOf(line + 1) ? line : lines.lineOf(end);
  return {
    line: line + 1,
    column: start - lines.startOf(line) + 1,
    endLine: endLine + 1,
    endColumn: end - lines.startOf(endLine) + 1,
  };
}

/** A format that is one JSON list between `before` and `after`. `items` gives a file's, each on a line. */
export function jsonList(
  before: string,
  items: (input: Input, diagnostics: readonly Diagnostic[]) => string,
  after: string,
): Format {
  let isEmpty = true;
  return {
    begin: () => `${before}[`,
    file(input, diagnostics) {
      if (diagnostics.length === 0) return '';
      const separator = isEmpty ? '\n' : ',\n';
      isEmpty = false;
      return separator + items(input, diagnostics);
    },
    end: () => `${isEmpty ? '' : '\n'}]${after}\n`,
  };
}
