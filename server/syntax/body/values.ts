// Operands other than registers.
import type { Name } from '../span';
import { CFI_DIRECTIVES, parseCfi } from './cfi';
import { parseFloatConstant, parseTypedInteger } from './constants';
import { FLOAT_PREDICATES, FLOAT_TYPES, INLINE_ASM_WORDS, INT_PREDICATES } from './keywords';
import { ABANDONED, Token, type Lexer } from './lexer';
import {
  expectIrName,
  takeInteger64,
  takeIrName,
  takeNumberedName,
  takeOffset,
  takeQuotable,
  takeUnsigned32,
  takeUnsigned64,
} from './literals';
import { parseMetadata } from './metadata';
import type { NamedSyntax, NumberedSyntax, ValueSyntax } from './nodes';
import { atRegister } from './registers';

/** Parses what stands between the parentheses of `keyword(…)`. The caller sets the span. */
type CallForm = (lexer: Lexer, keyword: Name) => ValueSyntax;

const CALL_FORMS: ReadonlyMap<string, CallForm> = new Map<string, CallForm>([
  ['blockaddress', parseBlockAddress],
  ['target-index', (lexer) => named('targetIndex', lexer.expectName(Token.Word, 'the name of a target index'))],
  ['intrinsic', (lexer) => named('intrinsic', expectIrName(lexer, Token.Global, 'an intrinsic such as `@llvm.trap`'))],
  ['intpred', (lexer) => named('intPredicate', takeOneOf(lexer, INT_PREDICATES, 'an integer predicate such as `eq`'))],
  ['floatpred', (lexer) => named('floatPredicate', takeOneOf(lexer, FLOAT_PREDICATES, 'a predicate such as `oeq`'))],
  ['CustomRegMask', (lexer, keyword) => ({ ...keyword, kind: 'customMask', keyword, registers: takeRegisters(lexer) })],
  ['liveout', (lexer, keyword) => ({ ...keyword, kind: 'liveOut', keyword, registers: takeRegisters(lexer) })],
  [
    'lanemask',
    (lexer, keyword) => ({
      ...keyword,
      kind: 'laneMask',
      values: [takeUnsigned64(lexer, 'a lane mask', { hex: true })],
    }),
  ],
  ['shufflemask', parseShuffleMask],
  ['dbg-instr-ref', parseInstructionReference],
]);

export function parseValue(lexer: Lexer, opcode: string): ValueSyntax {
  const start = lexer.here;
  switch (lexer.token) {
    case Token.Integer: {
      const value = takeInteger64(lexer, 'an operand');
      return { kind: 'immediate', start, end: lexer.consumed, value };
    }
    case Token.Block:
      return parseNumbered(lexer, 'block');
    case Token.Stack:
      return parseNumbered(lexer, 'stack');
    case Token.FixedStack:
      return parseNumbered(lexer, 'fixedStack');
    case Token.Constant:
      return parseNumbered(lexer, 'constant');
    case Token.JumpTable:
      return parseNumbered(lexer, 'jumpTable');
    case Token.SubRegIndex:
      return named('subRegIndex', takeQuotable(lexer));
    case Token.Global: {
      const name = takeIrName(lexer);
      takeOffset(lexer);
      return { kind: 'global', start, end: lexer.consumed, name };
    }
    case Token.External:
    case Token.Symbol: {
      const symbol = named(lexer.at(Token.Symbol) ? 'mcSymbol' : 'externalSymbol', takeQuotable(lexer));
      takeOffset(lexer);
      return { ...symbol, end: lexer.consumed };
    }
    case Token.Exclaim:
    case Token.MetadataWord:
      return parseMetadata(lexer, 'expression');
    case Token.Dot:
      return parseSymbolicImmediate(lexer);
    case Token.Word:
      return parseWordValue(lexer, opcode);
    case Token.Hex:
      return rejectHex(lexer);
    default:
      return lexer.fail('an operand');
  }
}

function named(kind: NamedSyntax['kind'], name: Name): NamedSyntax {
  return { kind, start: name.start, end: name.end, name };
}

function parseNumbered(lexer: Lexer, kind: NumberedSyntax['kind']): NumberedSyntax {
  const id = takeNumberedName(lexer);
  if (kind === 'constant') takeOffset(lexer);
  return { kind, start: id.start, end: lexer.consumed, id };
}

function rejectHex(lexer: Lexer): never {
  const span = lexer.span();
  const decimal = BigInt.asIntN(64, takeUnsigned64(lexer, 'an operand', { hex: true })).toString();
  const fix = { title: `Write ${decimal}`, edit: { ...span, text: decimal } };
  lexer.report(span, 'an immediate must be written in decimal', fix);
  throw ABANDONED;
}

function parseSymbolicImmediate(lexer: Lexer): NamedSyntax {
  const start = lexer.here;
  lexer.advance();
  const hasNumber = lexer.accept(Token.Integer);
  if (!lexer.accept(Token.Word) && !hasNumber) lexer.fail('the name of a symbolic immediate after `.`');
  const text = lexer.written(start + 1, lexer.consumed).trim();
  return named('symbolicImmediate', { start, end: lexer.consumed, text });
}

function parseWordValue(lexer: Lexer, opcode: string): ValueSyntax {
  const word = lexer.value();
  if (word === 'target-flags') return parseFlagged(lexer, opcode);
  if (/^i\d+$/.test(word)) return parseTypedInteger(lexer);
  if (FLOAT_TYPES.has(word)) return parseFloatConstant(lexer);
  const callForm = CALL_FORMS.get(word);
  if (callForm !== undefined) return parseCallForm(lexer, callForm);
  const directive = CFI_DIRECTIVES.get(word);
  if (directive !== undefined) return parseCfi(lexer, directive);
  if (opcode.startsWith('INLINEASM') && INLINE_ASM_WORDS.has(word)) return parseInlineAsmWords(lexer);
  const name = lexer.takeName();
  if (lexer.at(Token.Integer)) lexer.report(name, 'a typed immediate needs an integer type such as `i32`');
  return named('registerMask', name);
}

function parseFlagged(lexer: Lexer, opcode: string): ValueSyntax {
  const start = lexer.here;
  const targetFlags: Name[] = [];
  lexer.advance();
  lexer.expect(Token.LeftParen, '`(`');
  do targetFlags.push(lexer.expectName(Token.Word, 'the name of a target flag'));
  while (lexer.accept(Token.Comma));
  lexer.expect(Token.RightParen, '`)`');
  if (atRegister(lexer) || lexer.atWord('target-flags'))
    lexer.fail('an operand other than a register after target flags');
  return { ...parseValue(lexer, opcode), start, targetFlags };
}

function parseCallForm(lexer: Lexer, parseArguments: CallForm): ValueSyntax {
  const keyword = lexer.takeName();
  lexer.expect(Token.LeftParen, `\`(\` after \`${keyword.text}\``);
  const value = parseArguments(lexer, keyword);
  lexer.expect(Token.RightParen, '`)`');
  if (value.kind === 'targetIndex' || value.kind === 'blockAddress') takeOffset(lexer);
  return { ...value, start: keyword.start, end: lexer.consumed };
}

function parseBlockAddress(lexer: Lexer, keyword: Name): ValueSyntax {
  const owner = expectIrName(lexer, Token.Global, 'a function such as `@f`');
  lexer.expect(Token.Comma, '`,`');
  const block = expectIrName(lexer, Token.IrBlock, 'an IR block such as `%ir-block.entry`');
  return { ...keyword, kind: 'blockAddress', function: owner, block };
}

function parseShuffleMask(lexer: Lexer, keyword: Name): ValueSyntax {
  const values: bigint[] = [];
  do values.push(lexer.acceptWord('undef') ? -1n : takeInteger64(lexer, 'an element number or `undef`'));
  while (lexer.accept(Token.Comma));
  return { ...keyword, kind: 'shuffleMask', values };
}

function parseInstructionReference(lexer: Lexer, keyword: Name): ValueSyntax {
  const instruction = takeUnsigned32(lexer, 'an instruction number');
  lexer.expect(Token.Comma, '`,`');
  const operand = takeUnsigned32(lexer, 'an operand number');
  return { ...keyword, kind: 'debugInstrRef', values: [BigInt(instruction.value), BigInt(operand.value)] };
}

function parseInlineAsmWords(lexer: Lexer): ValueSyntax {
  const start = lexer.here;
  while (lexer.accept(Token.Word) || lexer.accept(Token.Colon) || lexer.accept(Token.Physical));
  const words = { kind: 'inlineAsmWords', start, end: lexer.consumed } as const;
  lexer.mark('inline-asm-words', words);
  return words;
}

function takeOneOf(lexer: Lexer, words: ReadonlySet<string>, wanted: string): Name {
  return lexer.at(Token.Word) && words.has(lexer.value()) ? lexer.takeName() : lexer.fail(wanted);
}

function takeRegisters(lexer: Lexer): Name[] {
  const registers: Name[] = [];
  do if (!lexer.at(Token.RightParen)) registers.push(lexer.expectName(Token.Physical, 'a physical register'));
  while (lexer.accept(Token.Comma));
  return registers;
}
