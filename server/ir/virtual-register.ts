import { RegisterFlag, type LowLevelType } from '../syntax/body/nodes';
import type { Span } from '../syntax/span';
import type { YamlMapping, YamlScalar } from '../syntax/tree';
import type { Opcode, PhysicalRegister, RegisterBank, RegisterClass } from '../target/model';
import type { Instruction } from './instruction';
import type { MentionTable } from './mentions';
import type { RegisterOperand } from './operands';

export type Register = VirtualRegister | PhysicalRegister;

/** What follows the `%`: a number, or else a name. */
type RegisterLabel = number | string;

/** A mention by a debug instruction is not a use. */
export type Role = 'def' | 'use' | 'debug';

export const NO_MENTION = -1;

export function roleOf(flags: number, opcode: Opcode): Role {
  if ((flags & RegisterFlag.Def) !== 0) return 'def';
  return opcode.is.debug ? 'debug' : 'use';
}

export class VirtualRegister {
  readonly virtual = true;
  /** The first class, bank or `_` written for it, even if unknown, and the mention or header value that says so. */
  className: string | undefined = undefined;
  classSource: number | YamlScalar | undefined = undefined;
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
  /** These four are as parsed, whatever a working copy does, and cost less to ask than the lists. */
  lastMention = NO_MENTION;
  firstDefinition: Instruction | undefined = undefined;
  isUsed = false;
  /** It has one def, of the whole and without flags, above all its uses. No use is `killed`, or in a PHI or a bundle. */
  isRegular = true;
  private defList: OperandList | undefined = undefined;
  private useList: OperandList | undefined = undefined;
  private debugList: OperandList | undefined = undefined;

  /** `id` is dense, for indexing arrays. */
  constructor(
    readonly label: RegisterLabel,
    readonly id: number,
    private readonly parsed: MentionTable,
  ) {}

  /** These two are in file order, then in the order in which passes added to them. */
  get defs(): OperandList {
    return (this.defList ??= this.parsed.listOf(this, 'def'));
  }

  get uses(): OperandList {
    return (this.useList ??= this.parsed.listOf(this, 'use'));
  }

  private get debugUses(): OperandList {
    return (this.debugList ??= this.parsed.listOf(this, 'debug'));
  }

  /** Without the `%`. */
  get name(): string {
    return String(this.label);
  }

  /** Where its class is first written in the document. */
  get classSpan(): Span | undefined {
    const source = this.classSource;
    if (typeof source !== 'number') return source;
    const { syntax, parent } = this.parsed.operandAt(source);
    return syntax?.registerClass && parent.spanOf(syntax.registerClass);
  }

  /** The instruction that holds all its defs, if one does. */
  get definition(): Instruction | undefined {
    const first = this.defs.first?.parent;
    return first === this.defs.last?.parent ? first : undefined;
  }

  /** Defs, uses, then debug uses. */
  mentions(): RegisterOperand[] {
    return this.defs.toArray().concat(this.uses.toArray(), this.debugUses.toArray());
  }

  /** The list that an operand belongs on while its instruction is in a block. */
  listFor({ flags }: RegisterOperand, { opcode }: Instruction): OperandList {
    const role = roleOf(flags, opcode);
    return role === 'def' ? this.defs : role === 'use' ? this.uses : this.debugUses;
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
    operand.linkedTo = this;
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
    operand.linkedTo = undefined;
    this.count--;
  }
}
