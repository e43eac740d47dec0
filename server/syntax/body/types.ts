import { Token, type Lexer } from './lexer';
import { takeUnsigned64 } from './literals';
import type { LowLevelType, TypeSyntax } from './nodes';

const MAX_SCALAR_BITS = 65535;
const MAX_ELEMENTS = 65535n;
const ADDRESS_SPACE_LIMIT = 2 ** 24;
const ELEMENT = /^(?:[spif]|bf)(\d+)$/;
const WANTED = 'a type such as `s32`, `p1` or `<2 x s16>`';

const interned = new Map<string, LowLevelType>();

export function scalarType(bits: number): LowLevelType {
  return intern({ ...ELEMENT_FIELDS, text: `s${bits}`, scalarBits: bits });
}

function pointerType(addressSpace: number): LowLevelType {
  return intern({ ...ELEMENT_FIELDS, text: `p${addressSpace}`, addressSpace });
}

/** As in LLVM, a fixed vector of one element is that element. */
function vectorType(count: number, element: LowLevelType, scalable = false): LowLevelType {
  if (count === 1 && !scalable) return element;
  const text = `<${scalable ? 'vscale x ' : ''}${count} x ${element.text}>`;
  return intern({ ...ELEMENT_FIELDS, text, element, count, scalable });
}

/** The size of a type; of a scalable vector, the smallest. */
export function typeBits(type: LowLevelType, pointerBits: (addressSpace: number) => number): number {
  const { addressSpace, scalarBits } = type.element ?? type;
  return type.count * (addressSpace === undefined ? scalarBits : pointerBits(addressSpace));
}

/** `s32` is the same as `i32` and as `f32`, which differ from each other. */
export function sameType(a: LowLevelType | undefined, b: LowLevelType | undefined): boolean {
  if (a === b || a === undefined || b === undefined) return a === b;
  if (a.element !== undefined)
    return a.count === b.count && a.scalable === b.scalable && sameType(a.element, b.element);
  return a.scalarBits > 0 && a.scalarBits === b.scalarBits && hasKind(a) !== hasKind(b);
}

/** Whether it is a scalar that says what it holds: an integer, or a float of some format. */
function hasKind({ scalarBits, text }: LowLevelType): boolean {
  return scalarBits > 0 && !text.startsWith('s');
}

export function parseType(lexer: Lexer): TypeSyntax {
  const start = lexer.here;
  const type = lexer.accept(Token.Less) ? parseVector(lexer) : parseElement(lexer);
  return { start, end: lexer.consumed, type };
}

const ELEMENT_FIELDS: LowLevelType = {
  text: '',
  element: undefined,
  count: 1,
  scalable: false,
  addressSpace: undefined,
  scalarBits: 0,
};

function intern(type: LowLevelType): LowLevelType {
  const known = interned.get(type.text);
  if (known === undefined) interned.set(type.text, type);
  return known ?? type;
}

function parseVector(lexer: Lexer): LowLevelType {
  const scalable = lexer.acceptWord('vscale');
  if (scalable && !lexer.acceptWord('x')) lexer.fail('`x` after `vscale`');
  const countSpan = lexer.span();
  const count = takeUnsigned64(lexer, 'the number of elements');
  if (count < 1n || count > MAX_ELEMENTS) lexer.report(countSpan, `a vector has 1 to ${MAX_ELEMENTS} elements`);
  if (!lexer.acceptWord('x')) lexer.fail('`x` after the number of elements');
  const elementSpan = lexer.span();
  const element = parseElement(lexer);
  if (element === scalarType(0)) lexer.report(elementSpan, 'an element needs at least one bit');
  lexer.expect(Token.Greater, '`>` after the element type');
  return vectorType(Number(count), element, scalable);
}

function parseElement(lexer: Lexer): LowLevelType {
  const word = lexer.at(Token.Word) ? lexer.value() : '';
  const type = interned.get(word) ?? readElement(lexer, word);
  if (hasKind(type)) lexer.mark('typed-scalar', lexer.span());
  lexer.advance();
  return type;
}

function readElement(lexer: Lexer, word: string): LowLevelType {
  const size = Number(ELEMENT.exec(word)?.[1] ?? lexer.fail(WANTED));
  if (word.startsWith('p')) {
    if (size >= ADDRESS_SPACE_LIMIT) lexer.fail('an address space below 2^24');
    return pointerType(size);
  }
  if (size > MAX_SCALAR_BITS) lexer.fail(`a scalar of at most ${MAX_SCALAR_BITS} bits`);
  return word.startsWith('s') ? scalarType(size) : intern({ ...ELEMENT_FIELDS, text: word, scalarBits: size });
}
