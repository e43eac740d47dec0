import { familyOf } from '../syntax/body/forms';
import type { InstructionStatement, Statement } from '../syntax/body/nodes';
import { shifted } from '../syntax/span';
import type { FunctionDocument, YamlNode } from '../syntax/tree';
import { itemsAt, numberAt, scalarAt } from '../syntax/yaml';
import type { FunctionContext } from '../target/context/model';
import { Block, MachineFunction, type Family } from './function';
import { Instruction } from './instruction';
import { SLICE, type Steps } from './steps';
import { connectBlocks } from './successors';
import { templateOf, type Template } from './template';
import { findTwins } from './twins';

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
  for (const ending of fn.select(({ is, known }) => is.terminator || !known)) ending.block.firstEnding ??= ending;
  connectBlocks(fn);
  fn.irregularRegisters = fn.registers.filter(({ isRegular }) => !isRegular);
  fn.originals = yield* findTwins(fn.instructions);
  return fn;
}

class Builder {
  private readonly families = new Map<object, Family>();
  private block: Block | undefined;
  private bundle: Instruction | undefined;

  constructor(private readonly fn: MachineFunction) {}

  readHeader(): void {
    const { header, objects, mentions, target } = this.fn;
    for (const entry of itemsAt(header, 'registers')) {
      const id = numberAt(entry, 'id');
      if (id === undefined || entry.kind !== 'mapping') continue;
      const register = mentions.numbered(id);
      const className = scalarAt(entry, 'class');
      register.declaration ??= entry;
      if (className !== undefined && register.className === undefined)
        mentions.classify(register, className.text, className, target.registerClass(className.text));
    }
    for (const entry of itemsAt(header, 'liveins')) {
      const number = /^%(\d+)$/.exec(scalarAt(entry, 'virtual-reg')?.text ?? '')?.[1];
      if (number !== undefined) mentions.numbered(Number(number)).isLiveIn = true;
    }
    indexById(objects.stack, itemsAt(header, 'stack'));
    indexById(objects.fixedStack, itemsAt(header, 'fixedStack'));
    indexById(objects.constant, itemsAt(header, 'constants'));
    indexById(objects.jumpTable, itemsAt(header, 'jumpTable', 'entries'));
  }

  addRange(first: number, last: number): void {
    const { statements, starts } = this.fn.document.body;
    for (let index = first; index < last; index++) {
      const statement = statements[index] as Statement;
      if (statement.kind === 'instruction') this.addInstruction(statement, starts[index] as number);
      else this.addOther(statement, starts[index] as number);
    }
  }

  private addOther(statement: Statement, offset: number): void {
    const { kind } = statement;
    const isEmpty = kind === 'blank' && statement.problem === undefined && statement.marks.length === 0;
    if (!isEmpty) this.fn.otherStatements.push({ statement, offset });
    if (kind === 'blank') return;
    const block = (kind === 'label' ? undefined : this.block) ?? this.openBlock(statement, offset);
    block.end = offset + statement.length;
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
    const block = new Block(blocks.length, statement.kind === 'label' ? statement : undefined, offset);
    blocks.push(block);
    if (block.number !== undefined && !blocksByNumber.has(block.number)) blocksByNumber.set(block.number, block);
    this.bundle = undefined;
    return (this.block = block);
  }

  private addInstruction(statement: InstructionStatement, offset: number): void {
    const block = this.block ?? this.openBlock(statement, offset);
    block.end = offset + statement.length;
    const { instructions, target, mentions } = this.fn;
    const family = this.families.get(familyOf(statement));
    const template = family?.template ?? templateOf(statement, target);
    const instruction = new Instruction(instructions.length, template.opcode, template.details, statement);
    instructions.push(instruction);
    family?.members.push(instruction);
    instruction.family = family ?? this.foundFamily(instruction, statement, template);
    instruction.offset = offset;
    instruction.explicitCount = template.explicitCount;

    instruction.block = block;
    instruction.inBlock = true;
    const previous = (instruction.previous = block.last);
    if (previous === undefined) block.first = instruction;
    else previous.next = instruction;
    block.last = instruction;
    instruction.bundle = this.bundle;
    if (statement.brace !== undefined) this.bundle ??= instruction;
    mentions.record(instruction, statement, template);
  }

  private foundFamily(first: Instruction, statement: InstructionStatement, template: Template): Family {
    const { families } = this.fn;
    const family: Family = { fn: this.fn, index: families.length, template, members: [first] };
    families.push(family);
    this.families.set(familyOf(statement), family);
    return family;
  }
}

function indexById(index: MachineFunction['objects']['stack'], entries: readonly YamlNode[]): void {
  for (const entry of entries) {
    const id = numberAt(entry, 'id');
    if (id !== undefined && entry.kind === 'mapping' && !index.has(id)) index.set(id, entry);
  }
}
