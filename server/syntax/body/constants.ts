// IR constants as operands: `i32 7`, `float 1.0`.
import type { Name } from '../span';
import { quoted } from '../text';
import { Token, type Lexer } from './lexer';
import type { ConstantSyntax } from './nodes';

const MAX_INTEGER_BITS = 2 ** 23;
const HEX_DOUBLE_LENGTH = '0x'.length + 16;
const FLOAT_WORD = /(f0x[\da-fA-F]+\b)|([+-]inf\b)|[+-](?:qnan\b|s?nan\(0x[\da-fA-F]+\))/y;
/** The letter after `0x` that gives a constant as the bits of its own type. */
const HEX_LETTERS: Readonly<Record<string, string>> = {
  half: 'H',
  bfloat: 'R',
  x86_fp80: 'K',
  fp128: 'L',
  ppc_fp128: 'M',
};
const NARROW_FORMATS: Readonly<Record<string, { precision: number; maxExponent: number }>> = {
  half: { precision: 11, maxExponent: 15 },
  bfloat: { precision: 8, maxExponent: 127 },
  float: { precision: 24, maxExponent: 127 },
};

export function parseTypedInteger(lexer: Lexer): ConstantSyntax {
  const typeName = lexer.takeName();
  const bits = Number(typeName.text.slice(1));
  if (bits < 1 || bits > MAX_INTEGER_BITS) lexer.report(typeName, 'an integer type has 1 to 2^23 bits');
  const isBoolean = lexer.atWord('true') || lexer.atWord('false');
  if (!lexer.at(Token.Integer) && !(isBoolean && bits === 1)) lexer.fail(`an integer after ${quoted(typeName.text)}`);
  const literal = lexer.takeName();
  return { kind: 'typedInteger', start: typeName.start, end: literal.end, typeName, literal };
}

export function parseFloatConstant(lexer: Lexer): ConstantSyntax {
  const typeName = lexer.takeName();
  const isNumber = lexer.at(Token.Float) || lexer.at(Token.Hex);
  const literal = isNumber ? lexer.takeName() : takeFloatWord(lexer);
  if (isNumber && !fitsType(literal.text, typeName.text)) {
    if (!/^0x/i.test(literal.text)) lexer.mark('inexact-float', literal);
    else
      lexer.report(
        literal,
        `${quoted(literal.text)} is not exactly a \`${typeName.text}\`; plain hex gives a double's bits`,
      );
  }
  return { kind: 'float', start: typeName.start, end: literal.end, typeName, literal };
}

function takeFloatWord(lexer: Lexer): Name {
  FLOAT_WORD.lastIndex = lexer.start;
  const [text, bits, infinity] = FLOAT_WORD.exec(lexer.text) ?? lexer.fail('a floating-point number such as `1.0`');
  const literal = { start: lexer.here, end: lexer.here + text.length, text };
  lexer.mark(bits ? 'float-bits' : infinity ? 'infinity-word' : 'nan-word', literal);
  lexer.resumeAt(FLOAT_WORD.lastIndex);
  return literal;
}

function fitsType(literal: string, type: string): boolean {
  const letter = /^0x([HRKLM])/i.exec(literal)?.[1];
  if (letter !== undefined) return !(type in HEX_LETTERS) || HEX_LETTERS[type] === letter;
  const format = NARROW_FORMATS[type];
  if (format === undefined) return true;
  const value = Math.abs(/^0x/i.test(literal) ? doubleOfBits(literal) : Number(literal));
  if (value === 0 || !Number.isFinite(value)) return true;
  const exponent = Math.max(Math.floor(Math.log2(value)), 1 - format.maxExponent);
  return exponent <= format.maxExponent && Number.isInteger(value / 2 ** (exponent - format.precision + 1));
}

function doubleOfBits(hex: string): number {
  return new Float64Array(BigUint64Array.of(BigInt(hex.slice(0, HEX_DOUBLE_LENGTH))).buffer)[0] as number;
}
