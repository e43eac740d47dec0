import { familyOf } from '../syntax/body/forms';
import type { InstructionStatement, OperandSyntax, RegisterSyntax, Statement, ValueSyntax } from '../syntax/body/nodes';
import { registerNumberOf } from '../syntax/body/registers';
import { shifted, type Span } from '../syntax/span';
import type { FunctionDocument, YamlNode } from '../syntax/tree';
import { itemsAt, numberAt, scalarAt } from '../syntax/yaml';
import type { FunctionContext } from '../target/context/model';
import type { PhysicalRegister } from '../target/model';
import { unknownRegister } from '../target/stand-ins';
import { Block, MachineFunction, type Family } from './function';
import { Instruction } from './instruction';
import {
  BlockOperand,
  ImmediateOperand,
  NO_SUFFIXES,
  place,
  RegisterOperand,
  SubRegIndexOperand,
  SymbolicOperand,
  type Operand,
} from './operands';
import { SLICE, type Steps } from './steps';
import { connectBlocks } from './successors';
import { subRegIndexNamed, templateOf, type OperandTemplate, type Template } from './template';
import { TwinFinder } from './twins';
import { VirtualRegister, type Register } from './virtual-register';

/** A part of a function. */
export interface Excerpt {
  /** Ascending indices into the body's statements. */
  readonly statements: readonly number[];
  readonly withHeader: boolean;
}

/** Resolves a document's names. Any text gives a function; with `only`, a partial one. */
export function* buildFunction(
  document: FunctionDocument,
  context: FunctionContext,
  only?: Excerpt,
): Steps<MachineFunction> {
  const fn = new MachineFunction(document, context, document.bare || only !== undefined);
  const builder = new Builder(fn);
  if (only?.withHeader !== false) builder.readHeader();
  if (only === undefined) {
    const count = document.body.statements.length;
    for (let first = 0; first < count; first += SLICE) {
      builder.addRange(first, Math.min(first + SLICE, count));
      yield;
    }
  } else {
    for (const index of only.statements) builder.addRange(index, index + 1);
  }
  for (const operand of builder.blockOperands) operand.block = fn.blocksByNumber.get(operand.syntax?.id.value ?? -1);
  for (const ending of fn.select(({ is, known }) => is.terminator || !known)) ending.block.firstEnding ??= ending;
  connectBlocks(fn, builder.blockOperands);
  fn.originals = (builder.hasLateAnnotations ? yield* findTwinsAgain(fn) : builder.twins).originals;
  return fn;
}

function* findTwinsAgain({ instructions }: MachineFunction): Steps<TwinFinder> {
  const twins = new TwinFinder();
  for (const instruction of instructions) {
    twins.add(instruction);
    if (instruction.id % SLICE === SLICE - 1) yield;
  }
  return twins;
}

class Builder {
  /** Whether a register got its class or type after its first mention, when that had been given a pattern already. */
  hasLateAnnotations = false;
  readonly twins = new TwinFinder();
  readonly blockOperands: BlockOperand[] = [];
  private readonly unknownRegisters = new Map<string, PhysicalRegister>();
  private readonly families = new Map<object, Family>();
  private block: Block | undefined;
  private bundle: Instruction | undefined;

  constructor(private readonly fn: MachineFunction) {}

  readHeader(): void {
    const { header, objects } = this.fn;
    for (const entry of itemsAt(header, 'registers')) {
      const id = numberAt(entry, 'id');
      if (id === undefined || entry.kind !== 'mapping') continue;
      const register = this.numberedRegister(id);
      const className = scalarAt(entry, 'class');
      register.declaration ??= entry;
      if (className !== undefined && register.className === undefined)
        this.classify(register, className.text, className);
    }
    for (const entry of itemsAt(header, 'liveins')) {
      const number = /^%(\d+)$/.exec(scalarAt(entry, 'virtual-reg')?.text ?? '')?.[1];
      if (number !== undefined) this.numberedRegister(Number(number)).isLiveIn = true;
    }
    indexById(objects.stack, itemsAt(header, 'stack'));
    indexById(objects.fixedStack, itemsAt(header, 'fixedStack'));
    indexById(objects.constant, itemsAt(header, 'constants'));
    indexById(objects.jumpTable, itemsAt(header, 'jumpTable', 'entries'));
  }

  addRange(first: number, last: number): void {
    const { statements, starts } = this.fn.document.body;
    for (let index = first; index < last; index++) this.add(statements[index] as Statement, starts[index] as number);
  }

  private add(statement: Statement, offset: number): void {
    const { kind } = statement;
    const isEmpty = kind === 'blank' && statement.problem === undefined && statement.marks.length === 0;
    if (kind !== 'instruction' && !isEmpty) this.fn.otherStatements.push({ statement, offset });
    if (kind === 'blank') return;
    const block = (kind === 'label' ? undefined : this.block) ?? this.openBlock(statement, offset);
    block.end = offset + statement.text.length;
    if (kind === 'instruction') {
      this.addInstruction(block, statement, offset);
    } else if (statement.kind === 'bundleEnd') {
      this.bundle = undefined;
    } else if (statement.kind === 'successors') {
      block.successorLists.push({ statement, offset });
    } else if (statement.kind === 'liveins') {
      block.liveInLists.push({ statement, offset });
      for (const { name } of statement.items) {
        block.liveIns.push({ register: this.physicalRegister(name.text), span: shifted(name, offset) });
      }
    }
  }

  private openBlock(statement: Statement, offset: number): Block {
    const { blocks, blocksByNumber } = this.fn;
    const block = new Block(blocks.length, statement.kind === 'label' ? statement : undefined, offset);
    blocks.push(block);
    if (block.number !== undefined && !blocksByNumber.has(block.number)) blocksByNumber.set(block.number, block);
    this.bundle = undefined;
    return (this.block = block);
  }

  private addInstruction(block: Block, statement: InstructionStatement, offset: number): void {
    const { instructions, target } = this.fn;
    const family = this.families.get(familyOf(statement));
    const template = family?.template ?? templateOf(statement, target);
    const instruction = new Instruction(instructions.length, template.opcode, template.details, statement);
    instructions.push(instruction);
    family?.members.push(instruction);
    instruction.family = family ?? this.foundFamily(instruction, statement, template);
    instruction.offset = offset;
    instruction.explicitCount = template.explicitCount;
    instruction.begin(this.operandsOf(instruction, statement, template));

    instruction.block = block;
    instruction.inBlock = true;
    const previous = (instruction.previous = block.last);
    if (previous === undefined) block.first = instruction;
    else previous.next = instruction;
    block.last = instruction;
    instruction.bundle = this.bundle;
    if (statement.brace !== undefined) this.bundle ??= instruction;
    this.twins.add(instruction);
  }

  private foundFamily(first: Instruction, statement: InstructionStatement, template: Template): Family {
    const { families } = this.fn;
    const family: Family = { index: families.length, template, members: [first] };
    families.push(family);
    this.families.set(familyOf(statement), family);
    return family;
  }

  /** All but the `fixed` ones. */
  private operandsOf(parent: Instruction, statement: InstructionStatement, { open }: Template): Operand[] {
    const written = statement.operands;
    const operands = new Array<Operand>(written.length);
    for (let position = 0, count = open.length; position < count; position++) {
      const template = open[position] as OperandTemplate;
      const syntax = written[template.written] as OperandSyntax;
      const operand =
        syntax.kind === 'register'
          ? this.registerOperand(parent, statement, syntax, template)
          : this.valueOperand(statement, syntax);
      operands[template.index] = place(operand, syntax, parent, template.index);
    }
    return operands;
  }

  private valueOperand(statement: Statement, syntax: ValueSyntax): Operand {
    if (syntax.kind === 'immediate') return new ImmediateOperand(syntax.value, textOf(statement, syntax));
    if (syntax.kind === 'subRegIndex')
      return new SubRegIndexOperand(subRegIndexNamed(syntax.name.text, this.fn.target));
    if (syntax.kind !== 'block') return new SymbolicOperand(syntax, textOf(statement, syntax));
    const operand = new BlockOperand(undefined, textOf(statement, syntax));
    this.blockOperands.push(operand);
    return operand;
  }

  private registerOperand(
    parent: Instruction,
    statement: Statement,
    syntax: RegisterSyntax,
    template: OperandTemplate,
  ): RegisterOperand {
    const number = registerNumberOf(statement, syntax);
    const register = number >= 0 ? this.numberedRegister(number) : this.namedRegister(syntax);
    const operand = new RegisterOperand(register, template.subReg, syntax.flags, template.suffixes);
    if (!register.virtual) return operand;
    if (template.suffixes !== NO_SUFFIXES) this.annotate(register, operand, syntax);
    const list = register.listFor(operand, parent);
    list.insert(operand, list.last);
    return operand;
  }

  private annotate(register: VirtualRegister, operand: RegisterOperand, { registerClass, type }: RegisterSyntax): void {
    const givesClass = registerClass !== undefined && register.className === undefined;
    const givesType = type !== undefined && register.type === undefined;
    if (givesClass) this.classify(register, registerClass.text, operand);
    if (givesType) register.type = type.type;
    if ((givesClass || givesType) && register.isMentioned) this.hasLateAnnotations = true;
  }

  private classify(register: VirtualRegister, className: string, source: VirtualRegister['classSource']): void {
    register.className = className;
    register.classSource = source;
    const { target } = this.fn;
    if ((register.registerClass = target.registerClass(className)) === undefined)
      register.bank = target.bank(className);
  }

  private numberedRegister(number: number): VirtualRegister {
    return (this.fn.numberedRegisters[number] ??= this.newRegister(number));
  }

  private namedRegister({ virtual, name: { text } }: RegisterSyntax): Register {
    if (!virtual) return this.physicalRegister(text);
    const { namedRegisters } = this.fn;
    if (!namedRegisters.has(text)) namedRegisters.set(text, this.newRegister(text));
    return namedRegisters.get(text) as VirtualRegister;
  }

  private newRegister(label: VirtualRegister['label']): VirtualRegister {
    const { registers } = this.fn;
    return (registers[registers.length] = new VirtualRegister(label, registers.length));
  }

  private physicalRegister(name: string): PhysicalRegister {
    let register = this.fn.target.register(name) ?? this.unknownRegisters.get(name);
    if (register === undefined) this.unknownRegisters.set(name, (register = unknownRegister(name)));
    return register;
  }
}

function textOf(statement: Statement, span: Span): string {
  return statement.text.slice(span.start, span.end);
}

function indexById(index: MachineFunction['objects']['stack'], entries: readonly YamlNode[]): void {
  for (const entry of entries) {
    const id = numberAt(entry, 'id');
    if (id !== undefined && entry.kind === 'mapping' && !index.has(id)) index.set(id, entry);
  }
}
