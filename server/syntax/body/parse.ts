import { indexAt, type Span } from '../span';
import { commonEnds, detached, lineStart } from '../text';
import type { Body, FunctionDocument } from '../tree';
import { FormParser } from './forms';
import { Lexer } from './lexer';
import type { Statement } from './nodes';
import { parseStatement } from './statement';

/** A shorter body repeats too little for the search for forms to pay. */
const REPETITIVE_LENGTH = 16_000;

/** Parses the body at `span` of a document's text, keeping the statements of `previous` that an edit did not touch. */
export function parseBody(document: string, span: Span, bare: boolean, previous: FunctionDocument | undefined): Body {
  const text = document.slice(span.start, span.end);
  const lexer = new Lexer(text);
  const statements = previous?.bare === bare ? reparse(lexer, previous) : parseAll(lexer, bare);
  let offset = span.start;
  const starts = statements.map((statement) => (offset += statement.text.length) - statement.text.length);
  return { start: span.start, end: span.end, statements, starts };
}

function parseAll(lexer: Lexer, bare: boolean): Statement[] {
  const statements: Statement[] = [];
  const forms = lexer.text.length >= REPETITIVE_LENGTH ? new FormParser(lexer, bare) : undefined;
  for (let offset = 0; offset < lexer.text.length;) {
    const statement = forms === undefined ? parseStatement(lexer, offset, bare) : forms.parse(offset);
    statements.push(statement);
    offset += statement.text.length;
  }
  return statements;
}

function reparse(lexer: Lexer, previous: FunctionDocument): Statement[] {
  const { text } = lexer;
  const { body, bare } = previous;
  const oldText = previous.text.slice(body.start, body.end);
  const { prefix, suffix } = commonEnds(oldText, text);
  if (prefix + suffix < text.length / 2) return parseAll(lexer, bare);

  const kept = keptPrefix(body, text, prefix);
  const statements = body.statements.slice(0, kept);
  let offset = (body.starts[kept] ?? body.end) - body.start;
  while (offset < text.length) {
    if (offset >= text.length - suffix) {
      const oldOffset = body.end - (text.length - offset);
      const index = indexAt(body.starts, oldOffset);
      if (body.starts[index] === oldOffset) return statements.concat(body.statements.slice(index));
    }
    const statement = parseStatement(lexer, offset, bare);
    // A sound statement reads the same on its own, and then holds on to no more than its own text.
    const standsAlone = !dependsOnLaterText(statement) && /[\r\n]$/.test(statement.text);
    statements.push(standsAlone ? parseStatement(new Lexer(detached(statement.text)), 0, bare) : statement);
    offset += statement.text.length;
  }
  return statements;
}

/** How many leading statements cannot have changed. */
function keptPrefix(body: Body, text: string, prefix: number): number {
  // One character back, since a line feed typed after a carriage return joins it.
  let kept = Math.max(0, indexAt(body.starts, body.start + Math.max(0, prefix - 1)));
  const open = body.statements.findIndex(dependsOnLaterText);
  if (open >= 0) kept = Math.min(kept, open);
  // A statement that ends amid a line has seen the next one's first token.
  const startsLine = (offset: number): boolean => lineStart(text, offset) === offset;
  while (kept > 0 && !startsLine((body.starts[kept] as number) - body.start)) kept--;
  return kept;
}

/** A faulty statement may have searched far ahead for the end of a comment or an expression. */
function dependsOnLaterText(statement: Statement): boolean {
  return statement.problem !== undefined && /\/\*|!DIExpression/.test(statement.text);
}
