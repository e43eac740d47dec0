import { NONE } from '../lists';
import type { Name, Span } from '../span';
import { parseDumpNode } from './dump';
import { MEMORY_FLAGS, MEMORY_METADATA, ORDERINGS } from './keywords';
import { appended, Token, type Lexer } from './lexer';
import {
  expectString,
  takeIrName,
  takeNumberedName,
  takeOffset,
  takePowerOfTwo,
  takeQuotable,
  takeUnsigned32,
  takeUnsigned64,
} from './literals';
import { parseMetadataReference } from './metadata';
import {
  MemoryFlag,
  type MemoryMetadata,
  type MemoryOperand,
  type MemoryPointer,
  type Numeral,
  type ParsedMemoryOperand,
} from './nodes';
import { parseType } from './types';

/** A target defines only a few, and each is compared with those before it. */
const MAX_TARGET_FLAGS = 16;
const PLAIN_POINTERS = new Map([
  ['unknown-address', 'unknownAddress'],
  ['stack', 'stackArea'],
  ['got', 'got'],
  ['jump-table', 'jumpTable'],
  ['constant-pool', 'constantPool'],
] as const);

/** The word between a memory operand's size and its pointer. */
export function pointerPreposition(flags: number): 'from' | 'into' | 'on' {
  if (!(flags & MemoryFlag.Store)) return 'from';
  return flags & MemoryFlag.Load ? 'on' : 'into';
}

export function parseMemoryOperand(lexer: Lexer): ParsedMemoryOperand {
  const start = lexer.here;
  lexer.expect(Token.LeftParen, 'a memory operand in parentheses');
  let flags = 0;
  let targetFlags: readonly Name[] = NONE;
  for (;;) {
    const flag = lexer.at(Token.Word) ? MEMORY_FLAGS.get(lexer.value()) : undefined;
    if (flag === undefined && !lexer.at(Token.String)) break;
    const name = takeQuotable(lexer);
    const repeated = flag === undefined ? targetFlags.some(({ text }) => text === name.text) : flags & flag;
    if (repeated) lexer.report(name, 'this memory operand has that flag already');
    else if (flag !== undefined) flags |= flag;
    else if (targetFlags.length < MAX_TARGET_FLAGS) targetFlags = appended(targetFlags, name);
    else lexer.report(name, `this memory operand has more than the limit of ${MAX_TARGET_FLAGS} target flags`);
  }
  if (lexer.acceptWord('load')) flags |= MemoryFlag.Load;
  if (lexer.acceptWord('store')) flags |= MemoryFlag.Store;
  if (!(flags & (MemoryFlag.Load | MemoryFlag.Store))) lexer.fail('`load` or `store`');

  const syncScope = lexer.acceptWord('syncscope') ? parseScope(lexer) : undefined;
  const ordering = takeOrdering(lexer);
  const failureOrdering = takeOrdering(lexer);
  const sizeStart = lexer.here;
  const size = parseSize(lexer);
  const sizeSpan = { start: sizeStart, end: lexer.consumed };

  const pointer = lexer.at(Token.Word) ? parsePointerClause(lexer, flags) : undefined;
  const offsetStart = lexer.here;
  const offset = Number(takeOffset(lexer));
  if (pointer === undefined && lexer.consumed > offsetStart) {
    lexer.mark('offset-without-pointer', { start: offsetStart, end: lexer.consumed });
  }

  let align: Numeral | undefined;
  let baseAlign: Numeral | undefined;
  let addressSpace: Numeral | undefined;
  let metadata: readonly MemoryMetadata[] = NONE;
  while (lexer.accept(Token.Comma)) {
    if (lexer.acceptWord('addrspace')) addressSpace = takeUnsigned32(lexer, 'a number after `addrspace`');
    else if (lexer.acceptWord('align')) align = takePowerOfTwo(lexer, 'align');
    else if (lexer.acceptWord('basealign')) baseAlign = takePowerOfTwo(lexer, 'basealign');
    else metadata = withMetadataAttribute(lexer, metadata);
  }
  lexer.expect(Token.RightParen, '`,` or `)`');
  const end = lexer.consumed;
  return {
    flags,
    targetFlags,
    syncScope,
    ordering,
    failureOrdering,
    size,
    pointer,
    offset,
    align: align?.value,
    baseAlign: baseAlign?.value,
    addressSpace: addressSpace?.value,
    metadata,
    source: { start, end, text: lexer.written(start, end), size: sizeSpan, align, addressSpace },
  };
}

function parseScope(lexer: Lexer): string {
  lexer.expect(Token.LeftParen, '`(` after `syncscope`');
  const scope = expectString(lexer, 'the name of a scope in quotes');
  lexer.expect(Token.RightParen, '`)`');
  return scope.text;
}

function takeOrdering(lexer: Lexer): string | undefined {
  return lexer.at(Token.Word) && ORDERINGS.has(lexer.value()) ? lexer.takeName().text : undefined;
}

function parseSize(lexer: Lexer): MemoryOperand['size'] {
  if (lexer.accept(Token.LeftParen)) {
    const { type } = parseType(lexer);
    lexer.expect(Token.RightParen, '`)` after the type');
    return type;
  }
  if (lexer.acceptWord('unknown-size')) return undefined;
  return Number(takeUnsigned64(lexer, 'the size of the access, such as `(s32)`'));
}

function parsePointerClause(lexer: Lexer, flags: number): MemoryPointer {
  const preposition = pointerPreposition(flags);
  if (!lexer.acceptWord(preposition)) {
    if (!lexer.atWord('from') && !lexer.atWord('into') && !lexer.atWord('on'))
      lexer.fail(`\`${preposition}\`, \`,\` or \`)\``);
    const word = lexer.takeName();
    const fix = { title: `Change to \`${preposition}\``, edit: { ...word, text: preposition } };
    lexer.report(word, `this kind of access takes \`${preposition}\`, not \`${word.text}\``, fix);
  }
  return parsePointer(lexer);
}

function parsePointer(lexer: Lexer): MemoryPointer {
  const start = lexer.here;
  const read = (): Span & { text: string } => ({
    start,
    end: lexer.consumed,
    text: lexer.written(start, lexer.consumed),
  });
  if (lexer.at(Token.IrValue) || lexer.at(Token.Global)) {
    return { kind: lexer.at(Token.Global) ? 'global' : 'irValue', name: takeIrName(lexer), ...read() };
  }
  if (lexer.at(Token.Stack) || lexer.at(Token.FixedStack)) {
    return { kind: lexer.at(Token.Stack) ? 'stack' : 'fixedStack', id: takeNumberedName(lexer), ...read() };
  }
  if (lexer.accept(Token.IrConstant)) return { kind: 'irConstant', ...read() };
  if (lexer.acceptWord('custom')) return { kind: 'custom', name: expectString(lexer, 'a name in quotes'), ...read() };
  if (lexer.acceptWord('call-entry')) {
    const global = lexer.at(Token.Global) ? takeIrName(lexer) : undefined;
    if (global === undefined) lexer.expect(Token.External, 'a global or an external symbol after `call-entry`');
    return { kind: 'callEntry', global, ...read() };
  }
  for (const [word, kind] of PLAIN_POINTERS) if (lexer.acceptWord(word)) return { kind, ...read() };
  return lexer.fail('what is accessed, such as `%ir.x` or `%stack.0`');
}

function withMetadataAttribute(lexer: Lexer, metadata: readonly MemoryMetadata[]): readonly MemoryMetadata[] {
  if (!lexer.at(Token.MetadataWord) || !MEMORY_METADATA.has(lexer.value())) {
    lexer.fail('`align`, `basealign`, `addrspace` or alias metadata');
  }
  const keyword = lexer.takeName().text;
  if (parseDumpNode(lexer) !== undefined) return metadata;
  return appended(metadata, { keyword, node: parseMetadataReference(lexer) });
}
