import { quoted } from '../text';
import { ABANDONED, Token, type Lexer } from './lexer';
import { takeUnsigned32, takeUnsigned64 } from './literals';
import type { MetadataSyntax, Numeral } from './nodes';

const MAX_LOCATION_DEPTH = 200;

/** llc hands an expression to the IR lexer, so it may run over several lines and hold comments. */
const EXPRESSION_ARGUMENTS = /\s*\(([\w\s,-]*(?:;[^\r\n]*[\r\n][\w\s,-]*)*)\)/y;
const COMMENT = /;[^\r\n]*/g;
const EXPRESSION_ELEMENT = /^(?:DW_(?:OP|ATE)_\w+|\d+)$/;
const NUMERIC_FIELDS = new Set(['line', 'column', 'atomGroup', 'atomRank']);

export function parseMetadataReference(lexer: Lexer): Numeral {
  const start = lexer.here;
  lexer.expect(Token.Exclaim, 'a metadata node such as `!0`');
  const { end, value } = takeUnsigned32(lexer, 'a metadata number after `!`');
  return { start, end, value };
}

/** Parses `!N`, or the one inline `form` that may stand here. */
export function parseMetadata(lexer: Lexer, form: 'reference' | 'expression' | 'location'): MetadataSyntax {
  const start = lexer.here;
  const references: Numeral[] = [];
  const inline = lexer.at(Token.MetadataWord) ? lexer.value() : undefined;
  if (form === 'expression' && inline === '!DIExpression') parseExpression(lexer);
  else if (form === 'location' && inline === '!DILocation') parseLocation(lexer, references, 0);
  else references.push(parseMetadataReference(lexer));
  return { kind: 'metadata', start, end: lexer.consumed, references };
}

function parseExpression(lexer: Lexer): void {
  const keyword = lexer.span();
  EXPRESSION_ARGUMENTS.lastIndex = lexer.end;
  const list = EXPRESSION_ARGUMENTS.exec(lexer.text)?.[1]?.replace(COMMENT, '').trim();
  if (list === undefined) {
    lexer.report(keyword, '`!DIExpression` needs a list of DWARF operations and numbers in parentheses');
    throw ABANDONED;
  }
  lexer.resumeAt(EXPRESSION_ARGUMENTS.lastIndex);
  const span = { start: keyword.start, end: lexer.consumed };
  const wrong =
    list === ''
      ? undefined
      : list
          .split(',')
          .map((element) => element.trim())
          .find((element) => !EXPRESSION_ELEMENT.test(element));
  if (wrong !== undefined) lexer.report(span, `${quoted(wrong)} is neither a DWARF operation nor an unsigned number`);
  if (lexer.at(Token.End)) lexer.mark('expression-ends-line', span);
}

function parseLocation(lexer: Lexer, references: Numeral[], depth: number): void {
  const keyword = lexer.span();
  if (depth > MAX_LOCATION_DEPTH) {
    lexer.report(keyword, `locations nest deeper than the limit of ${MAX_LOCATION_DEPTH}`);
    throw ABANDONED;
  }
  lexer.advance();
  lexer.expect(Token.LeftParen, '`(`');
  const seen = new Set<string>();
  do {
    const field = lexer.expectName(Token.Word, 'a field such as `line`');
    seen.add(field.text);
    lexer.expect(Token.Colon, '`:`');
    if (NUMERIC_FIELDS.has(field.text)) takeUnsigned64(lexer, 'an unsigned number');
    else if (field.text === 'inlinedAt' && lexer.value() === '!DILocation') parseLocation(lexer, references, depth + 1);
    else if (field.text === 'inlinedAt' || field.text === 'scope') references.push(parseMetadataReference(lexer));
    else if (field.text !== 'isImplicitCode') lexer.report(field, `a location has no field ${quoted(field.text)}`);
    else if (!lexer.acceptWord('true') && !lexer.acceptWord('false')) lexer.fail('`true` or `false`');
  } while (lexer.accept(Token.Comma));
  lexer.expect(Token.RightParen, '`)`');
  if (!seen.has('line') || !seen.has('scope')) lexer.report(keyword, 'a location needs a `line` and a `scope`');
}
