// Every offset and span of a function is relative to its document.
import type { LabelStatement, LiveInsStatement, Statement, SuccessorsStatement } from '../syntax/body/nodes';
import { indexAt, shifted, type Name, type Span } from '../syntax/span';
import type { FunctionDocument, FunctionForm } from '../syntax/tree';
import type { FunctionContext } from '../target/context/model';
import type { Opcode, PhysicalRegister, Subtarget, Target } from '../target/model';
import { unknownRegister } from '../target/stand-ins';
import type { FunctionInfo } from './info/model';
import type { Instruction } from './instruction';
import { perFunction } from './per-function';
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
    readonly fn: MachineFunction,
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

  /** These two keep no use lists up to date; passes go through a working copy. Without `previous` it comes first. */
  insertAfter(previous: Instruction | undefined, instruction: Instruction): void {
    const next = previous === undefined ? this.first : previous.next;
    instruction.block = this;
    instruction.inBlock = true;
    instruction.previous = previous;
    instruction.next = next;
    if (previous === undefined) this.first = instruction;
    else previous.next = instruction;
    if (next === undefined) this.last = instruction;
    else next.previous = instruction;
  }

  remove(instruction: Instruction): void {
    const { previous, next } = instruction;
    if (previous === undefined) this.first = next;
    else previous.next = next;
    if (next === undefined) this.last = previous;
    else next.previous = previous;
    instruction.inBlock = false;
  }
}

export class MachineFunction {
  readonly target: Target;
  /** The one that drives the passes. */
  readonly subtarget: Subtarget;
  readonly blocks: Block[] = [];
  /** The first block with each number. */
  readonly blocksByNumber = new Map<number, Block>();
  /** What it was built from. */
  readonly statements: Placed<Statement>[] = [];
  /** What `statements` pass over, as a later LLVM may have added it. */
  readonly unknownWords: Name[] = [];
  /** Every instruction's `id` is below this. */
  instructionCount = 0;
  /** By id. */
  readonly registers: VirtualRegister[] = [];
  /** The parsed ones again, by what follows their `%`. */
  readonly numberedRegisters: (VirtualRegister | undefined)[] = [];
  readonly namedRegisters = new Map<string, VirtualRegister>();
  /** What `perFunction` and `perCfg` have worked out. */
  analyses = new Map<object, unknown>();
  readonly cfgAnalyses = new Map<object, unknown>();
  private unknownRegisters: Map<string, PhysicalRegister> | undefined = undefined;

  constructor(
    readonly document: FunctionDocument,
    readonly context: FunctionContext,
    readonly form: FunctionForm,
    readonly info: FunctionInfo,
  ) {
    this.target = context.file.target;
    this.subtarget = context.subtargets[0];
  }

  /** Whether what it lacks may exist elsewhere: a def, a use, a block. */
  get isSnippet(): boolean {
    return this.form === 'snippet';
  }

  /** Those of all blocks, in order. */
  get instructions(): readonly Instruction[] {
    return instructionsOf(this);
  }

  get opcodes(): ReadonlySet<Opcode> {
    return opcodesOf(this);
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

  /** The instructions whose opcodes pass a test, in order. */
  select(test: (opcode: Opcode) => boolean): Instruction[] {
    const wanted = new Set([...opcodesOf(this)].filter(test));
    return wanted.size === 0 ? [] : this.instructions.filter(({ opcode }) => wanted.has(opcode));
  }

  hasOpcode(test: (opcode: Opcode) => boolean): boolean {
    return [...opcodesOf(this)].some(test);
  }

  /** The instruction whose statement holds `offset`. */
  instructionAt(offset: number): Instruction | undefined {
    const { body } = this.document;
    const start = body.starts[indexAt(body.starts, offset)];
    const instruction = this.instructions[indexAt(offsetsOf(this), offset)];
    return offset <= body.end && instruction?.offset === start ? instruction : undefined;
  }
}

const instructionsOf = perFunction(({ blocks }) => {
  const instructions: Instruction[] = [];
  for (const block of blocks) {
    for (let each = block.first; each !== undefined; each = each.next) instructions.push(each);
  }
  return instructions;
});

const offsetsOf = perFunction(({ instructions }) => instructions.map(({ offset }) => offset));

const opcodesOf = perFunction(({ instructions }) => {
  const opcodes = new Set<Opcode>();
  for (const { opcode } of instructions) opcodes.add(opcode);
  return opcodes;
});
