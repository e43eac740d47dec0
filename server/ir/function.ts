// Every offset and span of a function is relative to its document.
import type { LabelStatement, LiveInsStatement, Statement, SuccessorsStatement } from '../syntax/body/nodes';
import { indexAt, shifted, type Span } from '../syntax/span';
import type { FunctionDocument, YamlMapping } from '../syntax/tree';
import { booleanAt } from '../syntax/yaml';
import type { FunctionContext } from '../target/context/model';
import type { Opcode, PhysicalRegister, Subtarget, Target } from '../target/model';
import { unknownRegister } from '../target/stand-ins';
import type { Instruction } from './instruction';
import { MentionTable } from './mentions';
import type { Template } from './template';
import type { VirtualRegister } from './virtual-register';

/** A statement with its offset. */
interface Placed<Kind> {
  readonly statement: Kind;
  readonly offset: number;
}

export interface LiveIn {
  readonly register: PhysicalRegister;
  readonly span: Span;
}

export class Block {
  first: Instruction | undefined = undefined;
  last: Instruction | undefined = undefined;
  /** The first parsed instruction whose opcode is a terminator, or unknown. */
  firstEnding: Instruction | undefined = undefined;
  readonly liveIns: LiveIn[] = [];
  readonly liveInLists: Placed<LiveInsStatement>[] = [];
  readonly successorLists: Placed<SuccessorsStatement>[] = [];
  /** Distinct. As listed, or without a list as llc infers them. */
  readonly successors: Block[] = [];
  readonly predecessors: Block[] = [];
  /** Where the last of its statements ends, comments aside. */
  end: number;

  /** `index` is its position in the function. Code before the first label makes a block without one. */
  constructor(
    readonly index: number,
    readonly label: LabelStatement | undefined,
    readonly offset: number,
  ) {
    this.end = offset;
  }

  get number(): number | undefined {
    return this.label?.id?.value;
  }

  /** Such as `%bb.3`, for messages. */
  get name(): string {
    return `%bb.${this.number ?? this.index}`;
  }

  get labelSpan(): Span {
    return shifted(this.label?.id ?? this.label ?? { start: 0, end: 0 }, this.offset);
  }

  hasAttribute(keyword: string): boolean {
    return this.label?.attributes.some((attribute) => attribute.keyword === keyword) === true;
  }

  /** A snapshot of its instructions, bundle members included. */
  instructions(): Instruction[] {
    const instructions: Instruction[] = [];
    for (let instruction = this.first; instruction !== undefined; instruction = instruction.next) {
      instructions.push(instruction);
    }
    return instructions;
  }
}

/** The function's instructions that differ only in their immediates and the numbers of their virtual registers. */
export interface Family {
  readonly fn: MachineFunction;
  /** Its position in `families`. */
  readonly index: number;
  readonly template: Template;
  readonly members: [Instruction, ...Instruction[]];
}

export class MachineFunction {
  readonly target: Target;
  /** The one that drives the passes. */
  readonly subtarget: Subtarget;
  readonly header: YamlMapping;
  readonly blocks: Block[] = [];
  /** The first block with each number. */
  readonly blocksByNumber = new Map<number, Block>();
  /** The parsed instructions, by id. A working copy does not change this. */
  readonly instructions: Instruction[] = [];
  /** The same by family, in the order of their first members. A search by opcode or by syntax need ask only those. */
  readonly families: Family[] = [];
  /** Those that have no `twin`. */
  originals: readonly Instruction[] = [];
  /** The statements that are no instructions, but for plain comments and blank lines. */
  readonly otherStatements: Placed<Statement>[] = [];
  /** By id. */
  readonly registers: VirtualRegister[] = [];
  /** The parsed ones again, by what follows their `%`. */
  readonly numberedRegisters: (VirtualRegister | undefined)[] = [];
  readonly namedRegisters = new Map<string, VirtualRegister>();
  /** Those that are not `isRegular`. */
  irregularRegisters: readonly VirtualRegister[] = [];
  readonly mentions: MentionTable;
  /** What `perFunction` has worked out. */
  readonly derived = new Map<object, unknown>();
  /** The first entry with each id in the header's lists. */
  readonly objects = {
    stack: new Map<number, YamlMapping>(),
    fixedStack: new Map<number, YamlMapping>(),
    constant: new Map<number, YamlMapping>(),
    jumpTable: new Map<number, YamlMapping>(),
  };

  /** A `partial` function is a snippet, or an excerpt such as the lines just edited: what it lacks may exist elsewhere. */
  constructor(
    readonly document: FunctionDocument,
    readonly context: FunctionContext,
    readonly partial: boolean,
  ) {
    this.target = context.file.target;
    this.subtarget = context.subtargets[0];
    this.header = document.header;
    this.mentions = new MentionTable(this);
  }

  /** A top-level key such as `tracksRegLiveness`, where it is stated. */
  property(key: string): boolean | undefined {
    return booleanAt(this.header, key);
  }

  /** A parsed virtual register, by its name or number without the `%`. */
  register(name: string): VirtualRegister | undefined {
    return /^\d+$/.test(name) ? this.numberedRegisters[Number(name)] : this.namedRegisters.get(name);
  }

  /** A name that the target lacks gives a stand-in, the same throughout the function. */
  physicalRegister(name: string): PhysicalRegister {
    let register = this.target.register(name) ?? this.unknownRegisters?.get(name);
    if (register === undefined) (this.unknownRegisters ??= new Map()).set(name, (register = unknownRegister(name)));
    return register;
  }

  /** The parsed instructions whose opcodes pass a test, in order. */
  select(test: (opcode: Opcode) => boolean): Instruction[] {
    return membersOf(this.families.filter(({ template }) => test(template.opcode)));
  }

  hasOpcode(test: (opcode: Opcode) => boolean): boolean {
    return this.families.some(({ template }) => test(template.opcode));
  }

  /** The parsed instruction whose statement holds `offset`. */
  instructionAt(offset: number): Instruction | undefined {
    const { body } = this.document;
    const start = body.starts[indexAt(body.starts, offset)];
    this.offsets ??= this.instructions.map((instruction) => instruction.offset);
    const instruction = this.instructions[indexAt(this.offsets, offset)];
    return offset <= body.end && instruction?.offset === start ? instruction : undefined;
  }

  private offsets: number[] | undefined = undefined;
  private unknownRegisters: Map<string, PhysicalRegister> | undefined = undefined;
}

/** In order. */
export function membersOf(families: readonly Family[]): Instruction[] {
  return families.flatMap(({ members }) => members).sort((a, b) => a.id - b.id);
}
