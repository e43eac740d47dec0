// Operands with their names resolved. Once in an instruction, they change only through a working copy.
import {
  RegisterFlag,
  type ImmediateSyntax,
  type NamedSyntax,
  type NumberedSyntax,
  type OperandSyntax,
  type RegisterSyntax,
  type ValueSyntax,
} from '../syntax/body/nodes';
import type { Span } from '../syntax/span';
import type { OperandSlot, PhysicalRegister, RegisterClass, RegisterFile, SubRegIndex } from '../target/model';
import type { Block } from './function';
import type { Instruction } from './instruction';
import type { OperandList, Register, VirtualRegister } from './virtual-register';

export type Operand = RegisterOperand | ImmediateOperand | SubRegIndexOperand | BlockOperand | SymbolicOperand;

abstract class OperandBase<Syntax extends OperandSyntax> {
  /** These two are set when the operand joins an instruction. */
  parent = undefined as unknown as Instruction;
  index = -1;
  /** Where it stands in its parent's statement; absent if a pass made it. */
  syntax: Syntax | undefined = undefined;

  /** Its place in the document; for a made operand, that of its parent's opcode. */
  get span(): Span {
    return this.syntax === undefined ? this.parent.opcodeSpan : this.parent.spanOf(this.syntax);
  }

  /** What the opcode declares for it; nothing for implicit and variadic operands. */
  get slot(): OperandSlot | undefined {
    return this.index < this.parent.explicitCount ? this.parent.opcode.slots[this.index] : undefined;
  }
}

export interface RegisterChanges {
  readonly register?: Register;
  /** `null` removes the index. */
  readonly subReg?: SubRegIndex | null;
  readonly flags?: number;
  readonly tiedDef?: number;
}

export class RegisterOperand extends OperandBase<RegisterSyntax> {
  readonly kind = 'register';
  /** The operand number in `(tied-def N)`, or -1. The opcode's own ties need not be written. */
  tiedDef = -1;
  /** Whether its register's class and type are written after it. */
  showsClass = false;
  showsType = false;
  /** The list of a virtual register's defs or uses that it is on. These three are the list's to set. */
  list: OperandList | undefined = undefined;
  previous: RegisterOperand | undefined = undefined;
  next: RegisterOperand | undefined = undefined;

  /** `flags` holds `RegisterFlag` bits. */
  constructor(
    public register: Register,
    public subReg: SubRegIndex | undefined = undefined,
    public flags = 0,
  ) {
    super();
  }

  has(flag: number): boolean {
    return (this.flags & flag) !== 0;
  }

  get isDef(): boolean {
    return (this.flags & RegisterFlag.Def) !== 0;
  }

  get isImplicit(): boolean {
    return (this.flags & RegisterFlag.Implicit) !== 0;
  }

  /** Whether it needs the register's value. A def of a part does, as it keeps the other parts. */
  get reads(): boolean {
    return !this.has(RegisterFlag.Undef | RegisterFlag.Internal) && (!this.isDef || this.subReg !== undefined);
  }

  get virtualRegister(): VirtualRegister | undefined {
    return this.register.virtual ? this.register : undefined;
  }

  get physicalRegister(): PhysicalRegister | undefined {
    return this.register.virtual ? undefined : this.register;
  }

  /** The class of the whole register; for a physical one, the smallest. */
  get registerClass(): RegisterClass | undefined {
    return this.register.virtual ? this.register.registerClass : this.register.minimalClass;
  }

  get file(): RegisterFile | undefined {
    return this.register.virtual ? this.register.registerClass?.file : this.register.file;
  }

  /** The size of the part that it names, where an index or a class tells. */
  get bits(): number | undefined {
    const { register, subReg } = this;
    return (subReg?.bits ?? (register.virtual ? register.registerClass?.bits : register.bits)) || undefined;
  }

  /** A copy for use in any instruction. */
  with(changes: RegisterChanges = {}): RegisterOperand {
    const copy = new RegisterOperand(changes.register ?? this.register, undefined, changes.flags ?? this.flags);
    copy.subReg = changes.subReg === undefined ? this.subReg : (changes.subReg ?? undefined);
    const alike = copy.isDef ? this.isDef : copy.register === this.register && !this.isDef;
    copy.tiedDef = changes.tiedDef ?? this.tiedDef;
    copy.showsClass = alike ? this.showsClass : copy.isDef;
    copy.showsType = copy.isDef || (alike && this.showsType);
    return copy;
  }
}

export class ImmediateOperand extends OperandBase<ImmediateSyntax> {
  readonly kind = 'immediate';

  /** `spelling` is for one with target flags. */
  constructor(
    readonly value: bigint,
    readonly spelling: string | undefined = undefined,
  ) {
    super();
  }
}

export class SubRegIndexOperand extends OperandBase<NamedSyntax> {
  readonly kind = 'subRegIndex';

  constructor(readonly subRegIndex: SubRegIndex) {
    super();
  }
}

export class BlockOperand extends OperandBase<NumberedSyntax> {
  readonly kind = 'block';

  /** `block` is absent if no label has the number. */
  constructor(
    public block: Block | undefined,
    readonly text: string,
  ) {
    super();
  }
}

/** Any other operand: a frame index, global, mask, constant or metadata. `node.kind` says which. */
export class SymbolicOperand extends OperandBase<ValueSyntax> {
  readonly kind = 'symbolic';

  constructor(
    readonly node: ValueSyntax,
    readonly text: string,
  ) {
    super();
  }

  get isFrameIndex(): boolean {
    return this.node.kind === 'stack' || this.node.kind === 'fixedStack';
  }
}

export function isDef(operand: Operand | undefined): operand is RegisterOperand {
  return operand?.kind === 'register' && operand.isDef;
}

/** An immediate, or the address of a stack object or a global. */
export function isConstant(operand: Operand): boolean {
  if (operand.kind === 'symbolic') return operand.isFrameIndex || operand.node.kind === 'global';
  return operand.kind === 'immediate';
}

export function registerDef(register: Register, subReg?: SubRegIndex, flags = 0): RegisterOperand {
  return new RegisterOperand(register, subReg).with({ flags: flags | RegisterFlag.Def });
}

export function immediate(value: bigint | number): ImmediateOperand {
  return new ImmediateOperand(BigInt(value));
}

/** A copy for use in any instruction. */
export function copyOperand(operand: Operand): Operand {
  switch (operand.kind) {
    case 'register':
      return operand.with();
    case 'immediate':
      return new ImmediateOperand(operand.value, operand.spelling);
    case 'subRegIndex':
      return new SubRegIndexOperand(operand.subRegIndex);
    case 'block':
      return new BlockOperand(operand.block, operand.text);
    case 'symbolic':
      return new SymbolicOperand(operand.node, operand.text);
  }
}

/** Whether two operands name the same thing. Register flags do not count. */
export function sameValue(a: Operand, b: Operand): boolean {
  switch (a.kind) {
    case 'register':
      return b.kind === 'register' && a.register === b.register && a.subReg === b.subReg;
    case 'immediate':
      return b.kind === 'immediate' && a.value === b.value && a.spelling === b.spelling;
    case 'subRegIndex':
      return b.kind === 'subRegIndex' && a.subRegIndex === b.subRegIndex;
    case 'block':
      return b.kind === 'block' && a.block === b.block;
    case 'symbolic':
      return b.kind === 'symbolic' && a.text === b.text;
  }
}

/** Whether two register operands share a bit of storage. */
export function overlap(a: RegisterOperand, b: RegisterOperand): boolean {
  if (!a.register.virtual) return !b.register.virtual && a.register.overlaps(b.register);
  if (a.register !== b.register) return false;
  return a.subReg === undefined || b.subReg === undefined || (a.subReg.laneMask & b.subReg.laneMask) !== 0n;
}

/** Whether two registers are the same one, or physical ones that overlap. */
export function sharesRegister(a: Register, b: Register): boolean {
  return a === b || (!a.virtual && !b.virtual && a.overlaps(b));
}

/** Whether it is in the VGPRs or the AGPRs. */
export function isVector({ file }: RegisterOperand): boolean {
  return file === 'vgpr' || file === 'agpr' || file === 'av';
}
