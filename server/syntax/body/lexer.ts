import { NONE } from '../lists';
import type { Name, Span } from '../span';
import { isLineBreak, lineEnd, quoted } from '../text';
import type { DialectForm, DialectMark, SyntaxProblem } from './nodes';

export enum Token {
  /** A line break, a `;` comment or the end of the text. */
  End,
  Invalid,
  Word,
  /** `!tbaa`, `!DIExpression` and their like. */
  MetadataWord,
  Integer,
  Hex,
  Float,
  String,
  Label,
  Block,
  Stack,
  FixedStack,
  Constant,
  JumpTable,
  IrValue,
  IrBlock,
  SubRegIndex,
  Virtual,
  Physical,
  Global,
  External,
  Symbol,
  IrConstant,
  Comma,
  Dot,
  Equal,
  Colon,
  DoubleColon,
  LeftParen,
  RightParen,
  LeftBrace,
  RightBrace,
  Plus,
  Minus,
  Less,
  Greater,
  Exclaim,
}

const code = (character: string): number => character.charCodeAt(0);
const SPACE = code(' ');
const TAB = code('\t');
const DOT = code('.');
const QUOTE = code('"');
const COLON = code(':');
const SLASH = code('/');
const STAR = code('*');
const PERCENT = code('%');
const DOLLAR = code('$');
const MINUS = code('-');
const ZERO = code('0');
const LOWER_B = code('b');

const DIGIT = 1;
const WORD_START = 2;
const REGISTER_PART = 4;
const NAME_PART = 8;
const CLASSES = Uint8Array.from({ length: 128 }, (_, value) => {
  const character = String.fromCharCode(value);
  if (/\d/.test(character)) return DIGIT | REGISTER_PART | NAME_PART;
  if (/\w/.test(character)) return WORD_START | REGISTER_PART | NAME_PART;
  if (character === '-' || character === '$') return REGISTER_PART | NAME_PART;
  return character === '.' ? NAME_PART : 0;
});

const SIGNS: (Token | undefined)[] = [];
for (const [character, token] of Object.entries({
  ',': Token.Comma,
  '.': Token.Dot,
  '=': Token.Equal,
  '(': Token.LeftParen,
  ')': Token.RightParen,
  '{': Token.LeftBrace,
  '}': Token.RightBrace,
  '+': Token.Plus,
  '>': Token.Greater,
})) {
  SIGNS[code(character)] = token;
}

const NUMBERED_PREFIXES: readonly (readonly [string, Token, hasSuffix: boolean])[] = [
  ['%bb.', Token.Block, true],
  ['%stack.', Token.Stack, true],
  ['%fixed-stack.', Token.FixedStack, false],
  ['%const.', Token.Constant, false],
  ['%jump-table.', Token.JumpTable, false],
];
const NAMED_PREFIXES: readonly (readonly [string, Token])[] = [
  ['%ir.', Token.IrValue],
  ['%ir-block.', Token.IrBlock],
  ['%subreg.', Token.SubRegIndex],
];
const SYMBOL_PREFIX = '<mcsymbol ';
const HEX = /0[xX]([HRKLM]?)[\da-fA-F]+/y;
const FRACTION = /\.\d*(?:[eE][+-]?\d+)?/y;

/** Thrown to leave a statement that cannot be read on. It has no stack trace, which would cost more than the parse. */
export const ABANDONED: unique symbol = Symbol('abandoned statement');

/** Reads one statement's tokens in place, allocating nothing, and holds the statement's first fault. */
export class Lexer {
  token: Token = Token.End;
  /** These offsets are into `text`; the spans that the methods return are relative to `base`. */
  start = 0;
  end = 0;
  previousEnd = 0;
  base = 0;
  /** Where the token's name or number begins, after its sigil. */
  valueStart = 0;
  /** Where the number of a label or reference ends. */
  numberEnd = 0;
  problem: SyntaxProblem | undefined;
  marks: readonly DialectMark[] = NONE;
  /** Whether the text is a pasted snippet, which may come from a dump. */
  bare = false;
  private lastCommentEnd: number | undefined;

  constructor(readonly text: string) {}

  begin(base: number, offset: number, bare = false): void {
    this.bare = bare;
    this.base = base;
    this.end = offset;
    this.problem = undefined;
    this.marks = NONE;
    this.advance();
  }

  advance(): void {
    this.previousEnd = this.end;
    let offset = this.skipSpaces(this.end);
    if (this.text.charCodeAt(offset) === SLASH) offset = this.skipComment(offset);
    this.start = offset;
    this.valueStart = offset;
    this.token = this.scan(offset);
  }

  /** Goes on after text that the caller has read by itself. */
  resumeAt(offset: number): void {
    this.end = offset;
    this.advance();
  }

  at(token: Token): boolean {
    return this.token === token;
  }

  accept(token: Token): boolean {
    if (this.token !== token) return false;
    this.advance();
    return true;
  }

  atWord(word: string): boolean {
    return this.token === Token.Word && this.end - this.start === word.length && this.text.startsWith(word, this.start);
  }

  acceptWord(word: string): boolean {
    if (!this.atWord(word)) return false;
    this.advance();
    return true;
  }

  expect(token: Token, wanted: string): void {
    if (!this.accept(token)) this.fail(wanted);
  }

  /** The token's text after its sigil. */
  value(): string {
    return this.text.slice(this.valueStart, this.end);
  }

  /** Consumes the token and returns it as a name. */
  takeName(text = this.value()): Name {
    const name = { start: this.start - this.base, end: this.end - this.base, text };
    this.advance();
    return name;
  }

  expectName(token: Token, wanted: string): Name {
    return this.token === token ? this.takeName() : this.fail(wanted);
  }

  span(): Span {
    return { start: this.start - this.base, end: this.end - this.base };
  }

  /** The text between two offsets of the statement. */
  written(start: number, end: number): string {
    return this.text.slice(this.base + start, this.base + end);
  }

  /** Where the token starts in the statement. */
  get here(): number {
    return this.start - this.base;
  }

  /** Where the last consumed token ends in the statement. */
  get consumed(): number {
    return this.previousEnd - this.base;
  }

  report(span: Span, message: string, fix?: SyntaxProblem['fix']): void {
    this.problem ??= { start: span.start, end: span.end, message, fix };
  }

  /** Before the current token, which starts another item of a list. */
  reportMissingComma(item: string): void {
    // An operand's `/* */` comment belongs before the comma.
    const at = this.consumed + this.text.slice(this.previousEnd, this.start).trimEnd().length;
    const fix = { title: 'Insert the missing comma', edit: { start: at, end: at, text: ',' } };
    this.report(this.span(), `a comma is missing before this ${item}`, this.here > this.consumed ? fix : undefined);
  }

  reportExpected(wanted: string): void {
    if (this.token !== Token.End) {
      this.report(this.span(), `expected ${wanted}, found ${quoted(this.text.slice(this.start, this.end))}`);
      return;
    }
    // The line's end has no width to underline, so its last character stands for it.
    this.report(
      { start: Math.max(0, this.consumed - 1), end: this.consumed },
      `expected ${wanted} before the line ends`,
    );
  }

  fail(wanted: string): never {
    this.reportExpected(wanted);
    throw ABANDONED;
  }

  mark(form: DialectForm, span: Span): void {
    this.marks = appended(this.marks, { start: span.start, end: span.end, form });
  }

  skipSpaces(offset: number): number {
    let next = offset;
    for (let c = this.text.charCodeAt(next); c === SPACE || c === TAB; c = this.text.charCodeAt(next)) next++;
    return next;
  }

  private skipComment(offset: number): number {
    if (this.text.charCodeAt(offset + 1) !== STAR) return offset;
    // Each of many unclosed comments would otherwise search the whole rest.
    this.lastCommentEnd ??= this.text.lastIndexOf('*/');
    const close = this.lastCommentEnd < offset ? -1 : this.text.indexOf('*/', offset + 2);
    const span = { start: offset - this.base, end: (close < 0 ? lineEnd(this.text, offset) : close + 2) - this.base };
    if (close < 0) this.report(span, 'this comment is never closed with `*/`');
    this.mark('operand-comment', span);
    const next = this.skipSpaces(span.end + this.base);
    if (this.text[next] === ';' || this.text.startsWith('/*', next)) {
      this.report(span, 'llc reads only one comment between two tokens, and another follows this one');
    }
    return next;
  }

  private scan(offset: number): Token {
    const { text } = this;
    const first = text.charCodeAt(offset);
    if (first === PERCENT) return this.scanPercent(offset);
    if (this.is(offset, WORD_START)) {
      if (first === LOWER_B && text.startsWith('bb.', offset)) return this.scanNumbered(offset + 3, Token.Label, true);
      this.end = this.skip(offset, NAME_PART);
      return Token.Word;
    }
    this.end = offset + 1;
    const sign = SIGNS[first];
    if (sign !== undefined) return sign;
    if (first === DOLLAR) {
      this.valueStart = offset + 1;
      this.end = this.skip(offset + 1, REGISTER_PART);
      return Token.Physical;
    }
    if (first === COLON) {
      if (text.charCodeAt(offset + 1) !== COLON) return Token.Colon;
      this.end++;
      return Token.DoubleColon;
    }
    if (this.is(first === MINUS ? offset + 1 : offset, DIGIT)) return this.scanNumber(offset);
    if (offset >= text.length || isLineBreak(first) || text[offset] === ';') {
      this.end = offset;
      return Token.End;
    }
    return this.scanRare(offset);
  }

  private scanRare(offset: number): Token {
    switch (this.text[offset]) {
      case '-':
        return Token.Minus;
      case '@':
        return this.scanName(offset + 1, Token.Global, true);
      case '&':
        return this.scanName(offset + 1, Token.External, false);
      case '"':
        return this.scanQuoted(offset, '"', Token.String);
      case '`':
        return this.scanQuoted(offset, '`', Token.IrConstant);
      case '!':
        if (!this.is(offset + 1, NAME_PART) || this.is(offset + 1, DIGIT)) return Token.Exclaim;
        this.end = this.skip(offset + 1, NAME_PART);
        return Token.MetadataWord;
      case '<':
        return this.text.startsWith(SYMBOL_PREFIX, offset) ? this.scanSymbol(offset) : Token.Less;
      default:
        this.end = offset + String.fromCodePoint(this.text.codePointAt(offset) ?? 0).length;
        return Token.Invalid;
    }
  }

  private scanPercent(offset: number): Token {
    this.valueStart = offset + 1;
    if (this.is(offset + 1, DIGIT)) {
      this.end = this.skip(offset + 1, DIGIT);
      return Token.Virtual;
    }
    for (const [prefix, token, hasSuffix] of NUMBERED_PREFIXES) {
      if (!this.text.startsWith(prefix, offset)) continue;
      const number = offset + prefix.length;
      if (token === Token.Block || this.is(number, DIGIT)) return this.scanNumbered(number, token, hasSuffix);
    }
    for (const [prefix, token] of NAMED_PREFIXES) {
      if (this.text.startsWith(prefix, offset)) {
        return this.scanName(offset + prefix.length, token, token !== Token.SubRegIndex);
      }
    }
    this.end = this.skip(offset + 1, REGISTER_PART);
    return this.end > offset + 1 ? Token.Virtual : this.invalid('expected a number or a name after `%`');
  }

  private scanNumbered(offset: number, token: Token, hasSuffix: boolean): Token {
    this.valueStart = offset;
    this.end = this.numberEnd = this.skip(offset, DIGIT);
    if (this.end === offset) {
      this.end = this.skip(offset, NAME_PART);
      this.invalid('expected a block number after `bb.`');
      return token === Token.Label ? token : Token.Invalid;
    }
    if (!hasSuffix || this.text.charCodeAt(this.end) !== DOT) return token;
    if (token !== Token.Stack && this.text.charCodeAt(this.end + 1) === QUOTE) {
      const scanned = this.scanQuoted(this.end + 1, '"', token);
      this.mark('quoted-block-name', this.span());
      return scanned;
    }
    this.end = this.skip(this.end, NAME_PART);
    return token;
  }

  private scanName(offset: number, token: Token, numberWins: boolean): Token {
    this.valueStart = offset;
    if (this.text.charCodeAt(offset) === QUOTE) return this.scanQuoted(offset, '"', token);
    this.end = this.skip(offset, numberWins && this.is(offset, DIGIT) ? DIGIT : NAME_PART);
    return token;
  }

  private scanQuoted(offset: number, quote: string, token: Token): Token {
    let close = offset + 1;
    while (close < this.text.length && this.text[close] !== quote && !isLineBreak(this.text.charCodeAt(close))) close++;
    const closed = this.text[close] === quote;
    this.end = closed ? close + 1 : close;
    return closed ? token : this.invalid('the line ends before this quotation is closed');
  }

  private scanSymbol(offset: number): Token {
    if (this.scanName(offset + SYMBOL_PREFIX.length, Token.Symbol, false) === Token.Invalid) return Token.Invalid;
    if (this.text[this.end] !== '>') return this.invalid('expected `>` after the symbol name');
    this.end++;
    return Token.Symbol;
  }

  private scanNumber(offset: number): Token {
    this.end = this.skip(offset + 1, DIGIT);
    if (this.text.charCodeAt(this.end) === DOT) {
      FRACTION.lastIndex = this.end;
      FRACTION.test(this.text);
      this.end = FRACTION.lastIndex;
      return Token.Float;
    }
    if (this.text.charCodeAt(offset) !== ZERO || !this.is(this.end, WORD_START)) return Token.Integer;
    HEX.lastIndex = offset;
    const hex = HEX.exec(this.text);
    if (hex === null) return Token.Integer;
    this.end = HEX.lastIndex;
    return hex[1] === '' ? Token.Hex : Token.Float;
  }

  private invalid(message: string): Token {
    this.report(this.span(), message);
    return Token.Invalid;
  }

  private is(offset: number, characterClass: number): boolean {
    const value = this.text.charCodeAt(offset);
    return value < 128 && ((CLASSES[value] as number) & characterClass) !== 0;
  }

  private skip(offset: number, characterClass: number): number {
    let next = offset;
    const { text } = this;
    // This loop sees most characters of a file, so it calls nothing.
    for (let c = text.charCodeAt(next); c < 128 && ((CLASSES[c] as number) & characterClass) !== 0;)
      c = text.charCodeAt(++next);
    return next;
  }
}

/** Adds to a list of the caller's own. An empty one may be shared, so it is replaced. */
export function appended<Item>(list: readonly Item[], item: Item): readonly Item[] {
  if (list.length === 0) return [item];
  (list as Item[]).push(item);
  return list;
}

/** Runs `read`, and says whether it got to its end. */
export function attempt<Draft>(read: (lexer: Lexer, draft: Draft) => void, lexer: Lexer, draft: Draft): boolean {
  try {
    read(lexer, draft);
    return true;
  } catch (thrown) {
    if (thrown !== ABANDONED) throw thrown;
    return false;
  }
}
