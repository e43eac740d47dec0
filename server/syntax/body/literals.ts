// Numbers and names, with the limits that llc sets on them.
import type { Name } from '../span';
import { Token, type Lexer } from './lexer';
import type { IrName, NumberedName, Numeral } from './nodes';

const MAX_UNSIGNED_32 = 2 ** 32 - 1;
const MIN_SIGNED_64 = -(2n ** 63n);
const MAX_UNSIGNED_64 = 2n ** 64n - 1n;
const DIGITS_THAT_FIT_64_BITS = 18;
const LONGEST_INTEGER = 400;
/** Most immediates are one digit, and making a bigint is slow. */
const ONE_DIGIT = Array.from({ length: 10 }, (_, digit) => BigInt(digit));

/** Takes a decimal integer of any sign that fits 64 bits, wrapped to signed. */
export function takeInteger64(lexer: Lexer, wanted: string): bigint {
  if (!lexer.at(Token.Integer)) lexer.fail(wanted);
  const length = lexer.end - lexer.start;
  let value = length === 1 ? (ONE_DIGIT[lexer.text.charCodeAt(lexer.start) - 0x30] as bigint) : integerOf(lexer);
  if (length > DIGITS_THAT_FIT_64_BITS) {
    if (value < MIN_SIGNED_64 || value > MAX_UNSIGNED_64)
      lexer.report(lexer.span(), 'this number does not fit 64 bits');
    value = BigInt.asIntN(64, value);
  }
  lexer.advance();
  return value;
}

export function takeUnsigned64(lexer: Lexer, wanted: string, options?: { hex: boolean }): bigint {
  if (!atUnsigned(lexer) && !(options?.hex === true && lexer.at(Token.Hex))) lexer.fail(wanted);
  const value = integerOf(lexer);
  if (value > MAX_UNSIGNED_64) lexer.report(lexer.span(), 'this number does not fit 64 bits');
  lexer.advance();
  return value;
}

export function takeUnsigned32(lexer: Lexer, wanted: string, options?: { hex: boolean }): Numeral {
  if (!atUnsigned(lexer) && !(options?.hex === true && lexer.at(Token.Hex))) lexer.fail(wanted);
  const numeral = { start: lexer.here, end: lexer.end - lexer.base, value: checked32(lexer, lexer.value()) };
  lexer.advance();
  return numeral;
}

export function takePowerOfTwo(lexer: Lexer, keyword: string): Numeral {
  const start = lexer.here;
  const value = takeUnsigned64(lexer, `a power of two after \`${keyword}\``);
  const numeral = { start, end: lexer.consumed, value: Number(value) };
  if (value === 0n || (value & (value - 1n)) !== 0n) lexer.report(numeral, `\`${keyword}\` needs a power of two`);
  return numeral;
}

/** Takes an optional `+ N` or `- N`. */
export function takeOffset(lexer: Lexer): bigint {
  const negative = lexer.at(Token.Minus);
  if (!negative && !lexer.at(Token.Plus)) return 0n;
  lexer.advance();
  const value = takeInteger64(lexer, `an offset after \`${negative ? '-' : '+'}\``);
  return negative ? -value : value;
}

export function takeNumberedName(lexer: Lexer): NumberedName {
  const { text, base, numberEnd, end } = lexer;
  const suffix =
    end > numberEnd + 1
      ? { start: numberEnd + 1 - base, end: end - base, text: unquoted(text.slice(numberEnd + 1, end)) }
      : undefined;
  const value = checked32(lexer, text.slice(lexer.valueStart, numberEnd));
  const name = { start: lexer.here, end: end - base, value, suffix };
  lexer.advance();
  return name;
}

export function takeIrName(lexer: Lexer): IrName {
  const written = lexer.value();
  const numbered = /^\d/.test(written);
  const text = numbered ? String(checked32(lexer, written)) : unquoted(written);
  const name = { start: lexer.here, end: lexer.end - lexer.base, text, numbered };
  lexer.advance();
  return name;
}

export function expectIrName(lexer: Lexer, token: Token, wanted: string): IrName {
  return lexer.at(token) ? takeIrName(lexer) : lexer.fail(wanted);
}

/** Takes a token whose name may be quoted. */
export function takeQuotable(lexer: Lexer): Name {
  const written = lexer.value();
  return lexer.takeName(unquoted(lexer.at(Token.Symbol) ? written.slice(0, -1) : written));
}

export function expectString(lexer: Lexer, wanted: string): Name {
  return lexer.at(Token.String) ? takeQuotable(lexer) : lexer.fail(wanted);
}

export function checked32(lexer: Lexer, digits: string): number {
  const value = Number(digits);
  if (value > MAX_UNSIGNED_32) lexer.report(lexer.span(), 'this number does not fit 32 bits');
  return value;
}

/** Decodes a name in double quotes, whose escapes stand for UTF-8 bytes. Any other name is returned as it is. */
export function unquoted(written: string): string {
  if (!written.startsWith('"')) return written;
  return written
    .slice(1, -1)
    .replace(/\\\\|(?:\\[\da-fA-F]{2})+/g, (escape) =>
      escape === '\\\\' ? '\\' : Buffer.from(escape.replaceAll('\\', ''), 'hex').toString(),
    );
}

export function atUnsigned(lexer: Lexer): boolean {
  return lexer.at(Token.Integer) && lexer.text[lexer.start] !== '-';
}

// A longer number is out of every range already, and converting it whole takes quadratic time.
function integerOf(lexer: Lexer): bigint {
  return BigInt(lexer.value().slice(0, LONGEST_INTEGER));
}
