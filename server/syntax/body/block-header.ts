// A block's label, and its lists of live-ins and successors.
import { PLAIN_BLOCK_ATTRIBUTES } from './keywords';
import { Token, type Lexer } from './lexer';
import {
  atUnsigned,
  expectIrName,
  takeIrName,
  takeNumberedName,
  takePowerOfTwo,
  takeUnsigned32,
  takeUnsigned64,
} from './literals';
import type { BlockAttribute, IrName, LiveInSyntax, SuccessorSyntax } from './nodes';

/** Reads what follows a label's number, up to and with its colon. */
export function readLabelTail(lexer: Lexer, attributes: BlockAttribute[]): void {
  if (lexer.accept(Token.LeftParen)) {
    do if (!lexer.at(Token.RightParen) && !lexer.at(Token.Comma)) attributes.push(parseAttribute(lexer));
    while (lexer.accept(Token.Comma));
    lexer.expect(Token.RightParen, '`,` or `)`');
  }
  lexer.expect(Token.Colon, '`:` after the label');
}

export function readLiveIns(lexer: Lexer, items: LiveInSyntax[]): void {
  readList(lexer, Token.Physical, () => {
    const name = lexer.expectName(Token.Physical, 'a physical register');
    if (lexer.accept(Token.Colon) && !acceptNegative(lexer)) takeUnsigned64(lexer, 'a lane mask', { hex: true });
    items.push({ start: name.start, end: lexer.consumed, name });
  });
}

export function readSuccessors(lexer: Lexer, items: SuccessorSyntax[]): void {
  readList(lexer, Token.Block, () => {
    if (!lexer.at(Token.Block)) lexer.fail('a block such as `%bb.1`');
    const id = takeNumberedName(lexer);
    if (lexer.accept(Token.LeftParen)) {
      if (!acceptNegative(lexer)) takeUnsigned32(lexer, 'a branch weight', { hex: true });
      lexer.expect(Token.RightParen, '`)`');
    }
    items.push({ start: id.start, end: lexer.consumed, id });
  });
}

/** llc reads the bits of a negative mask or weight as unsigned. */
function acceptNegative(lexer: Lexer): boolean {
  return !atUnsigned(lexer) && lexer.accept(Token.Integer);
}

function readList(lexer: Lexer, itemStart: Token, readItem: () => void): void {
  lexer.advance();
  lexer.expect(Token.Colon, '`:`');
  if (lexer.at(Token.End)) return;
  do {
    readItem();
    if (lexer.at(itemStart)) lexer.reportMissingComma('item');
  } while (lexer.at(itemStart) || lexer.accept(Token.Comma));
  if (!lexer.at(Token.End)) lexer.fail('`,` or the end of the list');
}

function parseAttribute(lexer: Lexer): BlockAttribute {
  const start = lexer.here;
  const keyword = lexer.at(Token.IrBlock) ? 'ir-block' : lexer.value();
  const irBlock = lexer.at(Token.IrBlock) ? takeIrName(lexer) : readKeywordAttribute(lexer, keyword);
  return { start, end: lexer.consumed, keyword, irBlock };
}

function readKeywordAttribute(lexer: Lexer, keyword: string): IrName | undefined {
  if (lexer.acceptWord('ir-block-address-taken')) return expectIrName(lexer, Token.IrBlock, 'an IR block');
  if (lexer.acceptWord('align')) {
    takePowerOfTwo(lexer, keyword);
  } else if (lexer.acceptWord('bbsections')) {
    if (!lexer.acceptWord('Cold') && !lexer.acceptWord('Exception')) takeUnsigned32(lexer, 'a section');
  } else if (lexer.acceptWord('bb_id')) {
    takeUnsigned32(lexer, 'a number', { hex: true });
    lexer.accept(Token.Integer);
  } else if (lexer.acceptWord('call-frame-size')) {
    takeUnsigned32(lexer, 'a size', { hex: true });
  } else if (!PLAIN_BLOCK_ATTRIBUTES.has(keyword) || !lexer.acceptWord(keyword)) {
    lexer.fail('a block attribute such as `align 4`');
  }
  return undefined;
}
