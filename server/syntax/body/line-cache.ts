import type { Lexer } from './lexer';
import type { Statement } from './nodes';
import { parseStatement } from './statement';

/** A longer line is unlikely to come again. */
const LONGEST_LINE = 1000;

/**
 * Parses each distinct instruction line once. A statement is immutable and its spans are its own, so nothing can tell
 * that two lines share one. Four in five lines of a large test repeat, and two in three of allocated code.
 */
export class LineCache {
  private readonly ofMir = new Map<string, Statement>();
  private readonly ofDumps = new Map<string, Statement>();

  parseAll(lexer: Lexer, bare: boolean): Statement[] {
    const { text } = lexer;
    const known = bare ? this.ofDumps : this.ofMir;
    const statements: Statement[] = [];
    for (let offset = 0, end = 0; offset < text.length;) {
      // Only the first statement after a line feed can be a whole line.
      const startsLine = offset >= end;
      if (startsLine) end = text.indexOf('\n', offset) + 1 || text.length;
      const line = startsLine && end - offset <= LONGEST_LINE ? text.slice(offset, end) : '';
      let statement = known.get(line);
      if (statement === undefined) {
        statement = parseStatement(lexer, offset, bare);
        if (isSelfContained(statement, line)) known.set(line, statement);
      }
      statements.push(statement);
      offset += statement.length;
    }
    return statements;
  }
}

/** A faulty statement may have looked past its line, and a run of comments takes in the next. */
function isSelfContained({ kind, problem, length }: Statement, line: string): boolean {
  return kind === 'instruction' && problem === undefined && length === line.length;
}
