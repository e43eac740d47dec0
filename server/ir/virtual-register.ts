import type { LowLevelType } from '../syntax/body/nodes';
import type { Span } from '../syntax/span';
import type { PhysicalRegister, RegisterBank, RegisterClass } from '../target/model';
import type { DeclaredRegister } from './info/model';
import type { Instruction } from './instruction';
import type { RegisterOperand } from './operands';

export type Register = VirtualRegister | PhysicalRegister;

/** What follows the `%`: a number, or else a name. */
type RegisterLabel = number | string;

export class VirtualRegister {
  readonly virtual = true;
  /** The first class, bank or `_` written for it, even if unknown, and where that is in the document. */
  className: string | undefined = undefined;
  classSpan: Span | undefined = undefined;
  registerClass: RegisterClass | undefined = undefined;
  bank: RegisterBank | undefined = undefined;
  /** The first type written for it. */
  type: LowLevelType | undefined = undefined;
  /** Its entry in `registers:`. */
  declaration: DeclaredRegister | undefined = undefined;
  /** Whether the function's `liveins:` key names it. */
  isLiveIn = false;
  /** A preferred register that a pass has set. */
  hint: Register | undefined = undefined;
  /** These two are in file order, then in the order in which passes added to them. */
  readonly defs = new OperandList();
  readonly uses = new OperandList();
  /** A mention by a debug instruction is not a use. Few registers have one. */
  private debugUses: OperandList | undefined = undefined;

  /** `id` is dense, for indexing arrays. */
  constructor(
    readonly label: RegisterLabel,
    readonly id: number,
  ) {}

  /** Without the `%`. */
  get name(): string {
    return String(this.label);
  }

  /** The instruction that holds all its defs, if one does. */
  get definition(): Instruction | undefined {
    const first = this.defs.first?.parent;
    return first === this.defs.last?.parent ? first : undefined;
  }

  /** Defs, uses, then debug uses. */
  mentions(): RegisterOperand[] {
    return this.defs.toArray().concat(this.uses.toArray(), this.debugUses?.toArray() ?? []);
  }

  /** The list that an operand belongs on while its instruction is in a block. */
  listFor({ isDef }: RegisterOperand, { opcode }: Instruction): OperandList {
    if (isDef) return this.defs;
    return opcode.is.debug ? (this.debugUses ??= new OperandList()) : this.uses;
  }
}

/** A list linked through its operands' `previous` and `next`, so that a change and its undoing take constant time. */
export class OperandList {
  first: RegisterOperand | undefined = undefined;
  last: RegisterOperand | undefined = undefined;
  count = 0;

  /** A snapshot, which later changes leave alone. */
  toArray(): RegisterOperand[] {
    const operands: RegisterOperand[] = [];
    for (let operand = this.first; operand !== undefined; operand = operand.next) operands.push(operand);
    return operands;
  }

  append(operand: RegisterOperand): void {
    this.insert(operand, this.last);
  }

  /** Inserts after `previous`, or first if there is none. */
  insert(operand: RegisterOperand, previous: RegisterOperand | undefined): void {
    const next = previous === undefined ? this.first : previous.next;
    operand.previous = previous;
    operand.next = next;
    operand.list = this;
    if (previous === undefined) this.first = operand;
    else previous.next = operand;
    if (next === undefined) this.last = operand;
    else next.previous = operand;
    this.count++;
  }

  remove(operand: RegisterOperand): void {
    const { previous, next } = operand;
    if (previous === undefined) this.first = next;
    else previous.next = next;
    if (next === undefined) this.last = previous;
    else next.previous = previous;
    operand.list = undefined;
    this.count--;
  }
}
