import type { InstructionStatement, MemoryOperand } from '../syntax/body/nodes';
import { shifted, type Span } from '../syntax/span';
import type { Opcode } from '../target/model';
import type { Block, Family } from './function';
import { readImmediate, type Operand, type RegisterOperand } from './operands';
import { parsedOperands } from './parsed-operands';
import type { OperandTemplate } from './template';
import type { Pattern } from './twins';
import type { Register, VirtualRegister } from './virtual-register';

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
  /** Nothing asks most twins for their operands. */
  private list: readonly Operand[] | undefined = undefined;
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
  /** The number in the function's `mentions` of the first that it holds. */
  firstMention = 0;
  /** As parsed. A PHI and a bundle's instructions have none, nor one with a register whose class or type comes later. */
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
    return (this.list ??= parsedOperands(this));
  }

  /** The virtual register at an index of `operands`, without making them. */
  virtualRegisterAt(index: number): VirtualRegister | undefined {
    let register: Register | undefined;
    if (this.list === undefined) {
      const { fn, template } = this.family;
      const mention = template.operands[index]?.mention ?? -1;
      register = mention < 0 ? undefined : fn.mentions.currentRegisterAt(this.firstMention + mention);
    } else {
      const operand = this.list[index];
      register = operand?.kind === 'register' ? operand.register : undefined;
    }
    return register?.virtual === true ? register : undefined;
  }

  /** Whether an operand is this register, again without making them. */
  names(register: VirtualRegister): boolean {
    if (this.list !== undefined)
      return this.list.some((each) => each.kind === 'register' && each.register === register);
    const { fn, template } = this.family;
    for (let position = 0; position < template.mentions.length; position++) {
      if (fn.mentions.currentRegisterAt(this.firstMention + position) === register) return true;
    }
    return false;
  }

  /** Every character of its statement; empty for a made one. */
  get text(): string {
    return this.syntax === undefined ? '' : this.textOf({ start: 0, end: this.syntax.length });
  }

  /** Takes a span of its statement. */
  textOf({ start, end }: Span): string {
    return this.family.fn.document.text.slice(this.offset + start, this.offset + end);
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

  /** The value of an explicit immediate, without making the operands. */
  immediate(which: string | number): bigint | undefined {
    const index = typeof which === 'number' ? which : this.opcode.slotIndex(which);
    if (index < 0 || index >= this.explicitCount) return undefined;
    const operand =
      this.list?.[index] ?? this.syntax?.operands[(this.family.template.operands[index] as OperandTemplate).written];
    return operand?.kind === 'immediate' ? readImmediate(operand.value) : undefined;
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
    this.list = operands;
    this.explicitCount = 0;
    for (let index = 0; index < operands.length; index++) {
      const operand = operands[index] as Operand;
      operand.parent = this;
      operand.index = index;
      if (this.explicitCount === index && (inlineAsm || !isImplicit(operand))) this.explicitCount++;
    }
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
