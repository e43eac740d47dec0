// The words in which the rows speak of opcodes, operands and instructions.
import { effectiveRegister, maskClobbers } from '../../ir/effects';
import { isInlineAsm, type Instruction } from '../../ir/instruction';
import { isDef, sharesRegister, type Operand, type RegisterOperand } from '../../ir/operands';
import type { Register } from '../../ir/virtual-register';
import { fieldValue, type DependencyField } from '../../target/amdgpu/dependency-waits';
import { isVmem } from '../../target/amdgpu/opcode-classes';
import type { Opcode } from '../../target/model';
import { hwregOf } from '../../target/amdgpu/hwreg';
import { perOpcode } from '../../target/per-opcode';
import type { OpcodeTest, Query } from './model';

export const anything: OpcodeTest = () => true;
export const isValu: OpcodeTest = ({ is }) => is.VALU;
export const isSalu: OpcodeTest = ({ is }) => is.SALU;
export const isSmem: OpcodeTest = ({ is }) => is.SMRD;
export const isTrans: OpcodeTest = ({ is }) => is.TRANS;
export const isMemory: OpcodeTest = (opcode) => opcode.is.DS || isVmem(opcode);
export const isMemoryOrExport: OpcodeTest = (opcode) => opcode.is.EXP || isMemory(opcode);
export const isLdsDma: OpcodeTest = (opcode) => opcode.is.VALU && isVmem(opcode);
export const isValuOrAsm: OpcodeTest = (opcode) => opcode.is.VALU || isInlineAsm(opcode);
export const isCompare: OpcodeTest = ({ is }) => is.VOPC || ((is.VOP3 || is.SDWA) && is.compare);
export const isSetreg: OpcodeTest = matching(/^S_SETREG_/);
export const isGetreg: OpcodeTest = matching(/^S_GETREG_/);
export const isPermlane: OpcodeTest = matching(/^V_PERMLANE/);
export const isReadLane: OpcodeTest = named('V_READLANE_B32', 'V_READFIRSTLANE_B32');
export const isVectorNop: OpcodeTest = named('V_NOP_e32', 'V_NOP_e64', 'V_NOP_sdwa');
export const isCounterWait: OpcodeTest = matching(/^S_WAITCNT_(?:VS|VM|EXP|LGKM)CNT$/);
/** What passes after `post-RA-hazard-rec` put in. */
export const isAddedLater: OpcodeTest = named('S_DELAY_ALU', 'S_SET_VGPR_MSB');

export function named(...names: string[]): OpcodeTest {
  return ({ canonical }) => names.includes(canonical);
}

export function matching(pattern: RegExp): OpcodeTest {
  return perOpcode(({ canonical }: Opcode) => pattern.test(canonical));
}

export const isSource = (operand: RegisterOperand): boolean => !operand.isDef && !operand.isImplicit;
export const isResult = (operand: RegisterOperand): boolean => operand.isDef && !operand.isImplicit;
/** Implicit defs are among them. */
export const isInput = (operand: RegisterOperand): boolean => !isResult(operand);
export const isAccumulator = (operand: RegisterOperand): boolean => operand.slot?.name === 'src2';
export const isVgprSource = (operand: RegisterOperand): boolean => operand.file === 'vgpr' && isSource(operand);

export function isScalar({ file, register }: RegisterOperand): boolean {
  return file === 'sgpr' || (!register.virtual && register.name === 'scc');
}

export function writesScalar({ operands, opcode, explicitCount }: Instruction): boolean {
  for (let index = 0; index < opcode.defCount; index++) if (isScalarDef(operands[index])) return true;
  for (let index = explicitCount; index < operands.length; index++) if (isScalarDef(operands[index])) return true;
  return false;
}

function isScalarDef(operand: Operand | undefined): boolean {
  return isDef(operand) && isScalar(operand);
}

export function isRegister(operand: Operand): operand is RegisterOperand {
  return operand.kind === 'register';
}

export function inSlot(name: string): (operand: RegisterOperand) => boolean {
  return ({ index, parent }) => index === parent.opcode.slotIndex(name);
}

export function registerOf(operand: RegisterOperand): Register {
  return operand.isImplicit ? effectiveRegister(operand, operand.parent.block.fn.subtarget) : operand.register;
}

export function overlaps(operand: Operand | undefined, register: Register | undefined): boolean {
  return operand?.kind === 'register' && register !== undefined && sharesRegister(registerOf(operand), register);
}

/** `undef` makes no difference to the hardware. */
export function reads({ operands }: Instruction, register: Register | undefined): boolean {
  for (const operand of operands) {
    if (operand.kind === 'register' && !operand.isDef && overlaps(operand, register)) return true;
  }
  return false;
}

/** A call writes all that its mask does not preserve. */
export function writes({ operands, block }: Instruction, register: Register | undefined): boolean {
  for (const operand of operands) {
    if (operand.kind === 'register') {
      if (operand.isDef && overlaps(operand, register)) return true;
    } else if (register?.virtual === false && maskClobbers(operand, register, block.fn.target)) {
      return true;
    }
  }
  return false;
}

/** For `matches`: an operand of the earlier instruction overlaps the query's register. */
export function shares(which: string | number): (earlier: Instruction, query: Query) => boolean {
  return (earlier, { register }) => overlaps(earlier.operand(which), register);
}

/** Of `S_SETREG` and `S_GETREG`. */
export function hardwareRegister(instruction: Instruction): number {
  return hwregOf(instruction.field('simm16')).id;
}

/** Whether it has this opcode, and this as its first operand. */
export function isWith(instruction: Instruction | undefined, name: string, value: number): boolean {
  return instruction?.opcode.canonical === name && instruction.immediate(0) === BigInt(value);
}

/** Whether it is `name $sgpr_null, 0`. */
export function drainsCounter(instruction: Instruction | undefined, name: string): boolean {
  if (instruction?.opcode.canonical !== name) return false;
  return instruction.register(0)?.register.name === 'sgpr_null' && instruction.immediate(1) === 0n;
}

/** The operand of an `S_WAITCNT_DEPCTR`; nothing for any other instruction. */
export function dependencyWait(instruction: Instruction | undefined): number | undefined {
  return instruction?.opcode.canonical === 'S_WAITCNT_DEPCTR' ? Number(instruction.immediate(0) ?? -1) : undefined;
}

export function waitsFor(instruction: Instruction | undefined, field: DependencyField): boolean {
  return fieldValue(dependencyWait(instruction) ?? -1, field) === 0;
}

export function waitStatesOf(instruction: Instruction): number {
  const { opcode } = instruction;
  if (opcode.canonical === 'S_NOP') return Math.max(0, Number(instruction.immediate(0) ?? 0)) + 1;
  return opcode.is.meta || (opcode.is.targetIndependent && (isInlineAsm(opcode) || isHeader(instruction))) ? 0 : 1;
}

export function isHeader({ opcode }: Instruction): boolean {
  return opcode.canonical === 'BUNDLE';
}
