import { indexAt, type Span } from '../span';
import { commonEnds, detached, lineStart } from '../text';
import type { Body, FunctionDocument } from '../tree';
import { Lexer } from './lexer';
import { LineCache } from './line-cache';
import type { Statement } from './nodes';
import { parseStatement } from './statement';

const OPENERS = ['/*', '!DIExpression'];

/** The old statements from `first` up to `last` give way to `fresh`. */
interface Replacement {
  readonly first: number;
  readonly last: number;
  readonly fresh: readonly Statement[];
}

/** Parses the body at `span` of a document's text, keeping the statements of `previous` that an edit did not touch. */
export function parseBody(
  document: string,
  span: Span,
  bare: boolean,
  previous?: FunctionDocument,
  lines = new LineCache(),
): Body {
  const lexer = new Lexer(document.slice(span.start, span.end));
  const replacement = previous !== undefined && isBare(previous) === bare ? reparse(lexer, previous) : undefined;
  if (previous === undefined || replacement === undefined) {
    const statements = lines.parseAll(lexer, bare);
    return { start: span.start, end: span.end, statements, starts: startsOf(statements, span.start) };
  }
  const { body } = previous;
  const { first, last, fresh } = replacement;
  // Shifting numbers is much quicker than visiting every statement for its length.
  const starts = body.starts
    .slice(0, first)
    .concat(startsOf(fresh, body.starts[first] ?? body.end), body.starts.slice(last));
  shift(starts, 0, first + fresh.length, span.start - body.start);
  shift(starts, first + fresh.length, starts.length, span.end - body.end);
  const statements = body.statements.slice(0, first).concat(fresh, body.statements.slice(last));
  return { start: span.start, end: span.end, statements, starts };
}

/** Every character of a document's statement, by its index. */
export function textOfStatement({ text, body }: FunctionDocument, index: number): string {
  const start = body.starts[index] ?? body.end;
  return text.slice(start, start + (body.statements[index]?.length ?? 0));
}

function isBare({ form }: FunctionDocument): boolean {
  return form !== 'mir';
}

function startsOf(statements: readonly Statement[], start: number): number[] {
  let offset = start;
  return statements.map(({ length }) => (offset += length) - length);
}

function shift(starts: number[], first: number, last: number, by: number): void {
  for (let index = first; by !== 0 && index < last; index++) (starts[index] as number) += by;
}

/** Nothing if so much has changed that parsing afresh is better. */
function reparse(lexer: Lexer, previous: FunctionDocument): Replacement | undefined {
  const { text } = lexer;
  const { body } = previous;
  const bare = isBare(previous);
  const oldText = previous.text.slice(body.start, body.end);
  const { prefix, suffix } = commonEnds(oldText, text);
  if (prefix + suffix < text.length / 2) return undefined;

  const kept = keptPrefix(previous, text, prefix);
  const fresh: Statement[] = [];
  let offset = (body.starts[kept] ?? body.end) - body.start;
  while (offset < text.length) {
    if (offset >= text.length - suffix) {
      const oldOffset = body.end - (text.length - offset);
      const index = indexAt(body.starts, oldOffset);
      if (body.starts[index] === oldOffset) return { first: kept, last: index, fresh };
    }
    const statement = parseStatement(lexer, offset, bare);
    const own = text.slice(offset, offset + statement.length);
    // A sound statement reads the same on its own, and its names then hold on to no more than its own text.
    const standsAlone = !dependsOnLaterText(statement, own) && /[\r\n]$/.test(own);
    fresh.push(standsAlone ? parseStatement(new Lexer(detached(own)), 0, bare) : statement);
    offset += statement.length;
  }
  return { first: kept, last: body.statements.length, fresh };
}

/** How many leading statements cannot have changed. */
function keptPrefix(previous: FunctionDocument, text: string, prefix: number): number {
  const { body } = previous;
  // One character back, since a line feed typed after a carriage return joins it.
  let kept = Math.max(0, indexAt(body.starts, body.start + Math.max(0, prefix - 1)));
  const mayBeOpen = OPENERS.some((opener) => text.includes(opener));
  const isOpen = (statement: Statement, index: number): boolean =>
    statement.problem !== undefined && dependsOnLaterText(statement, textOfStatement(previous, index));
  const open = mayBeOpen ? body.statements.findIndex(isOpen) : -1;
  if (open >= 0) kept = Math.min(kept, open);
  // Lines without code take in the next, if the edit has made it one of them.
  if (body.statements[kept - 1]?.kind === 'blank') kept--;
  // A statement that ends amid a line has seen the next one's first token.
  const startsLine = (offset: number): boolean => lineStart(text, offset) === offset;
  while (kept > 0 && !startsLine((body.starts[kept] as number) - body.start)) kept--;
  return kept;
}

/** A faulty statement may have searched far ahead for the end of a comment or an expression. */
function dependsOnLaterText({ problem }: Statement, text: string): boolean {
  return problem !== undefined && OPENERS.some((opener) => text.includes(opener));
}
