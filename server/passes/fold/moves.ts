// Moves and copies, whose values the pass pushes into their uses.
import type { Instruction } from '../../ir/instruction';
import { immediate, isConstant, type Operand, type RegisterOperand } from '../../ir/operands';
import type { Register, VirtualRegister } from '../../ir/virtual-register';
import { RegisterFlag } from '../../syntax/body/nodes';
import type { Opcode, SubRegIndex } from '../../target/model';
import { isLabelled } from '../common/labels';

const MOVES: ReadonlySet<string> = new Set([
  ...['COPY', 'WWM_COPY', 'S_MOV_B32', 'S_MOV_B64', 'S_MOV_B64_IMM_PSEUDO', 'V_MOV_B64_PSEUDO'],
  ...['V_MOV_B32_e32', 'V_MOV_B32_e64', 'V_MOV_B64_e32', 'V_MOV_B64_e64', 'V_MOV_B16_t16_e32', 'V_MOV_B16_t16_e64'],
  ...['V_ACCVGPR_WRITE_B32_e64', 'V_ACCVGPR_READ_B32_e64', 'V_ACCVGPR_MOV_B32'],
  ...['AV_MOV_B32_IMM_PSEUDO', 'AV_MOV_B64_IMM_PSEUDO'],
]);
const MODIFIERS = ['src0_modifiers', 'clamp', 'omod', 'op_sel'];
const CONSTANT_REGISTER = /^(?:sgpr_null|src_(?:shared|private)_(?:base|limit)|src_flat_scratch_base)/;
/** A chain of copies is followed this far, which keeps the pass linear. */
export const MAX_CHAIN = 64;

/** A move whose value can stand for its result. */
export interface Source {
  readonly move: Instruction;
  readonly result: VirtualRegister;
  /** A constant, a virtual register or a constant physical one. */
  readonly value: Operand;
}

export function isMove({ canonical }: Opcode): boolean {
  return MOVES.has(canonical);
}

export function sourceOf(move: Instruction | undefined): Source | undefined {
  const value = move && movedValue(move);
  if (move === undefined || value === undefined || !isStable(value)) return undefined;
  const result = soleResult(move);
  // Only a class says what may read a register, and a generic one has none.
  if (value.kind === 'register' && (result?.registerClass === undefined || value.registerClass === undefined)) {
    return undefined;
  }
  const readsItself = value.kind === 'register' && value.register === result;
  return result === undefined || readsItself ? undefined : { move, result, value };
}

/** What a move or copy reads, if it passes that on unchanged. */
export function movedValue(move: Instruction): Operand | undefined {
  if (!MOVES.has(move.opcode.canonical) || move.isBundled) return undefined;
  if (move.explicitCount > 2)
    return MODIFIERS.some((name) => move.field(name) !== 0) ? undefined : move.operand('src0');
  const value = move.operand(1);
  return value?.kind === 'register' && move.opcode.is.VALU && move.operands.some(isIndexRegister) ? undefined : value;
}

/** The virtual register that an instruction's first operand defines wholly, and that nothing else defines. */
export function soleResult(instruction: Instruction): VirtualRegister | undefined {
  const result = instruction.register(0);
  const register = result?.virtualRegister;
  return register?.defs.count === 1 && result?.isDef === true && result.subReg === undefined ? register : undefined;
}

/** The instruction whose `soleResult` the register is. */
export function producerOf(register: Register): Instruction | undefined {
  if (!register.virtual || register.defs.count !== 1) return undefined;
  const def = register.defs.first as RegisterOperand;
  return def.index === 0 && def.subReg === undefined ? def.parent : undefined;
}

/** The part of a value that a use with this index sees. Only an immediate can be cut. */
export function sliceOf(value: Operand, index: SubRegIndex | undefined): Operand | undefined {
  if (index === undefined) return value;
  const { offset, bits } = index;
  if (value.kind !== 'immediate' || (bits !== 16 && bits !== 32) || offset < 0 || offset + bits > 64) return undefined;
  return immediate(BigInt.asIntN(bits, value.value >> BigInt(offset)));
}

/** The value of an immediate, or of a register that a move sets directly to one. */
export function knownValue(operand: Operand | undefined): bigint | undefined {
  if (operand?.kind !== 'register') return operand?.kind === 'immediate' ? operand.value : undefined;
  const move = producerOf(operand.register);
  if (move?.opcode.is.moveImmediate !== true) return undefined;
  const short = move.opcode.canonical === 'S_MOVK_I32' ? move.immediate(1) : undefined;
  const value = short === undefined ? movedValue(move) : immediate(BigInt.asIntN(16, short));
  const slice = value && sliceOf(value, operand.subReg);
  return slice?.kind === 'immediate' ? slice.value : undefined;
}

/** Follows a whole register back through moves, to an immediate or the last virtual register on the way. */
export function originOf(operand: RegisterOperand): Operand {
  let origin = operand;
  for (let step = 0; step < MAX_CHAIN && origin.subReg === undefined; step++) {
    const move = producerOf(origin.register);
    const value = move && movedValue(move);
    if (value?.kind === 'immediate') return value;
    if (value?.kind !== 'register' || !value.register.virtual) break;
    origin = value;
  }
  return origin;
}

/** The input of the `COPY` that defines a register, if that is a virtual register with one def. */
export function copiedRegister({ register }: RegisterOperand): RegisterOperand | undefined {
  const producer = producerOf(register);
  const copied = isCopy(producer) ? producer?.register(1) : undefined;
  return copied?.virtualRegister?.defs.count === 1 ? copied : undefined;
}

/** Whether one instruction holds all the register's uses. */
export function hasOneUser({ uses }: VirtualRegister): boolean {
  let use = uses.first;
  while (use !== undefined && use.parent === uses.first?.parent) use = use.next;
  return uses.count > 0 && use === undefined;
}

/** Whether a move or a sequence can go. A snippet's uses may be elsewhere. */
export function isUnused(instruction: Instruction): boolean {
  return soleResult(instruction)?.uses.count === 0 && !instruction.block.fn.isSnippet && isErasable(instruction);
}

export function isErasable(instruction: Instruction): boolean {
  return !definesMore(instruction) && !isLabelled(instruction);
}

/** Whether it has an implicit def that something may read. */
export function definesMore({ operands }: Instruction): boolean {
  return operands.some(
    (operand) => operand.kind === 'register' && operand.isDef && operand.isImplicit && !operand.has(RegisterFlag.Dead),
  );
}

export function isCopy(instruction: Instruction | undefined): boolean {
  return instruction?.opcode.canonical === 'COPY';
}

export function isSequence(instruction: Instruction | undefined): boolean {
  return instruction?.opcode.canonical === 'REG_SEQUENCE';
}

export function isFrameIndex(operand: Operand | undefined): boolean {
  return operand?.kind === 'symbolic' && operand.isFrameIndex;
}

function isStable(value: Operand): boolean {
  if (value.kind === 'register') return value.register.virtual || CONSTANT_REGISTER.test(value.register.name);
  return isConstant(value);
}

/** A vector move that reads `$m0` runs in indexing mode, where it reads or writes another register than it names. */
function isIndexRegister(operand: Operand): boolean {
  return operand.kind === 'register' && operand.isImplicit && operand.physicalRegister?.name === 'm0';
}
