// Writes instructions as llc does, but for an implicit `$vcc`, which stays as llc can read it.
import { MEMORY_FLAGS, REGISTER_FLAGS } from '../syntax/body/keywords';
import { pointerPreposition } from '../syntax/body/memory';
import { MemoryFlag, RegisterFlag, type MemoryOperand } from '../syntax/body/nodes';
import type { Target } from '../target/model';
import { includes } from '../target/release/releases';
import { TYPED_ACCESS } from '../target/release/spellings';
import type { Instruction } from './instruction';
import type { Operand, RegisterOperand } from './operands';
import type { Register } from './virtual-register';

/** An instruction's text in the pieces that an edit can replace one by one. */
export interface PrintedInstruction {
  readonly defs: readonly string[];
  /** Flags and opcode. */
  readonly head: string;
  /** The other operands, then the notes. */
  readonly items: readonly string[];
  readonly memory: readonly string[];
}

export function printInstruction(instruction: Instruction, target = instruction.block.fn.target): string {
  const { defs, head, items, memory } = printPieces(instruction, target);
  return printDefs(defs) + head + (items.length > 0 ? ` ${items.join(', ')}` : '') + printMemoryList(memory);
}

export function printPieces(instruction: Instruction, target: Target): PrintedInstruction {
  const { operands, flags, opcode, notes, memory } = instruction;
  const defCount = leadingDefCount(instruction);
  const texts = operands.map((operand, index) => printOperand(operand, index < defCount));
  return {
    defs: texts.slice(0, defCount),
    head: [...flags, opcode.name].join(' '),
    items: texts.slice(defCount).concat(notes.map((note) => note.text)),
    memory: memory.map((operand) => printMemoryOperand(operand, target)),
  };
}

export function printDefs(defs: readonly string[]): string {
  return defs.length > 0 ? `${defs.join(', ')} = ` : '';
}

export function printMemoryList(memory: readonly string[]): string {
  return memory.length > 0 ? ` :: ${memory.join(', ')}` : '';
}

/** `%3` or `$vgpr0`. */
export function registerName(register: Register): string {
  return (register.virtual ? '%' : '$') + register.name;
}

/** What an operand names, without flags or class: `%3.sub1`, `$vcc`, `42`. For messages. */
export function operandName(operand: Operand): string {
  switch (operand.kind) {
    case 'register':
      return registerName(operand.register) + (operand.subReg === undefined ? '' : `.${operand.subReg.name}`);
    case 'immediate':
      return operand.spelling ?? String(operand.value);
    case 'subRegIndex':
      return `%subreg.${operand.subRegIndex.name}`;
    default:
      return operand.text;
  }
}

export function printMemoryOperand(memory: MemoryOperand, target: Target): string {
  if (memory.source !== undefined) return memory.source.text;
  const { flags, size, pointer, offset } = memory;
  const words = [...MEMORY_FLAGS].filter(([, flag]) => flags & flag).map(([word]) => word);
  words.push(...memory.targetFlags.map(({ text }) => `"${text}"`));
  if (flags & MemoryFlag.Load) words.push('load');
  if (flags & MemoryFlag.Store) words.push('store');
  if (memory.syncScope !== undefined) words.push(`syncscope("${memory.syncScope}")`);
  words.push(...[memory.ordering, memory.failureOrdering].filter((ordering) => ordering !== undefined));
  words.push(printMemorySize(size, target));
  if (pointer !== undefined) words.push(pointerPreposition(flags), pointer.text);
  if (offset !== 0) words.push(offset < 0 ? '-' : '+', String(Math.abs(offset)));

  const attributes = [words.join(' ')];
  if (memory.align !== undefined) attributes.push(`align ${memory.align}`);
  if (memory.baseAlign !== undefined) attributes.push(`basealign ${memory.baseAlign}`);
  attributes.push(...memory.metadata.map(({ keyword, node }) => `${keyword} !${node.value}`));
  if (memory.addressSpace !== undefined) attributes.push(`addrspace ${memory.addressSpace}`);
  return `(${attributes.join(', ')})`;
}

/** A release that has types for sizes reads a count of bytes as the scalar of that size, and prints it so. */
export function printMemorySize(size: MemoryOperand['size'], { release }: Target): string {
  if (typeof size === 'object') return `(${size.text})`;
  if (size === undefined) return 'unknown-size';
  return size > 0 && includes(TYPED_ACCESS.read, release) ? `(s${size * 8})` : String(size);
}

/** How many operands stand left of `=`. The text decides for as long as they are all still there. */
function leadingDefCount({ operands, syntax }: Instruction): number {
  const firstOther = operands.findIndex(
    (operand) => operand.kind !== 'register' || !operand.isDef || operand.isImplicit,
  );
  const count = firstOther < 0 ? operands.length : firstOther;
  const written = syntax?.defCount ?? count;
  return written < count && operands[written]?.syntax !== undefined ? written : count;
}

function printOperand(operand: Operand, leading: boolean): string {
  const { syntax } = operand;
  const statement = operand.parent.syntax;
  const written = syntax && statement && operand.parent.textOf(syntax);
  if (operand.kind !== 'register') return written ?? operandName(operand);
  const wasLeading = syntax !== undefined && statement !== undefined && syntax.start < statement.opcode.start;
  return written !== undefined && leading === wasLeading && isAsWritten(operand)
    ? written
    : printRegister(operand, leading);
}

function isAsWritten(operand: RegisterOperand): boolean {
  const { syntax, register } = operand;
  const statement = operand.parent.syntax;
  return (
    syntax !== undefined &&
    statement !== undefined &&
    syntax.name.text === register.name &&
    syntax.virtual === register.virtual &&
    syntax.flags === operand.flags &&
    syntax.subReg?.text === operand.subReg?.name &&
    syntax.registerClass?.text === shownClass(operand) &&
    (syntax.tiedDef?.value ?? -1) === operand.tiedDef
  );
}

function shownClass(operand: RegisterOperand): string | undefined {
  return operand.showsClass ? operand.virtualRegister?.className : undefined;
}

export function printRegister(operand: RegisterOperand, leading: boolean): string {
  let text = '';
  let unprinted = leading ? operand.flags & ~RegisterFlag.Def : operand.flags;
  for (const [word, flag] of REGISTER_FLAGS) {
    if ((unprinted & flag) !== flag) continue;
    text += `${word} `;
    unprinted &= ~flag;
  }
  text += operandName(operand);
  const className = shownClass(operand);
  if (className !== undefined) text += `:${className}`;
  if (operand.tiedDef >= 0 && !operand.isDef) return `${text}(tied-def ${operand.tiedDef})`;
  const type = operand.showsType ? operand.virtualRegister?.type : undefined;
  return type === undefined ? text : `${text}(${type.text})`;
}
