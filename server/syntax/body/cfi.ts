import type { Name } from '../span';
import { Token, type Lexer } from './lexer';
import { takeInteger64, takeUnsigned32 } from './literals';
import type { RegisterListSyntax } from './nodes';

type Argument = 'register' | 'offset' | 'addressSpace' | 'bytes' | 'size' | 'lanes';

export const CFI_DIRECTIVES: ReadonlyMap<string, readonly Argument[]> = new Map<string, readonly Argument[]>([
  ['remember_state', []],
  ['restore_state', []],
  ['window_save', []],
  ['negate_ra_sign_state', []],
  ['negate_ra_sign_state_with_pc', []],
  ['same_value', ['register']],
  ['restore', ['register']],
  ['undefined', ['register']],
  ['def_cfa_register', ['register']],
  ['def_cfa_offset', ['offset']],
  ['adjust_cfa_offset', ['offset']],
  ['offset', ['register', 'offset']],
  ['rel_offset', ['register', 'offset']],
  ['def_cfa', ['register', 'offset']],
  ['llvm_def_aspace_cfa', ['register', 'offset', 'addressSpace']],
  ['register', ['register', 'register']],
  ['escape', ['bytes']],
  ['llvm_register_pair', ['register', 'register', 'size', 'register', 'size']],
  ['llvm_vector_registers', ['register', 'lanes']],
  ['llvm_vector_offset', ['register', 'size', 'register', 'size', 'offset']],
  ['llvm_vector_register_mask', ['register', 'register', 'size', 'register', 'size']],
]);

const MIN_OFFSET = -(2n ** 31n);
const MAX_OFFSET = 2n ** 32n - 1n;
const MAX_BYTE = 0xff;

export function parseCfi(lexer: Lexer, parameters: readonly Argument[]): RegisterListSyntax {
  const keyword = lexer.takeName();
  const registers: Name[] = [];
  for (const [index, parameter] of parameters.entries()) {
    if (index > 0) lexer.expect(Token.Comma, '`,`');
    if (parameter === 'register') registers.push(lexer.expectName(Token.Physical, 'a physical register'));
    else if (parameter === 'addressSpace') takeUnsigned32(lexer, 'an address space');
    else if (parameter === 'offset') parseOffset(lexer);
    else if (parameter === 'size') takeUnsigned32(lexer, 'a size in bits');
    else if (parameter === 'lanes') parseLanes(lexer, registers);
    else parseBytes(lexer);
  }
  return { kind: 'cfi', start: keyword.start, end: lexer.consumed, keyword, registers };
}

function parseOffset(lexer: Lexer): void {
  const span = lexer.span();
  const offset = takeInteger64(lexer, 'an offset');
  if (offset < MIN_OFFSET || offset > MAX_OFFSET) lexer.report(span, 'a CFI offset must fit 32 bits');
}

function parseLanes(lexer: Lexer, registers: Name[]): void {
  do {
    registers.push(lexer.expectName(Token.Physical, 'a physical register'));
    for (const wanted of ['a lane', 'a size in bits']) {
      lexer.expect(Token.Comma, '`,`');
      takeUnsigned32(lexer, wanted);
    }
  } while (lexer.accept(Token.Comma));
}

function parseBytes(lexer: Lexer): void {
  do {
    const byte = lexer.expectName(Token.Hex, 'a byte in hex');
    if (Number(byte.text) > MAX_BYTE) lexer.report(byte, 'this number does not fit a byte');
  } while (lexer.accept(Token.Comma));
}
