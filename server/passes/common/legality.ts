// Whether a value may take an operand's place. The passes are stricter here than the verifier.
import { effectiveRegister } from '../../ir/effects';
import type { Instruction } from '../../ir/instruction';
import { sameValue, type Operand, type RegisterOperand } from '../../ir/operands';
import { operandName } from '../../ir/print';
import { constantBusLimit } from '../../target/amdgpu/constant-bus';
import { isInlineConstant, isInlineInteger } from '../../target/amdgpu/inline-constants';
import { isAcceptedInline, sharesLiterals } from '../../target/amdgpu/literals';
import { SourceModifier } from '../../target/amdgpu/modifiers';
import {
  FLAT_SCRATCH_BASE_HI,
  isInlineInUpperHalf,
  isVgprOnlyDppSource,
  refusesFlatScratchBaseHi,
} from '../../target/amdgpu/operand-limits';
import { vectorClass } from '../../target/amdgpu/registers';
import type { Opcode, OperandSlot, RegisterClass, Subtarget } from '../../target/model';
import { blocker, type Blocker } from '../blocker';

const IMPLICIT_BUS_READS = new Set(['vcc', 'vcc_lo', 'm0']);
const SCALAR_F16_TRANSCENDENTAL = /^V_S_(?:EXP|LOG|RCP|RSQ|SQRT)_F16_e64$/;
const PACKED_F32_ARITHMETIC = /^V_PK_(?:ADD|MUL|FMA)_F32$/;
const HALF_SELECTORS = SourceModifier.OpSel | SourceModifier.OpSelHi;
/** Only an encoding of this size has room for a 64-bit literal. */
const SHORT_ENCODING_BYTES = 4;

/** What keeps `value` from replacing the operand at `index`, with the rest of the instruction unchanged. */
export function findOperandBlocker(
  subtarget: Subtarget,
  instruction: Instruction,
  index: number,
  value: Operand,
): Blocker | undefined {
  if (value.kind !== 'register') {
    const { opcode } = instruction;
    const blocker = findConstantBlocker(subtarget, opcode, index, value);
    if (blocker !== undefined || !isLiteral(subtarget, value, opcode.slots[index])) return blocker;
    if (opcode.is.VALU) return findBudgetBlocker(subtarget, instruction, index, value);
    return opcode.is.SALU ? findScalarLiteralBlocker(subtarget, instruction, index, value) : undefined;
  }
  return (
    findRegisterBlocker(subtarget, instruction, index, value) ??
    (instruction.opcode.is.VALU && readsConstantBus(subtarget, value)
      ? findBudgetBlocker(subtarget, instruction, index, value)
      : undefined)
  );
}

/** Whether the register is in the slot's class, or could be narrowed into it. */
export function fitsRegisterClass(subtarget: Subtarget, slot: OperandSlot, value: RegisterOperand): boolean {
  const wanted = subtarget.slotClass(slot);
  const { register, subReg } = value;
  if (wanted === undefined) return slot.kind === 'other';
  if (!register.virtual) return wanted.contains(register);
  const own = register.registerClass;
  if (own === undefined) return false;
  if (subReg === undefined) return wanted.commonSubclass(own) !== undefined;
  return widenedClass(subtarget, own).subclassWithPartIn(subReg, wanted) !== undefined;
}

/** Whether the slot takes a register, an inline constant or a literal as the input of a computation. */
export function isSourceSlot(slot: OperandSlot | undefined): slot is OperandSlot {
  return slot?.valueType !== undefined;
}

/** Whether a value that is no register needs room of its own after the instruction. Fields such as offsets do not. */
export function isLiteral(subtarget: Subtarget, value: Operand, slot: OperandSlot | undefined): boolean {
  if (value.kind !== 'immediate') return value.kind !== 'register';
  if (slot?.valueType === undefined) return false;
  return slot.kind === 'literal' || !isAcceptedInline(value.value, slot.valueType, subtarget);
}

/** The test of a constant against its slot alone, whatever the other operands are. */
export function findConstantBlocker(
  subtarget: Subtarget,
  opcode: Opcode,
  index: number,
  value: Operand,
): Blocker | undefined {
  const slot = opcode.slots[index];
  if (slot === undefined || subtarget.slotClass(slot) === undefined) return undefined;
  if (!isSourceSlot(slot)) return blocked('register-only', () => `${slotName(opcode, index)} takes only a register`);
  if (isVgprOnlyDppSource(opcode, index, subtarget)) {
    return blocked('register-only', () => `${slotName(opcode, index)} takes only a VGPR on ${subtarget.label}`);
  }
  if (value.kind === 'immediate' && isInlineInUpperHalf(value.value, slot.valueType, subtarget)) {
    return blocked(
      'inline-upper-half',
      () => `${subtarget.label} puts the inline bf16 constant ${operandName(value)} in the operand's upper half`,
    );
  }
  if (!isLiteral(subtarget, value, slot)) {
    if (refusesInlineConstants(subtarget, opcode, slot)) {
      return blocked(
        'inline-constant-bug',
        () => `a hardware bug of ${subtarget.label} forbids inline constants in ${slotName(opcode, index)}`,
      );
    }
  } else if (slot.kind !== 'source') {
    return blocked('inline-only', () => `${notInline(value)}, and ${slotName(opcode, index)} takes no literal`);
  } else if (opcode.is.VOP3 && !subtarget.has('vop3-literal')) {
    return blocked(
      'literal-not-encodable',
      () => `${notInline(value)}, and VOP3 takes no literal on ${subtarget.label}`,
    );
  }
  if (value.kind !== 'immediate' || hasWideEncoding(subtarget, opcode, slot, value.value)) return undefined;
  return blocked('wide-literal', () => `${operandName(value)} has no encoding as a 64-bit ${slot.valueType} operand`);
}

function refusesInlineConstants(subtarget: Subtarget, opcode: Opcode, slot: OperandSlot): boolean {
  if (slot.kind === 'accumulator' || slot.valueType === 'av64' || (opcode.is.MAI && slot.name === 'src2')) {
    return subtarget.has('mfma-inline-literal-bug');
  }
  return subtarget.generation === 12 && SCALAR_F16_TRANSCENDENTAL.test(opcode.canonical);
}

function hasWideEncoding(subtarget: Subtarget, opcode: Opcode, { valueType }: OperandSlot, value: bigint): boolean {
  if (valueType !== 'f64' && valueType !== 'i64' && valueType !== 'v2i32' && valueType !== 'v2f32') return true;
  if (valueType === 'v2f32' && subtarget.has('gfx1250-insts')) {
    // Both halves read the same 32 bits here.
    if (BigInt.asIntN(32, value) !== value >> 32n) return false;
  }
  const isPacked = valueType === 'v2i32' || valueType === 'v2f32';
  if (isPacked ? isInlineInteger(value) : isInlineConstant(value, 'i64', subtarget)) return true;
  const takesWide = subtarget.has('64-bit-literals') && opcode.bytes === SHORT_ENCODING_BYTES;
  if (valueType === 'f64') return takesWide || BigInt.asUintN(32, value) === 0n;
  // Whether the hardware extends a 32-bit literal's sign depends on the opcode, so bit 31 must be clear.
  const fits32Bits = value === BigInt.asIntN(32, value) || value === BigInt.asUintN(32, value);
  return fits32Bits ? BigInt.asIntN(32, value) >= 0n : takesWide;
}

function findScalarLiteralBlocker(
  subtarget: Subtarget,
  instruction: Instruction,
  index: number,
  value: Operand,
): Blocker | undefined {
  const other = instruction.operands.find((operand) => {
    if (operand.index === index || operand.slot === undefined) return false;
    if (operand.kind === 'symbolic' && operand.isFrameIndex) return true;
    return isLiteral(subtarget, operand, operand.slot) && !isShared(subtarget, operand, value);
  });
  return other && secondLiteral(value, other);
}

/** `value` is a literal or a scalar register. */
function findBudgetBlocker(
  subtarget: Subtarget,
  instruction: Instruction,
  index: number,
  value: Operand,
): Blocker | undefined {
  const { opcode } = instruction;
  const onBus: Operand[] = [];
  for (const operand of instruction.operands) {
    if (operand.index === index || isShared(subtarget, operand, value)) continue;
    if (operand.kind === 'register') {
      if (operand.isDef || !readsConstantBus(subtarget, operand)) continue;
    } else {
      if (!isSourceSlot(operand.slot) || !isLiteral(subtarget, operand, operand.slot)) continue;
      if (value.kind !== 'register') return secondLiteral(value, operand);
    }
    if (!onBus.some((counted) => sameBusRead(subtarget, counted, operand))) onBus.push(operand);
  }
  const limit = constantBusLimit(opcode, subtarget);
  if (onBus.length < limit) return undefined;
  return blocker(
    'constant-bus',
    onBus[0],
    () =>
      `${operandName(value)} needs the constant bus, where ${opcode.name} has room for ${limit} on ` +
      `${subtarget.label} and already reads ${onBus.map(operandName).join(' and ')}`,
  );
}

/** Whether `value` costs nothing more, since `operand` reads it already. */
function isShared({ target }: Subtarget, operand: Operand, value: Operand): boolean {
  return sameValue(operand, value) && (value.kind === 'register' || sharesLiterals(target));
}

function readsConstantBus(subtarget: Subtarget, operand: RegisterOperand): boolean {
  const { register } = operand;
  // A snippet may not say what a register is.
  if (register.virtual) return (register.registerClass?.file ?? 'sgpr') === 'sgpr';
  if (operand.isImplicit) return IMPLICIT_BUS_READS.has(effectiveRegister(operand, subtarget).name);
  return register.file === 'sgpr' && !register.name.startsWith('sgpr_null');
}

function sameBusRead(subtarget: Subtarget, a: Operand, b: Operand): boolean {
  if (a.kind !== 'register' || b.kind !== 'register') return sameValue(a, b);
  return effectiveRegister(a, subtarget) === effectiveRegister(b, subtarget) && a.subReg === b.subReg;
}

/** The test of a register against its slot and the rules for AGPRs, leaving the constant bus aside. */
export function findRegisterBlocker(
  subtarget: Subtarget,
  instruction: Instruction,
  index: number,
  value: RegisterOperand,
): Blocker | undefined {
  const { opcode } = instruction;
  const slot = opcode.slots[index];
  if (slot === undefined) return undefined;
  const { file, registerClass } = value;
  const misfit = (why: () => string, culprit?: Operand): Blocker =>
    blocker(
      'register-class',
      culprit,
      () => `${operandName(value)} is ${registerClass ? `in ${registerClass.name}` : 'in no class'}, ${why()}`,
    );
  if (!fitsRegisterClass(subtarget, slot, value)) {
    return misfit(() => `and ${slotName(opcode, index)} takes ${subtarget.slotClass(slot)?.name ?? 'no register'}`);
  }
  if (file === 'sgpr' && !takesScalar(subtarget, instruction, slot)) {
    return misfit(() => `and this ${opcode.name} takes no SGPR on ${subtarget.label}`);
  }
  if (file !== 'vgpr' && isVgprOnlyDppSource(opcode, index, subtarget)) {
    return misfit(() => `and ${slotName(opcode, index)} takes only a VGPR on ${subtarget.label}`);
  }
  if (
    value.physicalRegister?.name === FLAT_SCRATCH_BASE_HI &&
    refusesFlatScratchBaseHi(opcode, instruction.register('sdst')?.registerClass?.bits, subtarget)
  ) {
    return blocked(
      'register-class',
      () => `a 64-bit scalar instruction cannot read ${operandName(value)} on ${subtarget.label}`,
    );
  }
  const accessesMemory = opcode.is.mayLoad || opcode.is.mayStore || opcode.is.DS || opcode.is.MIMG;
  if (file === 'agpr' && !subtarget.has(accessesMemory ? 'gfx90a-insts' : 'mai-insts')) {
    return misfit(() => `and ${opcode.name} takes no AGPR on ${subtarget.label}`);
  }
  const partner = accessesMemory
    ? dataPartners(instruction, slot).find((other) => (other.file === 'agpr') !== (file === 'agpr'))
    : undefined;
  return partner && misfit(() => `and either both it and ${operandName(partner)} are AGPRs or neither is`, partner);
}

function takesScalar(subtarget: Subtarget, instruction: Instruction, slot: OperandSlot): boolean {
  const { canonical } = instruction.opcode;
  if (canonical === 'V_ACCVGPR_WRITE_B32_e64') return subtarget.has('gfx90a-insts');
  // From gfx12 these read one SGPR for both halves.
  if (subtarget.generation < 12 || !PACKED_F32_ARITHMETIC.test(canonical)) return true;
  return (instruction.field(`${slot.name}_modifiers`) & HALF_SELECTORS) === 0;
}

/** One bit of the encoding says whether a memory instruction's data and result are AGPRs. */
function dataPartners(instruction: Instruction, { name }: OperandSlot): RegisterOperand[] {
  const data = instruction.opcode.is.DS ? 'data0' : 'vdata';
  const partners = name === 'vdst' ? [data] : name === data ? ['vdst', 'data1'] : [];
  return partners.map((partner) => instruction.register(partner)).filter((operand) => operand !== undefined);
}

function widenedClass(subtarget: Subtarget, own: RegisterClass): RegisterClass {
  if ((own.file !== 'vgpr' && own.file !== 'agpr') || !subtarget.has('mai-insts')) return own;
  const wide = vectorClass(subtarget, 'av', own.bits);
  return wide?.hasSubclass(own) === true ? wide : own;
}

function secondLiteral(value: Operand, other: Operand): Blocker {
  return blocker(
    'second-literal',
    other,
    () => `${notInline(value)}, and ${operandName(other)} already takes the instruction's one literal`,
  );
}

/** The value alone is at fault, and none of the instruction's other operands. */
function blocked(reason: string, describe: () => string): Blocker {
  return blocker(reason, undefined, describe);
}

function notInline(value: Operand): string {
  return `${operandName(value)} is not an inline constant`;
}

/** Such as "src1 of V_AND_B32_e32". */
export function slotName(opcode: Opcode, index: number): string {
  return `${opcode.slots[index]?.name ?? `operand ${index}`} of ${opcode.name}`;
}
