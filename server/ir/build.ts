import type { InstructionStatement, OperandSyntax, RegisterSyntax, Statement } from '../syntax/body/nodes';
import { registerNumberOf } from '../syntax/body/registers';
import { shifted, type Span } from '../syntax/span';
import type { FunctionDocument, YamlNode } from '../syntax/tree';
import { itemsAt, numberAt, scalarAt } from '../syntax/yaml';
import type { FunctionContext } from '../target/context/model';
import type { Opcode, PhysicalRegister, SubRegIndex } from '../target/model';
import { unknownOpcode, unknownRegister, unknownSubRegIndex } from '../target/stand-ins';
import { Block, MachineFunction, type StatementRange } from './function';
import { Instruction, isImplicit } from './instruction';
import {
  BlockOperand,
  ImmediateOperand,
  RegisterOperand,
  SubRegIndexOperand,
  SymbolicOperand,
  type Operand,
} from './operands';
import { SLICE, type Steps } from './steps';
import { connectBlocks } from './successors';
import { findTwins } from './twins';
import { listFor, VirtualRegister } from './virtual-register';

/** Resolves a document's names. Any text gives a function; with `only`, a partial one of those statements. */
export function* buildFunction(
  document: FunctionDocument,
  context: FunctionContext,
  only?: StatementRange,
): Steps<MachineFunction> {
  const { statements, starts } = document.body;
  const { first, last } = only ?? { first: 0, last: statements.length };
  const fn = new MachineFunction(document, context, document.bare || only !== undefined, { first, last });
  const builder = new Builder(fn);
  if (only === undefined) builder.readHeader();
  for (let index = first; index < last; index++) {
    builder.add(statements[index] as Statement, starts[index] as number);
    if (index % SLICE === SLICE - 1) yield;
  }
  for (const operand of builder.blockOperands) operand.block = fn.blocksByNumber.get(operand.syntax?.id.value ?? -1);
  connectBlocks(fn, builder.blockOperands);
  yield* findTwins(builder.repeats);
  return fn;
}

class Builder {
  readonly blockOperands: BlockOperand[] = [];
  private readonly unknownRegisters = new Map<string, PhysicalRegister>();
  /** Each instruction of a form that has been seen before, followed by the first of that form. */
  readonly repeats: Instruction[] = [];
  private readonly models = new Map<InstructionStatement['operands'], Instruction>();
  private readonly numbered: (VirtualRegister | undefined)[] = [];
  private block: Block | undefined;
  private bundle: Instruction | undefined;

  constructor(private readonly fn: MachineFunction) {}

  readHeader(): void {
    const { header, objects } = this.fn;
    for (const entry of itemsAt(header, 'registers')) {
      const id = numberAt(entry, 'id');
      if (id === undefined || entry.kind !== 'mapping') continue;
      const register = this.virtualRegister(String(id));
      const className = scalarAt(entry, 'class');
      register.declaration ??= entry;
      if (className !== undefined && register.className === undefined)
        this.classify(register, className.text, className);
    }
    for (const entry of itemsAt(header, 'liveins')) {
      const number = /^%(\d+)$/.exec(scalarAt(entry, 'virtual-reg')?.text ?? '')?.[1];
      if (number !== undefined) this.virtualRegister(String(Number(number))).isLiveIn = true;
    }
    indexById(objects.stack, itemsAt(header, 'stack'));
    indexById(objects.fixedStack, itemsAt(header, 'fixedStack'));
    indexById(objects.constant, itemsAt(header, 'constants'));
    indexById(objects.jumpTable, itemsAt(header, 'jumpTable', 'entries'));
  }

  add(statement: Statement, offset: number): void {
    if (statement.kind === 'blank') return;
    const block =
      statement.kind === 'label' || this.block === undefined ? this.openBlock(statement, offset) : this.block;
    block.end = offset + statement.text.length;
    if (statement.kind === 'instruction') {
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
    const { instructions } = this.fn;
    const model = this.models.get(statement.operands);
    const instruction = model === undefined ? this.read(statement, offset) : this.repeat(model, statement, offset);
    instructions.push(instruction);
    if (model === undefined) this.models.set(statement.operands, instruction);
    else this.repeats.push(instruction, model);

    instruction.block = block;
    instruction.inBlock = true;
    instruction.previous = block.last;
    if (block.last === undefined) block.first = instruction;
    else block.last.next = instruction;
    block.last = instruction;
    instruction.bundle = this.bundle;
    if (statement.brace !== undefined) this.bundle ??= instruction;
  }

  private read(statement: InstructionStatement, offset: number): Instruction {
    const name = statement.opcode.text;
    const instruction = this.start(this.fn.target.opcode(name) ?? unknownOpcode(name), statement, offset);
    if (statement.flags.length > 0) instruction.flags = statement.flags.map((flag) => flag.text);
    if (statement.notes.length > 0) {
      instruction.notes = statement.notes.map((note) => ({
        keyword: note.keyword.text,
        text: textOf(statement, note),
      }));
    }
    const operands = statement.operands.map((syntax) => this.operand(syntax, statement, offset));
    instruction.adopt(operands);
    // llc moves an explicit operand that is written after an implicit one forward.
    if (operands.findLastIndex((operand) => !isImplicit(operand)) >= instruction.explicitCount) {
      instruction.adopt(operands.filter((operand) => !isImplicit(operand)).concat(operands.filter(isImplicit)));
    }
    for (const operand of instruction.operands) if (operand.kind === 'register') enlist(operand);
    return instruction;
  }

  /** An instruction of the same form as `model` needs no name looked up but those of its virtual registers. */
  private repeat(model: Instruction, statement: InstructionStatement, offset: number): Instruction {
    const instruction = this.start(model.opcode, statement, offset);
    const operands = model.operands.slice();
    for (let index = 0; index < operands.length; index++) {
      const written = operands[index] as Operand;
      const operand =
        written.kind === 'register'
          ? this.registerOperand(written.syntax as RegisterSyntax, statement, offset, written)
          : this.operand(written.syntax as OperandSyntax, statement, offset);
      operand.parent = instruction;
      operand.index = index;
      operands[index] = operand;
      if (operand.kind === 'register') enlist(operand);
    }
    instruction.operands = operands;
    instruction.explicitCount = model.explicitCount;
    instruction.flags = model.flags;
    instruction.notes = model.notes;
    return instruction;
  }

  private start(opcode: Opcode, statement: InstructionStatement, offset: number): Instruction {
    const instruction = new Instruction(this.fn.instructions.length, opcode, statement);
    instruction.offset = offset;
    instruction.memory = statement.memory;
    return instruction;
  }

  private operand(syntax: OperandSyntax, statement: Statement, offset: number): Operand {
    if (syntax.kind === 'register') return this.registerOperand(syntax, statement, offset, undefined);
    if (syntax.kind === 'immediate') {
      return placed(new ImmediateOperand(syntax.value, syntax.targetFlags && textOf(statement, syntax)), syntax);
    }
    if (syntax.kind === 'subRegIndex')
      return placed(new SubRegIndexOperand(this.subRegIndex(syntax.name.text)), syntax);
    if (syntax.kind !== 'block') return placed(new SymbolicOperand(syntax, textOf(statement, syntax)), syntax);
    const operand = placed(new BlockOperand(undefined, textOf(statement, syntax)), syntax);
    this.blockOperands.push(operand);
    return operand;
  }

  private registerOperand(
    syntax: RegisterSyntax,
    statement: Statement,
    offset: number,
    model: RegisterOperand | undefined,
  ): RegisterOperand {
    const { name, registerClass, type } = syntax;
    const number = registerNumberOf(statement, syntax);
    const register =
      number >= 0
        ? (this.numbered[number] ??= this.virtualRegister(String(number)))
        : (model?.register ?? (syntax.virtual ? this.virtualRegister(name.text) : this.physicalRegister(name.text)));
    const subReg = syntax.subReg && (model?.subReg ?? this.subRegIndex(syntax.subReg.text));
    const operand = new RegisterOperand(register, subReg, syntax.flags);
    operand.syntax = syntax;
    operand.tiedDef = syntax.tiedDef?.value ?? -1;
    operand.showsClass = registerClass !== undefined;
    operand.showsType = type !== undefined;
    if (!register.virtual) return operand;
    if (registerClass !== undefined && register.className === undefined) {
      this.classify(register, registerClass.text, shifted(registerClass, offset));
    }
    register.type ??= type?.type;
    return operand;
  }

  private classify(register: VirtualRegister, className: string, span: Span): void {
    register.className = className;
    register.classSpan = span;
    register.registerClass = this.fn.target.registerClass(className);
    if (register.registerClass === undefined) register.bank = this.fn.target.bank(className);
  }

  private virtualRegister(name: string): VirtualRegister {
    const { registers } = this.fn;
    let register = registers.get(name);
    if (register === undefined) registers.set(name, (register = new VirtualRegister(name, registers.size)));
    return register;
  }

  private physicalRegister(name: string): PhysicalRegister {
    let register = this.fn.target.register(name) ?? this.unknownRegisters.get(name);
    if (register === undefined) this.unknownRegisters.set(name, (register = unknownRegister(name)));
    return register;
  }

  private subRegIndex(name: string): SubRegIndex {
    return this.fn.target.subRegIndex(name) ?? unknownSubRegIndex(name);
  }
}

function enlist(operand: RegisterOperand): void {
  const list = listFor(operand);
  list?.insert(operand, list.last);
}

function placed<Kind extends Operand>(operand: Kind, syntax: Kind['syntax']): Kind {
  operand.syntax = syntax;
  return operand;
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
