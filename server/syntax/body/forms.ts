import { isLineBreak, lineEnd } from '../text';
import type { Lexer } from './lexer';
import type { InstructionStatement, Statement } from './nodes';
import { parseStatement } from './statement';

const REGISTER_DIGIT = /\d(?<=%\d{1,9})/g;
/** Here a `%1` may be part of a name, or a number may be too large. */
const NOT_A_FORM = /["`]|%\d{10}/;
const LONGEST_FORM = 1000;

/**
 * Parses a body's statements. A long function says the same few things over and over, with other register numbers.
 * Lines that differ in nothing else have one form: they are parsed once, and share their nodes.
 */
export class FormParser {
  private readonly forms = new Map<string, InstructionStatement>();
  /** The text with the digits of every register's number blanked. */
  private readonly blanked: string;

  constructor(
    private readonly lexer: Lexer,
    private readonly bare: boolean,
  ) {
    this.blanked = lexer.text.replace(REGISTER_DIGIT, '0');
  }

  parse(offset: number): Statement {
    const { text } = this.lexer;
    // A line may hold many statements, and seeking its end for each would take quadratic time.
    if (offset > 0 && !isLineBreak(text.charCodeAt(offset - 1))) return parseStatement(this.lexer, offset, this.bare);
    const end = lineEnd(text, offset) + 1;
    const length = end - offset + Number(text.charCodeAt(end - 1) === 0x0d && text.charCodeAt(end) === 0x0a);
    if (length > LONGEST_FORM) return parseStatement(this.lexer, offset, this.bare);
    const key = this.blanked.slice(offset, offset + length);
    const form = this.forms.get(key);
    if (form !== undefined) return withText(form, text.slice(offset, offset + length));

    const statement = parseStatement(this.lexer, offset, this.bare);
    const isOneLine = statement.text.length === length && isLineBreak(key.charCodeAt(length - 1));
    if (statement.kind === 'instruction' && statement.problem === undefined && isOneLine && !NOT_A_FORM.test(key)) {
      this.forms.set(key, statement);
    }
    return statement;
  }
}

// Spelled out, since a spread makes an object of another hidden class, and every reader would pay for that.
function withText(form: InstructionStatement, text: string): InstructionStatement {
  const { kind, start, end, comment, problem, marks, operands, defCount, flags, opcode, notes, memory, brace } = form;
  return { kind, start, end, text, comment, problem, marks, operands, defCount, flags, opcode, notes, memory, brace };
}
