// What a function says about the inside of its IR function, and the function without it.
import { addressSpaceOf, alignment, memoryBytes } from '../../analysis/memory/operands';
import type { MachineFunction } from '../../ir/function';
import { printMemoryOperand } from '../../ir/print';
import { NONE } from '../../syntax/lists';
import type { InstructionStatement, LabelStatement, MemoryOperand, OperandSyntax } from '../../syntax/body/nodes';
import { referencesIn } from '../../syntax/body/references';
import { shifted, type Span, type TextEdit } from '../../syntax/span';
import { itemsAt, scalarAt, scalarsIn, valueAt } from '../../syntax/yaml';
import { pruneHeader } from './prune-yaml';

const INLINE_ASM = /^INLINEASM(?:_BR)?$/;
const NAME_IN_HEADER = /(?<=%(?:bb|stack)\.\d+)\.[^'"]+/;
const NEEDS_IR_BLOCK = /^(?:ir-block-address-taken|address-taken|landing-pad|ehfunclet-entry)$/;

/** What the function has that would lose its meaning without the body of its IR function. */
export function whatNeedsIr(fn: MachineFunction): string | undefined {
  const { header } = fn.document;
  const objects = ['stack', 'fixedStack', 'entry_values'].flatMap((key) => itemsAt(header, key));
  if (objects.some((object) => scalarAt(object, 'debug-info-variable')?.text)) return 'debug info';
  for (const { statement } of fn.statements) {
    if (statement.kind === 'label' && statement.attributes.some(({ keyword }) => NEEDS_IR_BLOCK.test(keyword)))
      return 'a block whose address is taken';
    if (statement.kind !== 'instruction') continue;
    const { operands, notes, memory, opcode } = statement;
    const note = notes.find(({ value }) => value.kind === 'metadata')?.keyword.text;
    if (note === 'debug-location' || opcode.text.startsWith('DBG_')) return 'debug info';
    const location = sourceLocation(statement);
    if (note !== undefined || operands.some((operand) => operand.kind === 'metadata' && operand !== location))
      return 'metadata';
    if (operands.some(({ kind }) => kind === 'blockAddress')) return 'a block address';
    if (memory.some((access) => pointsIntoIr(access) && addressSpaceOf(access, fn) === undefined))
      return 'a pointer whose address space only the IR gives';
  }
  return undefined;
}

/** Whether alias analysis would have anything to read. */
export function hasIrPointers(fn: MachineFunction): boolean {
  return fn.instructions.some(({ memory }) => memory.some(pointsIntoIr));
}

/** Drops the names of IR blocks, values and `alloca`s, alias metadata, and the source locations of inline assembly. */
export function dropIrReferences(fn: MachineFunction): TextEdit[] {
  const { document } = fn;
  const edits = pruneHeader(document, (path) => path === 'stack.-.name' || path === 'machineMetadataNodes');
  for (const { start, end } of [valueAt(document.header, 'frameInfo'), valueAt(document.header, 'jumpTable')].flatMap(
    scalarsIn,
  )) {
    const name = NAME_IN_HEADER.exec(document.text.slice(start, end));
    if (name !== null) edits.push(removal({ start: 0, end: name[0].length }, start + name.index));
  }
  for (const { statement, offset } of fn.statements) {
    const rewritten = statement.kind === 'instruction' ? statement.memory.filter(refersToIr) : NONE;
    for (const access of rewritten)
      edits.push({ ...shifted(access.source, offset), text: printMemoryOperand(withoutIr(access, fn), fn.target) });
    for (const { token } of referencesIn(statement)) {
      if (!('suffix' in token) || token.suffix === undefined) continue;
      if (rewritten.some(({ source }) => source.start <= token.start && token.end <= source.end)) continue;
      edits.push(removal({ start: token.suffix.start - 1, end: token.end }, offset));
    }
    if (statement.kind === 'label') edits.push(...withoutIrBlock(statement, offset, document.text));
    const location = statement.kind === 'instruction' ? sourceLocation(statement) : undefined;
    if (location !== undefined)
      edits.push(
        removal({ start: document.text.lastIndexOf(',', offset + location.start) - offset, end: location.end }, offset),
      );
  }
  return edits;
}

/** It serves only to place the assembler's errors. */
function sourceLocation({ opcode, operands }: InstructionStatement): OperandSyntax | undefined {
  return INLINE_ASM.test(opcode.text) ? operands.find(({ kind }) => kind === 'metadata') : undefined;
}

/** A constant such as `ptr poison` needs no module. */
function pointsIntoIr({ pointer }: MemoryOperand): boolean {
  const kind = pointer?.kind;
  return kind === 'irValue' || kind === 'global' || (kind === 'irConstant' && /[@%]/.test(pointer?.text ?? ''));
}

function refersToIr(access: MemoryOperand): boolean {
  return access.metadata.length > 0 || pointsIntoIr(access);
}

/** The address space and the alignment, which the pointer and its offset gave, are then written out. */
function withoutIr(access: MemoryOperand, fn: MachineFunction): MemoryOperand {
  const plain = { ...access, metadata: NONE, source: undefined };
  const { pointer } = access;
  if (pointer?.kind === 'stack') return { ...plain, pointer: { ...pointer, text: `%stack.${pointer.id.value}` } };
  if (!pointsIntoIr(access)) return plain;
  const align = alignment(access, fn);
  return {
    ...plain,
    pointer: undefined,
    offset: 0,
    align: align === memoryBytes(access, fn) ? undefined : align,
    baseAlign: undefined,
    addressSpace: addressSpaceOf(access, fn) || undefined,
  };
}

function withoutIrBlock({ id, attributes }: LabelStatement, offset: number, text: string): TextEdit[] {
  const others = attributes.filter(({ keyword }) => keyword !== 'ir-block');
  const last = attributes.at(-1);
  if (id === undefined || (id.suffix === undefined && others.length === attributes.length)) return [];
  const start = offset + (id.suffix === undefined ? id.end : id.suffix.start - 1);
  const end = last === undefined ? offset + id.end : text.indexOf(')', offset + last.end) + 1;
  const list = others.map((attribute) => text.slice(offset + attribute.start, offset + attribute.end)).join(', ');
  return [{ start, end, text: list && ` (${list})` }];
}

function removal(span: Span, offset: number): TextEdit {
  return { ...shifted(span, offset), text: '' };
}
