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

/** A format that is one JSON list between `before` and `after`, with an item on each line. */
export function jsonList(
  before: string,
  item: (input: Input, diagnostic: Diagnostic) => unknown,
  after: string,
): Format {
  let count = 0;
  return {
    begin: () => `${before}[`,
    file: (input, diagnostics) =>
      diagnostics.map((diagnostic) => `${count++ > 0 ? ',' : ''}\n${JSON.stringify(item(input, diagnostic))}`).join(''),
    end: () => `${count > 0 ? '\n' : ''}]${after}\n`,
  };
}
