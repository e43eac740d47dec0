// A dump's blocks and instructions, without what refers to the IR and in the spellings that llc reads.
import { ReservedRegisters } from '../../analysis/reserved-registers';
import type { Block, MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import type { Operand } from '../../ir/operands';
import type { InstructionStatement, OperandSyntax, ParsedMemoryOperand, RegisterSyntax } from '../../syntax/body/nodes';
import { applyEdits, shiftedEdits, type Span, type TextEdit } from '../../syntax/span';
import { inlineAsmNumber } from './inline-asm';
import { maskSpelling } from './masks';
import { globalName } from './module';
import type { Omissions } from './omissions';
import { DESCRIPTOR_PLACEHOLDER, kernelDescriptor } from './placeholders';
import { unlistedReads } from './unlisted';

const KEPT_NOTES = /^(?:(?:pre|post)-instr-symbol|cfi-type)$/;
const KEPT_POINTERS = new Set(['stack', 'fixedStack', 'stackArea', 'got', 'jumpTable', 'constantPool']);
const MEMORY_METADATA = /, ![\w.]+ (?:!\d+|<0x[\da-f]+>)/g;

export function bodyOf(fn: MachineFunction, omissions: Omissions): string[] {
  return fn.blocks.flatMap((block) => [
    ...(block.index === 0 ? [] : ['']),
    `  ${labelOf(block)}`,
    ...blockLists(block, omissions).map((line) => line && `    ${line}`),
    ...instructionLines(block, omissions).map((line) => `    ${line}`),
  ]);
}

function labelOf({ label, number, index, offset, fn }: Block): string {
  const attributes = (label?.attributes ?? [])
    .filter(({ irBlock }) => irBlock === undefined)
    .map(({ start, end }) => fn.document.text.slice(offset + start, offset + end));
  return `bb.${number ?? index}${attributes.length === 0 ? '' : ` (${attributes.join(', ')})`}:`;
}

function blockLists(block: Block, omissions: Omissions): string[] {
  const { fn, index, last, successorLists, liveInLists } = block;
  const lines = [...successorLists, ...liveInLists].map(({ statement, offset }) =>
    fn.document.text.slice(offset + statement.start, offset + statement.end),
  );
  const saved = index === 0 ? savedByPrologue(block) : [];
  if (saved.length > 0) {
    omissions.add(`which registers hold the caller's values, so ${saved.join(', ')} became live-in`);
    lines.push(`liveins: ${saved.join(', ')}`);
  }
  // Without a list, llc would make the block fall through.
  const mayFallThrough = index < fn.blocks.length - 1 && last?.opcode.is.barrier !== true;
  if (successorLists.length === 0 && mayFallThrough) lines.unshift('successors:');
  return lines.length === 0 ? [] : [...lines, ''];
}

/** These are live only by the frame's list of callee-saved registers, which a dump lacks. */
function savedByPrologue(entry: Block): string[] {
  const reserved = new ReservedRegisters(entry.fn, entry.fn.subtarget);
  return unlistedReads(entry)
    .filter((register) => reserved.statusOf(register) === 'free' && reserved.mayBePristine(register))
    .map(({ name }) => `$${name}`);
}

function instructionLines(block: Block, omissions: Omissions): string[] {
  const all = block.instructions();
  const kept = all.filter(({ opcode }) => !opcode.is.debug);
  if (kept.length < all.length) omissions.add('the debug information, so debug instructions are left out');
  return kept.flatMap((instruction, index) => {
    const text = instructionText(instruction, omissions);
    const nextBundle = kept[index + 1]?.bundle;
    if (instruction.bundle === undefined) return nextBundle === instruction ? `${text} {` : text;
    return nextBundle === instruction.bundle ? `  ${text}` : [`  ${text}`, '}'];
  });
}

function instructionText(instruction: Instruction, omissions: Omissions): string {
  const syntax = instruction.syntax as InstructionStatement;
  if (syntax.problem !== undefined) return instruction.textOf(syntax);
  const operands = new Map(instruction.operands.map((operand) => [operand.syntax, operand]));
  const spell = (node: OperandSyntax): string | [] => operandText(operands.get(node) as Operand, node, omissions) ?? [];
  const defs = syntax.operands.slice(0, syntax.defCount).flatMap(spell);
  const notes = syntax.notes.filter(({ keyword }) => KEPT_NOTES.test(keyword.text)).map(({ text }) => text);
  const rest = syntax.operands.slice(syntax.defCount).flatMap(spell).concat(notes);
  const memory = syntax.memory.map((operand) => memoryText(instruction, operand, omissions));
  const words = [defs.length > 0 && `${defs.join(', ')} =`, ...instruction.flags, syntax.opcode.text, rest.join(', ')];
  return [...words, memory.length > 0 && `:: ${memory.join(', ')}`].filter(Boolean).join(' ');
}

function operandText(operand: Operand, node: OperandSyntax, omissions: Omissions): string | undefined {
  const { parent } = operand;
  const edited = (...edits: TextEdit[]): string => withEdits(parent, node, edits);
  switch (node.kind) {
    case 'register':
      return edited(...registerEdits(operand, node));
    case 'stack':
    case 'block':
      return edited({ ...node.id, text: `%${node.kind === 'block' ? 'bb' : 'stack'}.${node.id.value}` });
    case 'global':
      return edited({ ...node.name, text: globalName(node.name) });
    case 'customMask':
      return node.unlisted === undefined ? edited() : maskSpelling(parent, node, omissions);
    case 'inlineAsmWords':
      return String(inlineAsmNumber(parent, node));
    case 'metadata':
      return parent.isInlineAsm ? undefined : edited();
    default:
      return edited();
  }
}

function registerEdits({ parent, slot }: Operand, node: RegisterSyntax): TextEdit[] {
  const { registerClass, tiedDef, name } = node;
  const edits: TextEdit[] = [];
  const isDef = parent.syntax?.operands.slice(0, parent.syntax.defCount).includes(node) === true;
  if (registerClass !== undefined && !isDef)
    edits.push({ start: registerClass.start - 1, end: registerClass.end, text: '' });
  if (tiedDef !== undefined && slot?.tiedTo === tiedDef.value)
    edits.push({ start: tiedDef.start - '(tied-def '.length, end: tiedDef.end + 1, text: '' });
  if (!node.virtual && name.text === DESCRIPTOR_PLACEHOLDER)
    edits.push({ ...name, text: `$${kernelDescriptor(parent.block.fn)}` });
  // llc narrows these itself in wave32, and insists on the opcode's own spelling before it does.
  const { implicitDefs, implicitUses } = parent.opcode;
  const isDeclared = [...implicitDefs, ...implicitUses].some((register) => register.name === 'vcc');
  if (name.text === 'vcc_lo' && slot === undefined && isDeclared) edits.push({ ...name, text: '$vcc' });
  return edits;
}

function memoryText(instruction: Instruction, operand: ParsedMemoryOperand, omissions: Omissions): string {
  const { pointer, source, offset, align } = operand;
  if (pointer === undefined) return source.text.replace(MEMORY_METADATA, '');
  const [before, after] = [
    source.text.slice(0, pointer.start - source.start),
    source.text.slice(pointer.end - source.start),
  ];
  const tail = after.replace(MEMORY_METADATA, '');
  if (pointer.kind === 'stack') return `${before}%stack.${pointer.id.value}${tail}`;
  if (KEPT_POINTERS.has(pointer.kind)) return before + instruction.textOf(pointer) + tail;

  omissions.add('the IR values that memory operands point to, so more accesses may alias');
  // Older releases give the alignment of the base, which the offset lowers.
  const own = offset === 0 || align === undefined ? align : Math.min(align, offset & -offset);
  const rest = tail.replace(/^ [+-] \d+|, basealign \d+/g, '').replace(/(?<=, align )\d+/, String(own));
  return before.replace(/ (?:from|into|on) $/, '') + rest;
}

function withEdits(instruction: Instruction, span: Span, edits: readonly TextEdit[]): string {
  return applyEdits(instruction.textOf(span), shiftedEdits(edits, -span.start));
}
