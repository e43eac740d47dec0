import type { LowLevelType } from '../syntax/body/nodes';
import type { Span } from '../syntax/span';
import type { YamlMapping, YamlScalar } from '../syntax/tree';
import type { PhysicalRegister, RegisterBank, RegisterClass } from '../target/model';
import type { Instruction } from './instruction';
import type { RegisterOperand } from './operands';

export type Register = VirtualRegister | PhysicalRegister;

/** What follows the `%`: a number, or else a name. */
type RegisterLabel = number | string;

export class VirtualRegister {
  readonly virtual = true;
  /** The first class, bank or `_` written for it, even if unknown, and the operand or header value that says so. */
  className: string | undefined = undefined;
  classSource: RegisterOperand | YamlScalar | undefined = undefined;
  registerClass: RegisterClass | undefined = undefined;
  bank: RegisterBank | undefined = undefined;
  /** The first type written for it. */
  type: LowLevelType | undefined = undefined;
  /** Its entry in `registers:`. */
  declaration: YamlMapping | undefined = undefined;
  /** Whether the function's `liveins:` key names it. */
  isLiveIn = false;
  /** A preferred register that a pass has set. */
  hint: Register | undefined = undefined;
  /** In file order, then in the order in which passes added to them. */
  readonly defs = new OperandList();
  readonly uses = new OperandList();
  /** Mentions by debug instructions, which are not uses. */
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

  /** Where its class is first written in the document. */
  get classSpan(): Span | undefined {
    const source = this.classSource;
    if (source?.kind !== 'register') return source;
    return source.syntax?.registerClass && source.parent.spanOf(source.syntax.registerClass);
  }

  /** The instruction that holds all its defs, if one does. */
  get definition(): Instruction | undefined {
    const first = this.defs.first?.parent;
    return first === this.defs.last?.parent ? first : undefined;
  }

  get isMentioned(): boolean {
    return this.defs.count > 0 || this.uses.count > 0 || (this.debugUses?.count ?? 0) > 0;
  }

  /** Defs, uses, then debug uses. */
  mentions(): RegisterOperand[] {
    return this.defs.toArray().concat(this.uses.toArray(), this.debugUses?.toArray() ?? []);
  }

  /** The list that an operand belongs on while its instruction is in a block. */
  listFor(operand: RegisterOperand, { opcode }: Instruction): OperandList {
    if (operand.isDef) return this.defs;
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
