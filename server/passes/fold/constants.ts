// Instructions whose result is a constant or one of their inputs.
import type { Instruction } from '../../ir/instruction';
import { immediate, sameValue, type Operand } from '../../ir/operands';
import { operandName } from '../../ir/print';
import { RegisterFlag } from '../../syntax/body/nodes';
import type { Opcode } from '../../target/model';
import { perOpcode } from '../../target/per-opcode';
import { sharedClass, type Folder } from './folder';
import { definesMore, knownValue, producerOf, soleResult, sourceOf } from './moves';
import type { Blocker } from '../blocker';
import { findLabel } from '../common/labels';
import { peephole, type Rewrite } from './peephole';

type Evaluate = (a: number, b: number) => number;

/** By the opcode's name without its unit and encoding. JavaScript too takes shift counts modulo 32. */
const OPERATIONS: Readonly<Record<string, Evaluate | undefined>> = {
  AND_B32: (a, b) => a & b,
  OR_B32: (a, b) => a | b,
  XOR_B32: (a, b) => a ^ b,
  LSHL_B32: (a, b) => a << b,
  LSHR_B32: (a, b) => a >>> b,
  ASHR_I32: (a, b) => a >> b,
  LSHLREV_B32: (a, b) => b << a,
  LSHRREV_B32: (a, b) => b >>> a,
  ASHRREV_I32: (a, b) => b >> a,
};
const SCALAR_OPERATIONS: Readonly<Record<string, Evaluate | undefined>> = {
  XNOR_B32: (a, b) => ~(a ^ b),
  NAND_B32: (a, b) => ~(a & b),
  NOR_B32: (a, b) => ~(a | b),
  ANDN2_B32: (a, b) => a & ~b,
  ORN2_B32: (a, b) => a | ~b,
};
/** The input that leaves the other unchanged, and the one that decides the result alone. */
const IDENTITIES: Readonly<Record<string, { readonly neutral: number; readonly absorbing?: number } | undefined>> = {
  AND_B32: { neutral: -1, absorbing: 0 },
  OR_B32: { neutral: 0, absorbing: -1 },
  XOR_B32: { neutral: 0 },
};
const LOGIC = /^(?:S_(\w+_[BI]32)|V_(\w+_[BI]32)_e(?:32|64))$/;
const MASKS: ReadonlySet<string> = new Set(['V_AND_B32_e32', 'V_AND_B32_e64']);
const SELECTS: ReadonlySet<string> = new Set(['V_CNDMASK_B32_e32', 'V_CNDMASK_B32_e64', 'V_CNDMASK_B64_PSEUDO']);

const LOW_HALF = 0xffffn;
const ZEROES_UPPER_HALF = new RegExp(
  '^V_(?:CVT_F16_(?:F32|U16|I16)|FREXP_EXP_I16_F16|(?:LSHL|LSHR)REV_B16|ASHRREV_I16|(?:ADD|SUB|SUBREV|MUL_LO)_U16|' +
    '(?:MAX|MIN|MAD)_[UI]16|(?:RCP|RSQ|SQRT|LOG|EXP|SIN|COS|FLOOR|CEIL|TRUNC|RNDNE|FRACT|FREXP_MANT|LDEXP|' +
    'ADD|SUB|SUBREV|MUL|MAX|MIN|MAD|FMA|DIV_FIXUP)_F16)_e(?:32|64)$',
);
const ZEROES_UPPER_HALF_ON_GFX8 = /^V_(?:MADAK|MADMK|MAC|FMAAK|FMAMK|FMAC)_F16(?:_e32|_e64)?$/;

const operationOf = perOpcode(({ canonical }): string | undefined => {
  const match = LOGIC.exec(canonical);
  const name = match?.[1] ?? match?.[2] ?? '';
  return name === 'NOT_B32' || name in OPERATIONS || name in SCALAR_OPERATIONS ? name : undefined;
});

/** llc's `tryConstantFoldOp`, which it calls only where it folds an immediate. */
export const constantFold = peephole({
  appliesTo: isEvaluated,
  find: (folder, user) => (user.operands.some(isMovedImmediate) ? foldConstants(folder, user) : undefined),
  turn: 'as a move is folded',
});

/** llc's `tryFoldCndMask`: a select between two equal values. */
export const foldCndMask = peephole({
  appliesTo: ({ canonical }) => SELECTS.has(canonical),
  find: foldSelect,
  turn: 'before the others',
});

/** llc's `tryFoldZeroHighBits`: a mask of the low half of a 16-bit result whose upper half is zero already. */
export const foldZeroHighBits = peephole({ appliesTo: ({ canonical }) => MASKS.has(canonical), find: foldMask });

function isEvaluated(opcode: Opcode): boolean {
  return operationOf(opcode) !== undefined;
}

/** Evaluates 32-bit logic and shifts whose inputs are known, or of which one is neutral or absorbing. */
export function foldConstants(folder: Folder, instruction: Instruction): Rewrite | undefined {
  const name = operationOf(instruction.opcode);
  if (name === undefined || definesMore(instruction)) return undefined;
  const [first, second] = [instruction.operand('src0'), instruction.operand('src1')];
  const [a, b] = [knownValue(first), knownValue(second)];
  if (name === 'NOT_B32') return a === undefined ? undefined : becomes(folder, instruction, immediate(~a), 'move');
  if (first === undefined || second === undefined) return undefined;
  if (a !== undefined && b !== undefined) {
    const evaluate = OPERATIONS[name] ?? (instruction.opcode.is.SALU ? SCALAR_OPERATIONS[name] : undefined);
    return evaluate && becomes(folder, instruction, immediate(evaluate(int32(a), int32(b)) | 0), 'move');
  }
  const known = a ?? b;
  const identity = IDENTITIES[name];
  if (known === undefined || identity === undefined) return undefined;
  const [constant, other] = a === undefined ? [second, first] : [first, second];
  if (int32(known) === identity.neutral) return becomes(folder, instruction, other, 'copy');
  if (int32(known) !== identity.absorbing) return undefined;
  // llc moves a zero as it is written, and leaves a register that holds it to a later fold.
  const asWritten = folder.purpose === 'run' && identity.absorbing === 0 && !isUndef(constant);
  return becomes(folder, instruction, asWritten ? constant : immediate(identity.absorbing), 'move');
}

function isMovedImmediate(operand: Operand): boolean {
  return (
    operand.kind === 'register' && !operand.isDef && sourceOf(producerOf(operand.register))?.value.kind === 'immediate'
  );
}

function foldSelect(folder: Folder, instruction: Instruction): Rewrite | undefined {
  const [first, second] = [instruction.operand('src0'), instruction.operand('src1')];
  if (first === undefined || second === undefined || definesMore(instruction)) return undefined;
  if (instruction.field('src0_modifiers') !== 0 || instruction.field('src1_modifiers') !== 0) return undefined;
  const known = knownValue(first);
  const areEqual = sameValue(first, second) || (known !== undefined && known === knownValue(second));
  return areEqual
    ? becomes(folder, instruction, isUndef(first) && !isUndef(second) ? second : first, 'copy')
    : undefined;
}

/** Such a use may be taken to read the register's value, but cannot stand in for one that does. */
function isUndef(operand: Operand): boolean {
  return operand.kind === 'register' && operand.has(RegisterFlag.Undef);
}

function foldMask(folder: Folder, instruction: Instruction): Rewrite | Blocker | undefined {
  if (knownValue(instruction.operand('src0')) !== LOW_HALF || folder.copy.fn.isSnippet) return undefined;
  const input = instruction.register('src1')?.virtualRegister;
  const producer = input && producerOf(input);
  const result = soleResult(instruction);
  if (input === undefined || producer === undefined || result === undefined) return undefined;
  const { generation } = folder.subtarget;
  const isZeroed =
    (generation <= 9 && ZEROES_UPPER_HALF.test(producer.opcode.canonical)) ||
    (generation === 8 && ZEROES_UPPER_HALF_ON_GFX8.test(producer.opcode.canonical));
  if (!isZeroed || sharedClass(result, input) === undefined || definesMore(instruction) || instruction.isBundled) {
    return undefined;
  }
  const label = findLabel(instruction);
  if (label !== undefined) return label;
  return {
    subject: `the mask into ${producer.opcode.name}`,
    message: `${producer.opcode.name} already zeroes the upper half, so the mask changes nothing`,
    perform: () => folder.bypass(instruction, result, input),
  };
}

/** Only a register can be copied; any other value is moved. */
function becomes(folder: Folder, instruction: Instruction, value: Operand, how: 'copy' | 'move'): Rewrite {
  const { name, is, canonical } = instruction.opcode;
  const vectorMove = canonical === 'V_CNDMASK_B64_PSEUDO' ? 'V_MOV_B64_PSEUDO' : 'V_MOV_B32_e32';
  const move = is.SALU ? 'S_MOV_B32' : vectorMove;
  const opcode = folder.opcode(how === 'copy' && value.kind === 'register' ? 'COPY' : move);
  return {
    subject: `${name} to ${operandName(value)}`,
    message: `${name} always gives ${operandName(value)} here`,
    perform: () => folder.recast(instruction, opcode, [instruction.operands[0] as Operand, value]),
  };
}

function int32(value: bigint): number {
  return Number(BigInt.asIntN(32, value));
}
