import { RegisterFlag, type MemoryOperand } from '../../syntax/body/nodes';
import { NONE } from '../../syntax/lists';
import type { Opcode, RegisterClass, Subtarget, Target } from '../../target/model';
import type { Block, MachineFunction } from '../function';
import { Instruction, type Note } from '../instruction';
import { copyOperand, type Operand, type RegisterChanges, type RegisterOperand } from '../operands';
import { VirtualRegister, type Register } from '../virtual-register';
import { asOperand, implicitOperands, operandsByName, type OperandInput } from './operand-lists';

export interface InstructionOptions {
  /** Replaces the implicit operands that the opcode declares. */
  readonly implicit?: readonly Operand[];
  readonly flags?: readonly string[];
  readonly notes?: readonly Note[];
  readonly memory?: readonly MemoryOperand[];
}

interface Change {
  readonly subject: Instruction | VirtualRegister;
  readonly undo: () => void;
  /** The function's analyses before it, if it had any. */
  readonly analyses: MachineFunction['analyses'] | undefined;
}

/**
 * Changes a function in place and keeps a journal, so that trying a rewrite costs no more than the rewrite.
 * The function is shared with every other reader: change it only inside `trial`, and never pause there.
 *
 * An operand that is added, or given another register, joins the end of that register's list, as in llc, whose folds
 * depend on that order. An operand given to any method here is copied if it belongs to another instruction.
 */
export class WorkingCopy {
  readonly target: Target;
  readonly subtarget: Subtarget;
  private readonly journal: Change[] = [];
  private readonly heirs = new Map<Instruction, Instruction>();
  private nextRegisterNumber: number | undefined;

  constructor(readonly fn: MachineFunction) {
    this.target = fn.target;
    this.subtarget = fn.subtarget;
  }

  /** Runs `change` and then undoes it. */
  trial<Result>(change: () => Result): Result {
    const checkpoint = this.checkpoint();
    try {
      return change();
    } finally {
      this.rollback(checkpoint);
    }
  }

  checkpoint(): number {
    return this.journal.length;
  }

  rollback(checkpoint: number): void {
    const { fn, journal } = this;
    while (journal.length > checkpoint) {
      const { undo, analyses } = journal.pop() as Change;
      undo();
      if (analyses !== undefined) fn.analyses = analyses;
      else if (fn.analyses.size > 0) fn.analyses = new Map();
    }
  }

  /** The instructions and registers that were changed, made or erased. */
  touched(): Set<Instruction | VirtualRegister> {
    return new Set(this.journal.map((change) => change.subject));
  }

  createRegister(registerClass: RegisterClass): VirtualRegister {
    const { registers } = this.fn;
    const number = (this.nextRegisterNumber ??= firstFreeNumber(this.fn));
    const register = new VirtualRegister(number, registers.length);
    register.registerClass = registerClass;
    register.className = registerClass.name;
    registers.push(register);
    this.nextRegisterNumber++;
    this.record(register, () => {
      registers.pop();
      this.nextRegisterNumber = number;
    });
    return register;
  }

  setClass(register: VirtualRegister, registerClass: RegisterClass): void {
    if (register.registerClass === registerClass) return;
    this.assign(register, register, { registerClass, className: registerClass.name, bank: undefined });
  }

  setHint(register: VirtualRegister, hint: Register): void {
    this.assign(register, register, { hint });
  }

  /** Makes an instruction that is in no block yet. Its explicit operands are given in order, or by name. */
  create(
    opcode: Opcode,
    explicit: readonly OperandInput[] | Readonly<Record<string, OperandInput | undefined>>,
    options: InstructionOptions = {},
  ): Instruction {
    const instruction = new Instruction(this.fn.instructionCount++, opcode, undefined);
    instruction.flags = options.flags ?? NONE;
    instruction.notes = options.notes ?? NONE;
    instruction.memory = options.memory ?? NONE;
    const operands = isList(explicit) ? explicit.map(asOperand) : operandsByName(opcode, explicit);
    instruction.adopt(operands.concat(options.implicit ?? implicitOperands(opcode)).map(copyOperand));
    return instruction;
  }

  /** Before a member of a bundle, it becomes a member too. */
  insertBefore(anchor: Instruction, made: Instruction): Instruction {
    return this.insert(made, anchor.block, anchor.previous, anchor.offset, anchor.bundle);
  }

  /** After a bundle's header or member, it becomes a member too. */
  insertAfter(anchor: Instruction, made: Instruction): Instruction {
    const offset = anchor.offset + (anchor.syntax?.length ?? 0);
    return this.insert(made, anchor.block, anchor, offset, anchor.isBundleHeader ? anchor : anchor.bundle);
  }

  /** Without an instruction to stand `before`, it ends the block. */
  insertAt(block: Block, before: Instruction | undefined, made: Instruction): Instruction {
    if (before !== undefined) return this.insertBefore(before, made);
    return this.insert(made, block, block.last, block.end, undefined);
  }

  /** A bundle's header cannot be erased. `heir` is a made instruction that does its work now, and gets its comment. */
  erase(instruction: Instruction, heir?: Instruction): void {
    if (instruction.syntax?.brace !== undefined) throw new Error('the header of a bundle cannot be erased');
    if (!instruction.inBlock) throw new Error('the instruction is erased already');
    for (const operand of instruction.operands) this.unlink(operand);
    const { block, previous } = instruction;
    block.remove(instruction);
    if (heir !== undefined) this.heirs.set(instruction, heir);
    this.record(instruction, () => {
      block.insertAfter(previous, instruction);
      this.heirs.delete(instruction);
    });
  }

  /** The heir of an erased instruction, or that heir's if it was erased in turn. */
  heirOf(erased: Instruction): Instruction | undefined {
    const heir = this.heirs.get(erased);
    return heir === undefined || heir.inBlock ? heir : this.heirOf(heir);
  }

  update(instruction: Instruction, changes: Partial<Pick<Instruction, 'opcode' | 'flags' | 'notes' | 'memory'>>): void {
    this.assign(instruction, instruction, changes);
  }

  /** Operands that the instruction already has keep their identity and their places in use lists. */
  setOperands(instruction: Instruction, operands: readonly Operand[]): void {
    const old = instruction.operands;
    const dropped = new Set(old);
    const adopted = operands.map((operand) => (dropped.delete(operand) ? operand : copyOperand(operand)));
    for (const operand of dropped) this.unlink(operand);
    instruction.adopt(adopted);
    this.record(instruction, () => instruction.adopt(old));
    for (const [index, operand] of adopted.entries()) if (operand !== operands[index]) this.link(operand);
  }

  /** Puts another operand in the place of `old`, and returns it. */
  replaceOperand(old: Operand, replacement: OperandInput): Operand {
    const { parent, index } = old;
    this.setOperands(parent, parent.operands.with(index, asOperand(replacement)));
    return parent.operands[index] as Operand;
  }

  /** Changes a register operand in place. It moves in the use lists only if its register or direction changes. */
  updateOperand(operand: RegisterOperand, changes: RegisterChanges): void {
    const { register, subReg, flags, tiedDef, showsClass, showsType, isDef } = operand.with(changes);
    const moves = register !== operand.register || isDef !== operand.isDef;
    if (!moves && subReg === operand.subReg && flags === operand.flags && tiedDef === operand.tiedDef) return;
    if (moves) this.unlink(operand);
    this.assign(operand.parent, operand, { register, subReg, flags, tiedDef, showsClass, showsType });
    if (moves) this.link(operand);
  }

  clearKillFlags(register: VirtualRegister): void {
    for (let use = register.uses.first; use !== undefined; use = use.next) {
      if (use.has(RegisterFlag.Killed)) this.updateOperand(use, { flags: use.flags & ~RegisterFlag.Killed });
    }
  }

  /** Renames every mention of a register. */
  replaceRegister(from: VirtualRegister, register: VirtualRegister): void {
    for (const operand of from.mentions()) this.updateOperand(operand, { register });
  }

  private insert(
    made: Instruction,
    block: Block,
    previous: Instruction | undefined,
    offset: number,
    bundle: Instruction | undefined,
  ): Instruction {
    if (made.inBlock || made.syntax !== undefined) throw new Error('only a newly made instruction can be inserted');
    made.offset = offset;
    made.bundle = bundle;
    block.insertAfter(previous, made);
    this.record(made, () => block.remove(made));
    for (const operand of made.operands) this.link(operand);
    return made;
  }

  private link(operand: Operand): void {
    if (operand.kind !== 'register' || !operand.register.virtual || !operand.parent.inBlock) return;
    const list = operand.register.listFor(operand, operand.parent);
    list.append(operand);
    this.record(operand.register, () => list.remove(operand));
  }

  private unlink(operand: Operand): void {
    if (operand.kind !== 'register' || operand.list === undefined) return;
    const { list, previous } = operand;
    list.remove(operand);
    this.record(operand.register as VirtualRegister, () => list.insert(operand, previous));
  }

  private assign<Fields extends object>(subject: Change['subject'], object: Fields, changes: Partial<Fields>): void {
    const old: Partial<Fields> = {};
    for (const key in changes) old[key] = object[key];
    Object.assign(object, changes);
    this.record(subject, () => Object.assign(object, old));
  }

  private record(subject: Change['subject'], undo: () => void): void {
    const { fn } = this;
    const analyses = fn.analyses.size > 0 ? fn.analyses : undefined;
    if (analyses !== undefined) fn.analyses = new Map();
    this.journal.push({ subject, undo, analyses });
  }
}

function isList(operands: object): operands is readonly OperandInput[] {
  return Array.isArray(operands);
}

/** The number after the highest that a register of the function has. */
export function firstFreeNumber(fn: MachineFunction): number {
  let free = 0;
  for (const { label } of fn.registers) if (typeof label === 'number') free = Math.max(free, label + 1);
  return free;
}
