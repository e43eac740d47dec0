import type { InstructionStatement, MemoryOperand } from '../syntax/body/nodes';
import { NONE } from '../syntax/lists';
import { shifted, type Span } from '../syntax/span';
import type { Opcode } from '../target/model';
import type { Block } from './function';
import type { Operand, RegisterOperand } from './operands';

/** What follows the operands, such as `debug-location !7`. */
export interface Note {
  readonly keyword: string;
  readonly text: string;
}

/** Once in a block, it changes only through a working copy. */
export class Instruction {
  /** Explicit operands come first, whatever the written order. */
  operands: readonly Operand[] = NONE;
  explicitCount = 0;
  flags: readonly string[] = NONE;
  notes: readonly Note[] = NONE;
  memory: readonly MemoryOperand[] = NONE;
  /** Set when it is inserted. An erased instruction keeps its block and its neighbours of that moment. */
  block = undefined as unknown as Block;
  inBlock = false;
  previous: Instruction | undefined = undefined;
  next: Instruction | undefined = undefined;
  /** Of a member of a bundle, the bundle's first instruction, which is not itself a member. */
  bundle: Instruction | undefined = undefined;
  /** Where its statement starts in the document, or where a made one will be written. */
  offset = 0;

  /** Parsed instructions have dense ids in file order; made ones follow, and have no `syntax`. */
  constructor(
    readonly id: number,
    public opcode: Opcode,
    readonly syntax: InstructionStatement | undefined,
  ) {}

  /** Whether its text has a syntax error or an unknown opcode, so that its operands may be incomplete. */
  get isBroken(): boolean {
    return !this.opcode.known || this.syntax?.problem !== undefined;
  }

  /** Every character of its statement; empty for a made one. */
  get text(): string {
    return this.syntax === undefined ? '' : this.textOf({ start: 0, end: this.syntax.length });
  }

  /** Takes a span of its statement. */
  textOf({ start, end }: Span): string {
    return this.block.fn.document.text.slice(this.offset + start, this.offset + end);
  }

  /** Turns a span of its statement into one of the document. */
  spanOf(span: Span): Span {
    return shifted(span, this.offset);
  }

  get span(): Span {
    return this.spanOf(this.syntax ?? { start: 0, end: 0 });
  }

  get opcodeSpan(): Span {
    return this.spanOf(this.syntax?.opcode ?? { start: 0, end: 0 });
  }

  get isBundleHeader(): boolean {
    return this.next?.bundle === this;
  }

  /** Whether it heads a bundle or is a member of one. */
  get isBundled(): boolean {
    return this.bundle !== undefined || this.isBundleHeader;
  }

  get isInlineAsm(): boolean {
    return isInlineAsm(this.opcode);
  }

  get isPhi(): boolean {
    return isPhi(this.opcode);
  }

  /** An explicit operand, by its name or position. */
  operand(which: string | number): Operand | undefined {
    const index = typeof which === 'number' ? which : this.opcode.slotIndex(which);
    return index >= 0 && index < this.explicitCount ? this.operands[index] : undefined;
  }

  register(which: string | number): RegisterOperand | undefined {
    const operand = this.operand(which);
    return operand?.kind === 'register' ? operand : undefined;
  }

  immediate(which: string | number): bigint | undefined {
    const operand = this.operand(which);
    return operand?.kind === 'immediate' ? operand.value : undefined;
  }

  /** A small immediate such as `offset` or `clamp`; 0 if the instruction has none. */
  field(name: string): number {
    return Number(this.immediate(name) ?? 0);
  }

  note(keyword: string): Note | undefined {
    return this.notes.find((note) => note.keyword === keyword);
  }

  /** Takes over `operands`, keeping no lists up to date. */
  adopt(operands: readonly Operand[]): void {
    const inlineAsm = this.isInlineAsm;
    this.operands = operands;
    this.explicitCount = 0;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index] as Operand;
      operand.parent = this;
      operand.index = index;
      if (this.explicitCount === index && (inlineAsm || !isImplicit(operand))) this.explicitCount++;
    }
  }

  implicitOperandsAreLast(): boolean {
    const { operands } = this;
    for (let index = this.explicitCount; index < operands.length; index++) {
      if (!isImplicit(operands[index] as Operand)) return false;
    }
    return true;
  }
}

export function isPhi({ name }: Opcode): boolean {
  return name === 'PHI' || name === 'G_PHI';
}

export function isInlineAsm({ name }: Opcode): boolean {
  return name === 'INLINEASM' || name === 'INLINEASM_BR';
}

export function isImplicit(operand: Operand): boolean {
  return operand.kind === 'register' && operand.isImplicit;
}

/** The notes that an instruction hands on to one that replaces it. */
export function debugLocationOf(instruction: Instruction): Note[] {
  return instruction.notes.filter(({ keyword }) => keyword === 'debug-location');
}
