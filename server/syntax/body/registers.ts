import type { Name } from '../span';
import { REGISTER_FLAGS } from './keywords';
import { attempt, Token, type Lexer } from './lexer';
import { checked32, takeUnsigned32 } from './literals';
import { RegisterFlag, type Numeral, type RegisterSyntax, type TypeSyntax } from './nodes';
import { parseType } from './types';

const LONGEST_SAFE_NUMBER = 9;
const ZERO = 0x30;

/** What may follow a register in parentheses. */
interface Bracket {
  type: TypeSyntax | undefined;
  tiedDef: Numeral | undefined;
}

export function atRegister(lexer: Lexer): boolean {
  if (lexer.token === Token.Virtual || lexer.token === Token.Physical) return true;
  return lexer.token === Token.Word && (flagAt(lexer) !== undefined || lexer.atWord('_'));
}

/** Once it has the register's name it reports faults and goes on, so that a half-typed operand still counts. */
export function parseRegister(lexer: Lexer, givenFlags: number): RegisterSyntax {
  const start = lexer.here;
  let flags = givenFlags;
  for (let flag = flagAt(lexer); flag !== undefined; flag = flagAt(lexer)) {
    if ((flags | flag) === flags)
      lexer.report(lexer.span(), `\`${lexer.value()}\` says again what this operand already is`);
    flags |= flag;
    lexer.advance();
  }
  const virtual = lexer.at(Token.Virtual);
  const number = virtual ? registerNumber(lexer) : -1;
  const name = number < 0 ? takeRegisterName(lexer) : lexer.takeName(String(number));
  const subReg = lexer.accept(Token.Dot) ? takeWord(lexer, 'a sub-register index after `.`') : undefined;
  const registerClass = lexer.accept(Token.Colon) ? takeWord(lexer, 'a class, a bank or `_` after `:`') : undefined;
  const isDef = (flags & RegisterFlag.Def) !== 0;
  const bracket: Bracket = { type: undefined, tiedDef: undefined };
  if (lexer.accept(Token.LeftParen))
    attempt(!isDef && lexer.acceptWord('tied-def') ? readTie : readType, lexer, bracket);
  const { type, tiedDef } = bracket;
  const end = lexer.consumed;
  const register: RegisterSyntax = {
    kind: 'register',
    start,
    end,
    flags,
    virtual,
    name,
    number,
    subReg,
    registerClass,
    type,
    tiedDef,
  };
  if (!virtual) {
    const extra = subReg ?? registerClass ?? (isDef ? type : undefined);
    if (extra !== undefined)
      lexer.report(extra, 'only a virtual register takes a sub-register index, a class or a type');
  }
  if (flags & (isDef ? RegisterFlag.Killed : RegisterFlag.Dead)) {
    lexer.report(
      register,
      isDef ? 'a def cannot be `killed`; an unused one is `dead`' : 'a use cannot be `dead`; a last one is `killed`',
    );
  }
  return register;
}

function readTie(lexer: Lexer, bracket: Bracket): void {
  bracket.tiedDef = takeUnsigned32(lexer, 'an operand number after `tied-def`');
  lexer.expect(Token.RightParen, '`)`');
}

/** It counts only once it is closed, since `(s3` is on the way to `(s32)`. */
function readType(lexer: Lexer, bracket: Bracket): void {
  const type = parseType(lexer);
  lexer.expect(Token.RightParen, '`)`');
  bracket.type = type;
}

function flagAt(lexer: Lexer): number | undefined {
  return lexer.token === Token.Word ? REGISTER_FLAGS.get(lexer.value()) : undefined;
}

function takeRegisterName(lexer: Lexer): Name {
  if (lexer.at(Token.Physical) || lexer.at(Token.Virtual)) return lexer.takeName();
  return lexer.atWord('_') ? lexer.takeName('noreg') : lexer.fail('a register');
}

/** At a virtual register; -1 if it has a name. */
function registerNumber(lexer: Lexer): number {
  const { text, valueStart, end } = lexer;
  if (!isDigit(text.charCodeAt(valueStart))) return -1;
  if (end - valueStart > LONGEST_SAFE_NUMBER) checked32(lexer, lexer.value());
  let number = 0;
  for (let at = valueStart; at < end; at++) number = number * 10 + text.charCodeAt(at) - ZERO;
  return number;
}

function isDigit(code: number): boolean {
  return code >= ZERO && code <= ZERO + 9;
}

function takeWord(lexer: Lexer, wanted: string): Name | undefined {
  if (lexer.at(Token.Word)) return lexer.takeName();
  lexer.reportExpected(wanted);
  return undefined;
}
