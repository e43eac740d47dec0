import type { ImmediateSyntax, InstructionStatement, MemoryOperand, RegisterSyntax } from '../syntax/body/nodes';
import { NONE } from '../syntax/lists';
import { shifted, type Span } from '../syntax/span';
import type { Opcode, PhysicalRegister } from '../target/model';
import type { Block, Family } from './function';
import { ImmediateOperand, place, RegisterOperand, type Operand } from './operands';
import type { OperandTemplate } from './template';
import type { Pattern } from './twins';

/** What follows the operands, such as `debug-location !7`. */
export interface Note {
  readonly keyword: string;
  readonly text: string;
}

/** What an instruction has besides its opcode and operands. A family's members share it. */
export interface Details {
  readonly flags: readonly string[];
  readonly notes: readonly Note[];
  readonly memory: readonly MemoryOperand[];
  /** Whether its text has a syntax error or an unknown opcode, so that its operands may be incomplete. */
  readonly isBroken: boolean;
}

/** Once in a block, it changes only through a working copy. */
export class Instruction {
  /** While `isComplete` is false, the family's fixed operands are missing here. Nothing asks most twins for them. */
  private list: readonly Operand[] = NONE;
  private isComplete = true;
  explicitCount = 0;
  /** Set when it is inserted. An erased instruction keeps its block and its neighbours of that moment. */
  block = undefined as unknown as Block;
  inBlock = false;
  previous: Instruction | undefined = undefined;
  next: Instruction | undefined = undefined;
  /** Of a member of a bundle, the bundle's first instruction, which is not itself a member. */
  bundle: Instruction | undefined = undefined;
  /** Of a parsed one. */
  family = undefined as unknown as Family;
  /** As parsed. A PHI and a bundle's instructions have none. */
  pattern: Pattern | undefined = undefined;
  /** The function's first instruction of the same pattern, if that is another. */
  twin: Instruction | undefined = undefined;
  /** Whether it is the `twin` of others. */
  hasTwins = false;
  /** Where its statement starts in the document, or where a made one will be written. */
  offset = 0;

  /** Parsed instructions have dense ids in file order; made ones follow, and have no `syntax`. */
  constructor(
    readonly id: number,
    public opcode: Opcode,
    public details: Details,
    readonly syntax: InstructionStatement | undefined,
  ) {}

  get flags(): readonly string[] {
    return this.details.flags;
  }

  get notes(): readonly Note[] {
    return this.details.notes;
  }

  get memory(): readonly MemoryOperand[] {
    return this.details.memory;
  }

  get isBroken(): boolean {
    return this.details.isBroken;
  }

  /** Explicit operands come first, whatever the written order. */
  get operands(): readonly Operand[] {
    return this.isComplete ? this.list : this.complete();
  }

  /** The operand at one of the family's `virtualIndices`, as parsed. */
  virtualOperand(index: number): RegisterOperand {
    return this.list[index] as RegisterOperand;
  }

  /** Tests at least the operands that are virtual registers, without making the others. */
  someVirtualOperand(test: (operand: Operand) => boolean): boolean {
    return this.list.some(test);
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
    return index >= 0 && index < this.explicitCount ? (this.list[index] ?? this.operands[index]) : undefined;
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

  /** Takes the open operands of a parsed instruction, each at its index. */
  begin(operands: Operand[]): void {
    this.list = operands;
    this.isComplete = false;
  }

  /** Takes over `operands`, keeping no lists up to date. */
  adopt(operands: readonly Operand[]): void {
    const inlineAsm = this.isInlineAsm;
    this.list = operands;
    this.isComplete = true;
    this.explicitCount = 0;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index] as Operand;
      operand.parent = this;
      operand.index = index;
      if (this.explicitCount === index && (inlineAsm || !isImplicit(operand))) this.explicitCount++;
    }
  }

  private complete(): readonly Operand[] {
    const operands = this.list as Operand[];
    const { fixed } = this.family.template;
    const written = (this.syntax as InstructionStatement).operands;
    for (let position = 0, count = fixed.length; position < count; position++) {
      const { index, register, subReg, suffixes, written: at } = fixed[position] as OperandTemplate;
      const syntax = written[at] as RegisterSyntax | ImmediateSyntax;
      const operand =
        syntax.kind === 'immediate'
          ? new ImmediateOperand(syntax.value)
          : new RegisterOperand(register as PhysicalRegister, subReg, syntax.flags, suffixes);
      operands[index] = place(operand, syntax, this, index);
    }
    this.isComplete = true;
    return operands;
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
