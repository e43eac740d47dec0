// Whether a class suits an operand, and which class would.
import type { MachineFunction } from '../../ir/function';
import type { RegisterOperand } from '../../ir/operands';
import type { VirtualRegister } from '../../ir/virtual-register';
import { vectorClass } from '../../target/amdgpu/registers';
import type { RegisterClass, RegisterFile, SubRegIndex, Subtarget } from '../../target/model';
import type { Related } from '../rule';

const WIDEST_SREG_BITS = 64;

/** Whether every register of the class has the part. */
export function hasPart(registerClass: RegisterClass, subReg: SubRegIndex): boolean {
  return registerClass.subclassWithSubReg(subReg)?.memberCount === registerClass.memberCount;
}

/** Whether every register of the class, or that part of each, is in `wanted`. */
export function fitsClass(actual: RegisterClass, subReg: SubRegIndex | undefined, wanted: RegisterClass): boolean {
  if (subReg === undefined) return wanted.hasSubclass(actual);
  return actual.subclassWithPartIn(subReg, wanted)?.memberCount === actual.memberCount;
}

/** A class that suits every mention of the register on every subtarget, if one of them suggests any. */
export function suitableClass(fn: MachineFunction, register: VirtualRegister): RegisterClass | undefined {
  const whole = register.mentions().filter((operand) => operand.subReg === undefined);
  const bySlots = whole.flatMap(({ slot }) =>
    slot === undefined ? [] : candidatesLike(fn, fn.subtarget.slotClass(slot)),
  );
  const own = register.registerClass;
  const byOwn = own === undefined ? [] : [plainClass(fn.subtarget, own.file, own.bits)];
  const candidates = new Set([...byOwn, ...bySlots, ...whole.map((operand) => classOfCopied(fn, operand))]);
  return [...candidates].find(
    (candidate) => candidate?.allocatable === true && suitsEveryMention(fn, register, candidate),
  );
}

export function suitsEveryMention(fn: MachineFunction, register: VirtualRegister, candidate: RegisterClass): boolean {
  return register
    .mentions()
    .every((operand) => fn.context.subtargets.every((subtarget) => suits(candidate, operand, subtarget)));
}

/** Whether its tuples start at even registers. */
export function isAligned({ name }: RegisterClass): boolean {
  return name.includes('_align2');
}

export function isGenericRegister({ className, bank }: VirtualRegister): boolean {
  return className === '_' || bank !== undefined;
}

/** Where the register gets its class, unless that is on `operand` itself. */
export function classOrigin(register: VirtualRegister, operand: RegisterOperand): Related[] {
  const { classSpan } = register;
  const { start, end } = operand.span;
  if (classSpan === undefined || (start <= classSpan.start && classSpan.end <= end)) return [];
  return [
    { start: classSpan.start, end: classSpan.end, message: `\`%${register.name}\` is \`${register.className}\`` },
  ];
}

function suits(candidate: RegisterClass, { slot, subReg }: RegisterOperand, subtarget: Subtarget): boolean {
  if (subReg !== undefined && !hasPart(candidate, subReg)) return false;
  const wanted = slot && subtarget.slotClass(slot);
  return wanted === undefined || fitsClass(candidate, subReg, wanted);
}

function candidatesLike(
  { subtarget }: MachineFunction,
  wanted: RegisterClass | undefined,
): (RegisterClass | undefined)[] {
  return wanted === undefined ? [] : [plainClass(subtarget, wanted.file, wanted.bits), wanted];
}

function classOfCopied({ subtarget }: MachineFunction, { parent, index }: RegisterOperand): RegisterClass | undefined {
  const other = parent.opcode.name === 'COPY' ? parent.register(1 - index) : undefined;
  if (other?.bits === undefined || other.file === undefined) return undefined;
  return plainClass(subtarget, other.file, other.bits) ?? other.virtualRegister?.registerClass;
}

/** The class that people write for an AMDGPU register of this size. */
function plainClass(subtarget: Subtarget, file: RegisterFile, bits: number): RegisterClass | undefined {
  if (file === 'other') return undefined;
  if (file === 'sgpr') return subtarget.target.registerClass(`${bits <= WIDEST_SREG_BITS ? 'sreg' : 'sgpr'}_${bits}`);
  return vectorClass(subtarget, file === 'agpr' ? 'agpr' : 'vgpr', bits);
}
