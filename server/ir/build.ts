import type { InstructionStatement, NoteSyntax, OperandSyntax, RegisterSyntax, Statement } from '../syntax/body/nodes';
import { withoutUnknownWords } from '../syntax/body/unknown-words';
import { NONE } from '../syntax/lists';
import { shifted, type Name } from '../syntax/span';
import type { FunctionDocument } from '../syntax/tree';
import { mayHaveNewSyntax } from '../target/context/file-context';
import type { FunctionContext } from '../target/context/model';
import type { Opcode, SubRegIndex } from '../target/model';
import { changedOpcode, unknownOpcode, unknownSubRegIndex } from '../target/stand-ins';
import { Block, MachineFunction } from './function';
import { infoFromDump } from './info/dump';
import { infoFromHeader } from './info/header';
import { UNKNOWN_INFO, type FunctionInfo } from './info/model';
import { Instruction, isImplicit, isPhi, type Note } from './instruction';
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
import { VirtualRegister } from './virtual-register';

/** Resolves a document's names. Any text gives a function. */
export function buildFunction(document: FunctionDocument, context: FunctionContext): Steps<MachineFunction> {
  const fn = new MachineFunction(document, context, document.form, infoOf(document));
  return new Builder(fn).build(0, document.body.statements.length);
}

/** A snippet of a document's statements from `first` up to `last`. */
export function buildSnippet(
  document: FunctionDocument,
  context: FunctionContext,
  first: number,
  last: number,
): Steps<MachineFunction> {
  return new Builder(new MachineFunction(document, context, 'snippet', UNKNOWN_INFO)).build(first, last);
}

function infoOf({ form, header, text }: FunctionDocument): FunctionInfo {
  if (form === 'mir') return infoFromHeader(header);
  return form === 'dump' ? infoFromDump(text) : UNKNOWN_INFO;
}

class Builder {
  private block: Block | undefined;
  private bundle: Instruction | undefined;
  /** A label may come after the operands that name it. */
  private readonly blockOperands: BlockOperand[] = [];

  constructor(private readonly fn: MachineFunction) {}

  *build(first: number, last: number): Steps<MachineFunction> {
    const { fn, blockOperands } = this;
    this.declareRegisters();
    for (let index = first; index < last; index += SLICE) {
      this.addStatements(index, Math.min(index + SLICE, last));
      yield;
    }
    for (const operand of blockOperands) operand.block = fn.blocksByNumber.get(operand.syntax?.id.value ?? -1);
    connectBlocks(fn, blockOperands);
    return fn;
  }

  private declareRegisters(): void {
    const { registers, liveIns } = this.fn.info;
    for (const declaration of registers) {
      const register = this.numberedRegister(declaration.number);
      register.declaration ??= declaration;
      if (declaration.className !== undefined) this.classify(register, declaration.className, 0);
    }
    for (const { virtual } of liveIns) {
      const number = /^%(\d+)$/.exec(virtual?.text ?? '')?.[1];
      if (number !== undefined) this.numberedRegister(Number(number)).isLiveIn = true;
    }
  }

  private addStatements(first: number, last: number): void {
    const { statements, starts } = this.fn.document.body;
    for (let index = first; index < last; index++) {
      const parsed = statements[index] as Statement;
      const offset = starts[index] as number;
      const statement = parsed.problem === undefined ? parsed : this.reread(parsed, offset);
      this.fn.statements.push({ statement, offset });
      if (statement.kind === 'blank') continue;
      const block = (statement.kind === 'label' ? undefined : this.block) ?? this.openBlock(statement, offset);
      block.end = offset + statement.length;
      if (statement.kind === 'instruction') this.addInstruction(block, statement, offset, statement !== parsed);
      else this.addToBlockHeader(block, statement, offset);
    }
  }

  private reread(statement: Statement, offset: number): Statement {
    const { context, document, form, unknownWords } = this.fn;
    if (!mayHaveNewSyntax(context.file)) return statement;
    const found = withoutUnknownWords(
      document.text.slice(offset, offset + statement.length),
      statement,
      form !== 'mir',
    );
    for (const word of found?.words ?? []) unknownWords.push({ ...word, ...shifted(word, offset) });
    return found?.statement ?? statement;
  }

  private opcodeOf(name: string, hasUnknownWord: boolean): Opcode {
    const { target, context } = this.fn;
    const opcode = target.opcode(name);
    if (opcode === undefined) return unknownOpcode(name);
    const { reshaped } = context.file;
    // The PHIs that follow one must still be seen to lead their block.
    const isChanged = hasUnknownWord ? !isPhi(opcode) : reshaped.length > 0 && reshaped.includes(name);
    return isChanged ? changedOpcode(name) : opcode;
  }

  private addToBlockHeader(block: Block, statement: Statement, offset: number): void {
    if (statement.kind === 'bundleEnd') {
      this.bundle = undefined;
    } else if (statement.kind === 'successors') {
      block.successorLists.push({ statement, offset });
    } else if (statement.kind === 'liveins') {
      block.liveInLists.push({ statement, offset });
      for (const { name } of statement.items) {
        block.liveIns.push({ register: this.fn.physicalRegister(name.text), span: shifted(name, offset) });
      }
    }
  }

  private openBlock(statement: Statement, offset: number): Block {
    const { blocks, blocksByNumber } = this.fn;
    const block = new Block(this.fn, blocks.length, statement.kind === 'label' ? statement : undefined, offset);
    blocks.push(block);
    if (block.number !== undefined && !blocksByNumber.has(block.number)) blocksByNumber.set(block.number, block);
    this.bundle = undefined;
    return (this.block = block);
  }

  private addInstruction(block: Block, statement: InstructionStatement, offset: number, hasUnknownWord: boolean): void {
    const { fn } = this;
    const opcode = this.opcodeOf(statement.opcode.text, hasUnknownWord);
    const instruction = new Instruction(fn.instructionCount++, opcode, statement);
    instruction.offset = offset;
    instruction.flags = statement.flags.length === 0 ? NONE : statement.flags.map(({ text }) => text);
    instruction.notes = statement.notes.length === 0 ? NONE : statement.notes.map(noteOf);
    instruction.memory = statement.memory;
    instruction.bundle = this.bundle;
    if (statement.brace !== undefined) this.bundle ??= instruction;
    block.insertAfter(block.last, instruction);

    const operands = new Array<Operand>(statement.operands.length);
    for (let index = 0; index < operands.length; index++) {
      const syntax = statement.operands[index] as OperandSyntax;
      const operand = this.resolve(syntax, instruction);
      operand.syntax = syntax;
      operands[index] = operand;
    }
    instruction.adopt(operands);
    // llc moves an explicit operand that is written after an implicit one forward.
    if (!instruction.implicitOperandsAreLast())
      instruction.adopt(operands.filter((operand) => !isImplicit(operand)).concat(operands.filter(isImplicit)));
  }

  private resolve(syntax: OperandSyntax, parent: Instruction): Operand {
    switch (syntax.kind) {
      case 'register':
        return this.resolveRegister(syntax, parent);
      case 'immediate':
        return new ImmediateOperand(syntax.value, syntax.targetFlags && parent.textOf(syntax));
      case 'subRegIndex':
        return new SubRegIndexOperand(this.subRegIndex(syntax.name));
      case 'block':
        return (this.blockOperands[this.blockOperands.length] = new BlockOperand(undefined, parent.textOf(syntax)));
      default:
        return new SymbolicOperand(syntax, parent.textOf(syntax));
    }
  }

  private resolveRegister(syntax: RegisterSyntax, parent: Instruction): RegisterOperand {
    const { name, subReg, registerClass, type, tiedDef } = syntax;
    const register = syntax.virtual ? this.virtualRegister(syntax) : this.fn.physicalRegister(name.text);
    const operand = new RegisterOperand(register, subReg && this.subRegIndex(subReg), syntax.flags);
    operand.tiedDef = tiedDef === undefined ? -1 : tiedDef.value;
    operand.showsClass = registerClass !== undefined;
    operand.showsType = type !== undefined;
    if (!register.virtual) return operand;
    if (registerClass !== undefined) this.classify(register, registerClass, parent.offset);
    register.type ??= type?.type;
    register.listFor(operand, parent).append(operand);
    return operand;
  }

  /** The first class that is written for a register counts. */
  private classify(register: VirtualRegister, name: Name, offset: number): void {
    if (register.className !== undefined) return;
    const { target } = this.fn;
    register.className = name.text;
    register.classSpan = shifted(name, offset);
    register.registerClass = target.registerClass(name.text);
    if (register.registerClass === undefined) register.bank = target.bank(name.text);
  }

  private virtualRegister({ number, name }: RegisterSyntax): VirtualRegister {
    if (number >= 0) return this.numberedRegister(number);
    const { namedRegisters } = this.fn;
    if (!namedRegisters.has(name.text)) namedRegisters.set(name.text, this.newRegister(name.text));
    return namedRegisters.get(name.text) as VirtualRegister;
  }

  private numberedRegister(number: number): VirtualRegister {
    return (this.fn.numberedRegisters[number] ??= this.newRegister(number));
  }

  private newRegister(label: VirtualRegister['label']): VirtualRegister {
    const { registers } = this.fn;
    return (registers[registers.length] = new VirtualRegister(label, registers.length));
  }

  private subRegIndex({ text }: Name): SubRegIndex {
    return this.fn.target.subRegIndex(text) ?? unknownSubRegIndex(text);
  }
}

function noteOf({ keyword, text }: NoteSyntax): Note {
  return { keyword: keyword.text, text };
}
