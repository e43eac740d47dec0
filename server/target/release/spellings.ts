// Which releases read which spellings of a function's body. Names that the tables hold are not listed here.
import type {
  DialectForm,
  InstructionStatement,
  LabelStatement,
  LowLevelType,
  OperandSyntax,
  ParsedMemoryOperand,
  Statement,
} from '../../syntax/body/nodes';
import type { Span } from '../../syntax/span';
import { between, since, TRUNK, until, type Releases } from './releases';

export interface Spelling {
  /** What messages call it. */
  readonly label: string;
  readonly read: Releases;
  /** Those that print it although they cannot read it back. */
  readonly printedOnly: Releases;
}

type SpellingVisitor = (spelling: Spelling, span: Span) => void;

const ONLY_TRUNK = since(TRUNK);
/** The releases that print the size of an access as a number of bytes. All of them read it. */
export const BYTE_SIZE_ERA = until(12);
/** Before this release, the alignment of a function or a block is a logarithm. */
export const ALIGNMENT_IN_BYTES_SINCE = 10;

const FLAGS = words({
  fpexcept: [between(9, 9)],
  nofpexcept: [since(10)],
  nomerge: [0, since(11)],
  unpredictable: [since(17)],
  noconvergent: [since(18)],
  nneg: [since(19)],
  disjoint: [since(19)],
  samesign: [since(20)],
  nusw: [since(21), between(19, 20)],
  inbounds: [since(22)],
  'lr-split': [since(23)],
  nonnull: [ONLY_TRUNK],
});
const NOTES = words({
  'heap-alloc-marker': [since(10)],
  'debug-instr-number': [since(12)],
  pcsections: [since(16)],
  'cfi-type': [since(16)],
  'deactivation-symbol': [since(22)],
  mmra: [since(23), between(19, 22)],
});
const BLOCK_ATTRIBUTES = words({
  'address-taken': [until(15)],
  'ehfunclet-entry': [since(11)],
  bbsections: [since(11)],
  'inlineasm-br-indirect-target': [since(14)],
  'machine-block-address-taken': [since(16)],
  'ir-block-address-taken': [since(16)],
  bb_id: [since(16)],
  'call-frame-size': [since(18)],
  'ehscope-entry': [since(22)],
});
const OPERAND_WORDS = words({
  shufflemask: [since(10)],
  llvm_def_aspace_cfa: [since(13)],
  'dbg-instr-ref': [since(16)],
  bfloat: [since(19)],
  negate_ra_sign_state_with_pc: [since(20)],
  lanemask: [since(22)],
  llvm_register_pair: [since(23)],
  llvm_vector_registers: [since(23)],
  llvm_vector_offset: [since(23)],
  llvm_vector_register_mask: [since(23)],
});
const MEMORY_WORDS = words({
  basealign: [since(12)],
  custom: [since(12), between(10, 11)],
  'unknown-address': [since(13)],
  '!noalias.addrspace': [since(22)],
});
export const MARKS: Readonly<Record<DialectForm, Spelling>> = {
  'operand-comment': spelling('a `/* */` comment', since(11)),
  'quoted-block-name': spelling('a block name in quotes', ONLY_TRUNK),
  'inline-asm-words': spelling('an `INLINEASM` flag in words', since(23)),
  'typed-scalar': spelling('a type such as `i32` or `f32`', since(23)),
  'float-bits': spelling('a constant such as `f0x3F800000`', since(23)),
  'inexact-float': spelling('a decimal that its type cannot hold exactly', since(23)),
  'infinity-word': spelling('`+inf` or `-inf`', ONLY_TRUNK, since(23)),
  'nan-word': spelling('a NaN in words', 0, since(23)),
  'expression-ends-line': spelling('`!DIExpression` at the end of a line', until(18), since(19)),
  'offset-without-pointer': spelling('an offset without a pointer', 0, until(12)),
};
/** Those that are also what a slip leaves, such as IR's `i32` in place of `s32`. */
export const LIKE_SLIPS: ReadonlySet<Spelling> = new Set([MARKS['typed-scalar'], MARKS['inexact-float']]);
export const TYPED_ACCESS = spelling("a type as a memory operand's size", since(13));
const SCALABLE_VECTOR = spelling('`vscale`', since(18));
const EMPTY_SCALAR = spelling('`s0`', since(19));
const EMPTY_CUSTOM_MASK = spelling('an empty `CustomRegMask`', since(15));
const SINGLE_SHUFFLE = spelling('a `shufflemask` of one element', between(10, 21));
const SYMBOLIC_DELAY = spelling('a symbolic `S_DELAY_ALU` operand', since(19));
const SYMBOLIC_WAIT = spelling('a symbolic wait count', since(23));

/** Visits the spellings of a statement that some release does not read. Spans are the statement's. */
export function forEachSpelling(statement: Statement, visit: SpellingVisitor): void {
  for (const mark of statement.marks) visit(MARKS[mark.form], mark);
  if (statement.kind === 'label') visitLabel(statement, visit);
  if (statement.kind !== 'instruction') return;
  for (const flag of statement.flags) visitWord(FLAGS, flag.text, flag, visit);
  for (const { keyword } of statement.notes) visitWord(NOTES, keyword.text, keyword, visit);
  for (const operand of statement.operands) visitOperand(statement, operand, visit);
  for (const memory of statement.memory) visitMemory(memory, visit);
}

function visitLabel({ attributes }: LabelStatement, visit: SpellingVisitor): void {
  for (const { keyword, start } of attributes) {
    visitWord(BLOCK_ATTRIBUTES, keyword, { start, end: start + keyword.length }, visit);
  }
}

function visitOperand(statement: InstructionStatement, operand: OperandSyntax, visit: SpellingVisitor): void {
  switch (operand.kind) {
    case 'register':
      if (operand.type !== undefined) visitType(operand.type.type, operand.type, visit);
      return;
    case 'float':
      return visitWord(OPERAND_WORDS, operand.typeName.text, operand.typeName, visit);
    case 'cfi':
      return visitWord(OPERAND_WORDS, operand.keyword.text, operand.keyword, visit);
    case 'laneMask':
      return visitWord(OPERAND_WORDS, 'lanemask', operand, visit);
    case 'debugInstrRef':
      return visitWord(OPERAND_WORDS, 'dbg-instr-ref', operand, visit);
    case 'shuffleMask':
      if (operand.values.length === 1) return visit(SINGLE_SHUFFLE, operand);
      return visitWord(OPERAND_WORDS, 'shufflemask', operand, visit);
    case 'customMask':
      if (operand.registers.length === 0) visit(EMPTY_CUSTOM_MASK, operand);
      return;
    case 'symbolicImmediate':
      if (statement.opcode.text === 'S_DELAY_ALU') visit(SYMBOLIC_DELAY, operand);
      else if (statement.opcode.text.startsWith('S_WAIT')) visit(SYMBOLIC_WAIT, operand);
  }
}

function visitType(type: LowLevelType, span: Span, visit: SpellingVisitor): void {
  if (type.scalable) visit(SCALABLE_VECTOR, span);
  else if (type.text === 's0') visit(EMPTY_SCALAR, span);
}

function visitMemory(
  { size, pointer, baseAlign, metadata, source }: ParsedMemoryOperand,
  visit: SpellingVisitor,
): void {
  const visitWritten = (word: string): void => {
    if (!MEMORY_WORDS.has(word)) return;
    const start = source.start + source.text.lastIndexOf(word);
    visitWord(MEMORY_WORDS, word, { start, end: start + word.length }, visit);
  };
  if (typeof size === 'object') visit(TYPED_ACCESS, source.size);
  if (pointer?.kind === 'custom') visitWord(MEMORY_WORDS, 'custom', pointer, visit);
  if (pointer?.kind === 'unknownAddress') visitWord(MEMORY_WORDS, 'unknown-address', pointer, visit);
  if (baseAlign !== undefined) visitWritten('basealign');
  for (const { keyword } of metadata) visitWritten(keyword);
}

function visitWord(table: ReadonlyMap<string, Spelling>, word: string, span: Span, visit: SpellingVisitor): void {
  const found = table.get(word);
  if (found !== undefined) visit(found, span);
}

function spelling(label: string, read: Releases, printedOnly: Releases = 0): Spelling {
  return { label, read, printedOnly };
}

function words(table: Record<string, [read: Releases, printedOnly?: Releases]>): ReadonlyMap<string, Spelling> {
  return new Map(Object.entries(table).map(([word, releases]) => [word, spelling(`\`${word}\``, ...releases)]));
}
