import type { SyntaxProblem } from '../body/nodes';
import type { Span } from '../span';
import { lineEnd, nextLineStart } from '../text';

interface BlockScalar {
  /** Its lines, with their indent. */
  readonly content: Span;
  /** Where the next key starts, or the limit. */
  readonly next: number;
}

interface BlockScalarPlace {
  /** The offset of the `|`. */
  readonly header: number;
  readonly limit: number;
  /** Says whether a line is the next key of the mapping. Absent for the IR module, which is a document by itself. */
  readonly startsKey?: (offset: number) => boolean;
}

const HEADER = /[|>](?:([1-9])[+-]?|[+-]([1-9])?)?[ \t]*(?:#[^\r\n]*)?/y;
const INDENT = / */y;
const irregularLineFinders = new Map<number, RegExp>();

/**
 * Finds the extent of a block scalar. YAML ends it at the first line that is less indented; here it runs to the last
 * line of code before the next key, so that one misplaced line gets one problem and costs nothing else.
 */
export function readBlockScalar(text: string, place: BlockScalarPlace, problems: SyntaxProblem[]): BlockScalar {
  const { header, limit, startsKey } = place;
  HEADER.lastIndex = header;
  const indicator = HEADER.exec(text);
  if (HEADER.lastIndex < lineEnd(text, header)) {
    problems.push({
      ...restOfLine(text, HEADER.lastIndex),
      message: 'the text of a block must start on the next line',
    });
  }
  const start = Math.min(limit, nextLineStart(text, header));
  const indent = Number(indicator?.[1] ?? indicator?.[2] ?? 0) || detectIndent(text, start, problems);
  const finder = irregularLineFinder(indent);

  /** The first of a run of lines that end the scalar, which is right only if no code follows them. */
  let ending: number | undefined;
  let line = start;
  while (line < limit) {
    const column = indentAt(text, line);
    const rest = text.slice(line + column, lineEnd(text, line));
    const inside = column >= indent;
    if (!inside && startsKey?.(line) === true) break;
    if (/^[ \t]*(?:#|$)/.test(rest) && (!inside || ending !== undefined || rest === '')) {
      if (rest !== '') ending ??= line;
      line = nextLineStart(text, line);
      continue;
    }
    if (ending !== undefined) problems.push(endingProblem(text, ending));
    ending = undefined;
    const message = inside ? hashMessage(rest, startsKey !== undefined) : indentMessage(rest, indent);
    if (message !== undefined) problems.push({ ...restOfLine(text, line + column), message });
    finder.lastIndex = line;
    line = finder.test(text) ? Math.min(limit, finder.lastIndex) : limit;
  }
  return { content: { start, end: ending ?? line }, next: line };
}

/** Skips, in native code, the many lines that are plainly part of the scalar. */
function irregularLineFinder(indent: number): RegExp {
  const finder = irregularLineFinders.get(indent) ?? new RegExp(`(?:\\n|\\r(?!\\n))(?! {${indent},}[^ #])`, 'g');
  irregularLineFinders.set(indent, finder);
  return finder;
}

function detectIndent(text: string, start: number, problems: SyntaxProblem[]): number {
  let widest: Span = { start, end: start };
  for (let line = start; line < text.length; line = nextLineStart(text, line)) {
    const column = indentAt(text, line);
    if (line + column === lineEnd(text, line)) {
      if (column > widest.end - widest.start) widest = { start: line, end: line + column };
      continue;
    }
    if (column > 0 && widest.end - widest.start > column) {
      const fix = { title: 'Remove the spaces', edit: { ...widest, text: '' } };
      problems.push({ ...widest, message: 'a blank line at the start of a block is wider than its indent', fix });
    }
    return Math.max(1, column);
  }
  return 1;
}

function indentAt(text: string, line: number): number {
  INDENT.lastIndex = line;
  INDENT.test(text);
  return INDENT.lastIndex - line;
}

function restOfLine(text: string, start: number): Span {
  return { start, end: lineEnd(text, start) };
}

function endingProblem(text: string, line: number): SyntaxProblem {
  const span = restOfLine(text, line);
  const message = text.slice(span.start, span.end).includes('#')
    ? 'a `#` comment ends the block, yet code follows; use an indented `;` comment here'
    : 'a tab on this blank line ends the block, yet code follows';
  return { ...span, message };
}

function hashMessage(line: string, isBody: boolean): string | undefined {
  return isBody && line.startsWith('#') ? 'inside the body, a comment starts with `;`, not `#`' : undefined;
}

function indentMessage(line: string, indent: number): string {
  const spaces = indent === 1 ? 'spaces' : `at least ${indent} spaces, as the block's first line is`;
  return `this line must be indented by ${spaces}${line.startsWith('\t') ? '; a tab does not count' : ''}`;
}
