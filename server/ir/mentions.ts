// Where a function's parsed instructions name virtual registers. Most such operands are never asked for, so a mention
// is three numbers until one is. Mentions count from 0, in file order.
import type { InstructionStatement } from '../syntax/body/nodes';
import { numberBetween } from '../syntax/body/registers';
import type { RegisterClass } from '../target/model';
import type { MachineFunction } from './function';
import type { Instruction } from './instruction';
import { NO_SUFFIXES, place, RegisterOperand } from './operands';
import type { MentionTemplate, Template } from './template';
import { NO_MENTION, OperandList, VirtualRegister, type Register, type Role } from './virtual-register';

const REGISTER = 0;
const INSTRUCTION = 1;
/** The same register's mention before this one. */
const PREVIOUS = 2;
const CELLS = 3;
const NO_CELLS = new Int32Array(0);
const LEAST_CAPACITY = 256;

export class MentionTable {
  count = 0;
  /** The reads of regular registers that are outside their def's block, unless that is the first. */
  readonly remoteReads: number[] = [];
  private cells = NO_CELLS;
  private operands: (RegisterOperand | undefined)[] | undefined = undefined;

  constructor(private readonly fn: MachineFunction) {}

  /** Takes the function's instructions in order, each once it has its block, and gives each its pattern. */
  record(instruction: Instruction, statement: InstructionStatement, line: Template): void {
    const templates = line.mentions;
    const first = (instruction.firstMention = this.count);
    const end = (this.count = first + templates.length);
    if (end * CELLS > this.cells.length) this.grow();
    const { cells } = this;
    const {
      numberedRegisters,
      document: { text },
    } = this.fn;
    const { id, block, bundle, offset } = instruction;
    let pattern = bundle === undefined ? line.pattern : undefined;
    for (let mention = first, cell = first * CELLS; mention < end; mention++, cell += CELLS) {
      const template = templates[mention - first] as MentionTemplate;
      const { digitsStart, role } = template;
      const number = digitsStart < 0 ? -1 : numberBetween(text, offset + digitsStart, offset + template.digitsEnd);
      const register =
        number < 0 ? this.named(template.syntax.name.text) : (numberedRegisters[number] ??= this.newRegister(number));
      const previous = register.lastMention;
      if (template.suffixes !== NO_SUFFIXES && this.annotate(register, template, mention) && previous >= first)
        pattern = undefined;
      cells[cell + REGISTER] = register.id;
      cells[cell + INSTRUCTION] = id;
      cells[cell + PREVIOUS] = previous;
      register.lastMention = mention;
      pattern = pattern?.narrowed(previous >= first ? previous - first : register.className);
      if (register.type !== undefined) pattern = pattern?.narrowed(register.type);

      const def = register.firstDefinition;
      if (role === 'def') {
        if (def === undefined) register.firstDefinition = instruction;
        if (def !== undefined || !template.isPlain) register.isRegular = false;
      } else if (role === 'use') {
        register.isUsed = true;
        if (def === undefined || def === instruction || !template.isPlain || bundle !== undefined)
          register.isRegular = false;
        else if (def.block !== block && def.block.index > 0) this.remoteReads.push(mention);
      }
    }
    instruction.pattern = pattern?.narrowed(statement);
  }

  /** The register with this number, which is made if it is new. */
  numbered(number: number): VirtualRegister {
    return (this.fn.numberedRegisters[number] ??= this.newRegister(number));
  }

  /** `registerClass` is the class of that name, if the target has one. */
  classify(
    register: VirtualRegister,
    name: string,
    source: VirtualRegister['classSource'],
    registerClass: RegisterClass | undefined,
  ): void {
    register.className = name;
    register.classSource = source;
    register.registerClass = registerClass;
    if (registerClass === undefined) register.bank = this.fn.target.bank(name);
  }

  /** As parsed. */
  registerAt(mention: number): VirtualRegister {
    return this.fn.registers[this.cells[mention * CELLS + REGISTER] as number] as VirtualRegister;
  }

  /** With the change that a working copy may have made. */
  currentRegisterAt(mention: number): Register {
    return this.operands?.[mention]?.register ?? this.registerAt(mention);
  }

  instructionAt(mention: number): Instruction {
    return this.fn.instructions[this.cells[mention * CELLS + INSTRUCTION] as number] as Instruction;
  }

  templateAt(mention: number): MentionTemplate {
    const { family, firstMention } = this.instructionAt(mention);
    return family.template.mentions[mention - firstMention] as MentionTemplate;
  }

  /** The same register's mention before this one, or `NO_MENTION`. */
  before(mention: number): number {
    return this.cells[mention * CELLS + PREVIOUS] as number;
  }

  operandAt(mention: number): RegisterOperand {
    return ((this.operands ??= new Array(this.count))[mention] ??= this.makeOperand(mention));
  }

  /** Links a register's parsed operands of one role. */
  listOf({ lastMention }: VirtualRegister, role: Role): OperandList {
    const list = new OperandList();
    for (let mention = lastMention; mention !== NO_MENTION; mention = this.before(mention)) {
      if (this.templateAt(mention).role === role) list.insert(this.operandAt(mention), undefined);
    }
    return list;
  }

  private makeOperand(mention: number): RegisterOperand {
    const parent = this.instructionAt(mention);
    const { syntax, subReg, suffixes, index } = this.templateAt(mention);
    return place(new RegisterOperand(this.registerAt(mention), subReg, syntax.flags, suffixes), syntax, parent, index);
  }

  /** Says whether the register has learnt its class or its type. The patterns of its earlier mentions lack that. */
  private annotate(register: VirtualRegister, template: MentionTemplate, mention: number): boolean {
    const { className, type } = template;
    const givesClass = className !== undefined && register.className === undefined;
    const givesType = type !== undefined && register.type === undefined;
    if (givesClass) this.classify(register, className, mention, template.registerClass);
    if (givesType) register.type = type;
    if (!givesClass && !givesType) return false;
    for (let earlier = register.lastMention; earlier !== NO_MENTION; earlier = this.before(earlier))
      this.instructionAt(earlier).pattern = undefined;
    return true;
  }

  private named(name: string): VirtualRegister {
    const { namedRegisters } = this.fn;
    if (!namedRegisters.has(name)) namedRegisters.set(name, this.newRegister(name));
    return namedRegisters.get(name) as VirtualRegister;
  }

  private newRegister(label: VirtualRegister['label']): VirtualRegister {
    const { registers } = this.fn;
    return (registers[registers.length] = new VirtualRegister(label, registers.length, this));
  }

  private grow(): void {
    const cells = new Int32Array(Math.max(LEAST_CAPACITY, 4 * this.count) * CELLS);
    cells.set(this.cells);
    this.cells = cells;
  }
}
