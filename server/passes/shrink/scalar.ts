// Scalar arithmetic, compares and logic whose literal fits a 16-bit field, a bit number or an inline constant.
import type { WorkingCopy } from '../../ir/edit/working-copy';
import type { Instruction } from '../../ir/instruction';
import { immediate, isDef, sameValue, type RegisterOperand } from '../../ir/operands';
import { RegisterFlag } from '../../syntax/body/nodes';
import type { Opcode } from '../../target/model';
import { commuteSources } from '../common/commute';
import { extraOperands, isInline32, literalAt, signed16 } from './facts';
import { blocked } from './reasons';
import { rewriteLiteral, shrinker, shrunk, type Outcome } from './shrinker';

const K_ARITHMETIC: Readonly<Record<string, string>> = { S_ADD_I32: 'S_ADDK_I32', S_MUL_I32: 'S_MULK_I32' };
const INVERTED_LOGIC: Readonly<Record<string, string>> = {
  S_AND_B32: 'S_ANDN2_B32',
  S_OR_B32: 'S_ORN2_B32',
  S_XOR_B32: 'S_XNOR_B32',
};
const INTEGER_COMPARE = /^S_CMP_(EQ|LG|GT|GE|LT|LE)_([IU])32$/;
const FIRST_GENERATION_WITHOUT_CMPK = 12;

/** The test of `isKImmOperand` in llc's `SIShrinkInstructions::run`. */
export const shrinkScalarArithmetic = shrinker(({ canonical }) => canonical in K_ARITHMETIC, shrinkArithmetic);
/** llc's `shrinkScalarCompare`. */
export const shrinkScalarCompare = shrinker(({ is }) => is.SOPC && is.compare, shrinkCompare);
/** llc's `shrinkScalarLogicOp`. */
export const shrinkScalarLogicOp = shrinker(({ canonical }) => canonical in INVERTED_LOGIC, shrinkLogic);

function shrinkArithmetic(copy: WorkingCopy, instruction: Instruction): Outcome {
  const { subtarget } = copy;
  const result = instruction.register(0);
  const source = instruction.register('src0');
  if (source === undefined) {
    const literal = literalAt(subtarget, instruction, 'src0');
    if (instruction.register('src1') === undefined) return undefined;
    commuteSources(copy, instruction);
    return literal && blocked('literal-comes-first', literal);
  }
  if (result === undefined) return undefined;
  hintToEachOther(copy, result, source);
  const literal = literalAt(subtarget, instruction, 'src1');
  if (literal === undefined) return undefined;
  const value = signed16(literal.value);
  if (value === undefined) return blocked('literal-too-wide', literal);
  if (result.register.virtual) return blocked('virtual-result', result);
  if (!sameValue(result, source)) return blocked('result-is-not-source', result);
  return rewriteLiteral(copy, literal, K_ARITHMETIC[instruction.opcode.canonical], value);
}

function shrinkCompare(copy: WorkingCopy, compare: Instruction): Outcome {
  const { subtarget } = copy;
  const written = literalAt(subtarget, compare, 'src1') ?? literalAt(subtarget, compare, 'src0');
  if (subtarget.generation >= FIRST_GENERATION_WITHOUT_CMPK) {
    return written && INTEGER_COMPARE.test(compare.opcode.canonical) ? blocked('no-short-opcode', compare) : undefined;
  }
  if (compare.register('src0') === undefined) commuteSources(copy, compare);
  const literal = compare.register('src0') && literalAt(subtarget, compare, 'src1');
  if (literal === undefined || written === undefined) return undefined;
  const [, relation, type] = INTEGER_COMPARE.exec(compare.opcode.canonical) ?? [];
  if (relation === undefined) return undefined;

  const signless = relation === 'EQ' || relation === 'LG';
  const signed = type === 'I' || signless ? signed16(literal.value) : undefined;
  if (signed !== undefined) return rewriteLiteral(copy, literal, `S_CMPK_${relation}_I32`, signed);
  if (type === 'I' || literal.value !== BigInt.asUintN(16, literal.value)) return blocked('literal-too-wide', written);
  return rewriteLiteral(copy, literal, `S_CMPK_${relation}_U32`, literal.value);
}

function shrinkLogic(copy: WorkingCopy, instruction: Instruction): Outcome {
  const { subtarget, target } = copy;
  const { canonical } = instruction.opcode;
  const result = instruction.register(0);
  const source = instruction.register('src0');
  const literal = literalAt(subtarget, instruction, 'src1');
  if (result === undefined || source === undefined || literal === undefined) return undefined;

  const inverse = BigInt.asUintN(32, ~literal.value);
  const changedBits = canonical === 'S_AND_B32' ? inverse : BigInt.asUintN(32, literal.value);
  const bit = canonical === 'S_XOR_B32' ? undefined : onlyBit(changedBits);
  const scc = instruction.operands.find((operand) => isDef(operand) && operand.register.name === 'scc');
  const setsBit = bit !== undefined && scc?.kind === 'register' && scc.has(RegisterFlag.Dead);
  if (!setsBit && !isInline32(inverse, subtarget)) {
    return bit === undefined ? blocked('no-shorter-logic', literal) : blocked('scc-not-dead', scc ?? instruction);
  }
  hintToEachOther(copy, result, source);
  if (result.register.virtual) return blocked('virtual-result', result);
  if (!sameValue(result, source)) return blocked('result-is-not-source', result);

  const bitset = canonical === 'S_AND_B32' ? 'S_BITSET0_B32' : 'S_BITSET1_B32';
  const opcode = target.canonicalOpcode((setsBit ? bitset : INVERTED_LOGIC[canonical]) ?? '');
  if (opcode === undefined) return blocked('no-short-opcode', instruction);
  const sources = setsBit
    ? [immediate(bit), bitsetInput(opcode, source)]
    : [source, immediate(inverse), scc].filter((operand) => operand !== undefined);
  // Without an extra def, what it defines would be undefined further on.
  const extra = extraOperands(instruction);
  copy.setOperands(instruction, [result, ...sources, ...(extra.some(isDef) ? extra : [])]);
  copy.update(instruction, { opcode });
  return shrunk(instruction);
}

/** The oldest releases declare no operand for the register that a bit is set in. */
function bitsetInput(opcode: Opcode, source: RegisterOperand): RegisterOperand {
  const declared = opcode.slots.some((slot) => slot.tiedTo === 0);
  const kept = source.flags & (RegisterFlag.Killed | RegisterFlag.Undef);
  return source.with({ flags: declared ? kept : kept | RegisterFlag.Implicit });
}

/** Asks the allocator to give a virtual result its source's register, which the short form needs. */
function hintToEachOther(copy: WorkingCopy, result: RegisterOperand, source: RegisterOperand): void {
  if (!result.register.virtual) return;
  copy.setHint(result.register, source.register);
  if (source.register.virtual) copy.setHint(source.register, result.register);
}

function onlyBit(value: bigint): number | undefined {
  return value !== 0n && (value & (value - 1n)) === 0n ? 31 - Math.clz32(Number(value)) : undefined;
}
