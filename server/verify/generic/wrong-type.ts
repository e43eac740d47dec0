import type { Instruction } from '../../ir/instruction';
import type { LowLevelType } from '../../syntax/body/nodes';
import type { Architecture } from '../../target/model';
import type { Rule, RuleContext } from '../rule';
import {
  bitsOf,
  checkSameShape,
  differ,
  elementOf,
  holdsPointers,
  isKeyOf,
  isPointer,
  isScalar,
  isVector,
  reportNeed,
  stated,
  typedOperand,
  typeOf,
} from './types';

/** One demand on an instruction's types. It reports and returns false if the demand is not met. */
type Demand = (context: RuleContext, instruction: Instruction) => boolean;

const INDEX_WIDTHS_CHECKED_SINCE = 19;
const VECTOR_INDEX_BITS: Partial<Record<Architecture, number>> = { amdgpu: 32, aarch64: 64 };

const pointer = kind(isPointer, 'a pointer');
const pointers = kind(holdsPointers, 'a pointer, or a vector of them');
const scalar = kind(isScalar, 'a scalar');
const numbers = kind((type) => !holdsPointers(type), 'a number, not a pointer');
const noPointer = kind((type) => !isPointer(type), 'a number, not a pointer');
const vector = kind(isVector, 'a vector');
const element = kind((type) => !isVector(type), 'a scalar or a pointer');
const scalable = kind((type) => type.scalable, 'a scalable vector');
const wholeHalves = kind((type) => elementOf(type).scalarBits % 16 === 0, 'a multiple of 16 bits');

/** Opcodes, the first release to check them, and its demands by operand position. */
const ROWS: readonly (readonly [opcodes: string, since: number, ...Demand[]])[] = [
  ['LOAD SEXTLOAD ZEXTLOAD STORE', 9, pointer(1)],
  ['PTR_ADD', 9, pointers(1), numbers(2)],
  ['PTR_ADD', INDEX_WIDTHS_CHECKED_SINCE, offsetFitsPointer],
  ['PTRMASK', 11, pointers(0), numbers(2), sameShape(2, 0)],
  ['ICMP FCMP', 9, sameShape(0, 2)],
  ['SELECT', 9, vectorConditionFits],
  ['SCMP UCMP', 19, numbers(0), numbers(1), sameShape(0, 1)],
  ['SMIN SMAX UMIN UMAX', 22, numbers(0)],
  ['ROTL ROTR', 13, bothOrNeitherVectors],
  ['SHL LSHR ASHR', 14, bothOrNeitherVectors],
  ['SBFX UBFX', 13, element(0)],
  ['BSWAP', 18, wholeHalves(0)],
  ['LROUND LLROUND', 14, noPointer(0), noPointer(1), sameShape(0, 1)],
  ['IS_FPCLASS', 15, numbers(0), numbers(1), sameShape(0, 1)],
  ['JUMP_TABLE BRJT', 9, pointer(0)],
  ['BRJT', 9, scalar(2)],
  ['DYN_STACKALLOC', 10, pointer(0), scalar(1)],
  ['CONSTANT_POOL', 17, pointer(0)],
  ['PREFETCH', 18, pointer(0)],
  ['MEMCPY MEMMOVE MEMCPY_INLINE', 12, pointer(0), pointer(1)],
  ['MEMSET BZERO', 12, pointer(0)],
  ['EXTRACT_VECTOR_ELT', 19, element(0), vector(1), vectorIndex(2)],
  ['INSERT_VECTOR_ELT', 19, vector(0), element(2), vectorIndex(3)],
  ['EXTRACT_SUBVECTOR', 19, vector(0), vector(1)],
  ['INSERT_SUBVECTOR', 19, vector(0), vector(2)],
  ['STEP_VECTOR', 20, scalable(0)],
  ['SPLAT_VECTOR', 19, scalable(0), element(1)],
  ['VECREDUCE_SEQ_FADD VECREDUCE_SEQ_FMUL', 12, scalar(0), scalar(1), vector(2)],
  ['VECREDUCE_FADD VECREDUCE_FMUL VECREDUCE_FMAX VECREDUCE_FMIN VECREDUCE_FMAXIMUM VECREDUCE_FMINIMUM', 12, scalar(0)],
  ['VECREDUCE_ADD VECREDUCE_MUL VECREDUCE_AND VECREDUCE_OR VECREDUCE_XOR', 12, scalar(0)],
  ['VECREDUCE_SMAX VECREDUCE_SMIN VECREDUCE_UMAX VECREDUCE_UMIN', 12, scalar(0)],
];

const DEMANDS: Record<string, { since: number; demand: Demand }[]> = {};
for (const [opcodes, since, ...demands] of ROWS) {
  for (const name of opcodes.split(' '))
    (DEMANDS[`G_${name}`] ??= []).push(...demands.map((demand) => ({ since, demand })));
}

export const wrongType: Rule = {
  code: 'wrong-type',
  severity: 'error',
  stage: 'verifier',
  local: true,
  docs: {
    what: 'An operand of a generic opcode is a scalar, a pointer or a vector where the opcode needs another of them.',
    why: 'Addresses are pointers and offsets are integers. A compare or a select of vectors has one condition for each element.',
    bad: 'liveins: $vgpr0_vgpr1\n%0:_(s64) = COPY $vgpr0_vgpr1\n%1:_(s32) = G_LOAD «%0» :: (load (s32), addrspace 1)',
    good: 'liveins: $vgpr0_vgpr1\n%0:_(p1) = COPY $vgpr0_vgpr1\n%1:_(s32) = G_LOAD %0 :: (load (s32), addrspace 1)',
  },
  appliesTo: isKeyOf(DEMANDS),
  checkInstruction(context, instruction) {
    for (const { since, demand } of DEMANDS[instruction.opcode.canonical] ?? []) {
      if (context.target.release >= since && !demand(context, instruction)) return;
    }
  },
};

function kind(test: (type: LowLevelType) => boolean, need: string): (index: number) => Demand {
  return (index) => (context, instruction) => {
    const operand = typedOperand(instruction, index);
    if (operand === undefined || test(typeOf(operand))) return true;
    reportNeed(context, operand, need);
    return false;
  };
}

function sameShape(index: number, modelIndex: number): Demand {
  return (context, instruction) => {
    const operand = typedOperand(instruction, index);
    const model = typedOperand(instruction, modelIndex);
    return operand === undefined || model === undefined || checkSameShape(context, operand, model);
  };
}

function vectorIndex(index: number): Demand {
  return (context, instruction) => {
    const operand = typedOperand(instruction, index);
    const bits = VECTOR_INDEX_BITS[context.target.architecture];
    if (operand === undefined || bits === undefined || !differ(bitsOf(context, typeOf(operand)), bits)) return true;
    reportNeed(context, operand, `an index of ${bits} bits on this target`, { outlawedIn: INDEX_WIDTHS_CHECKED_SINCE });
    return false;
  };
}

function vectorConditionFits(context: RuleContext, instruction: Instruction): boolean {
  const result = typedOperand(instruction, 0);
  const condition = typedOperand(instruction, 1);
  return !result || !condition || !isVector(typeOf(condition)) || checkSameShape(context, condition, result);
}

function bothOrNeitherVectors(context: RuleContext, instruction: Instruction): boolean {
  const value = typedOperand(instruction, 1);
  const amount = typedOperand(instruction, 2);
  if (!value || !amount || isVector(typeOf(value)) === isVector(typeOf(amount))) return true;
  reportNeed(context, amount, `${isVector(typeOf(value)) ? 'a vector' : 'a scalar'}, as ${stated(value)}`);
  return false;
}

function offsetFitsPointer(context: RuleContext, instruction: Instruction): boolean {
  const base = typedOperand(instruction, 1);
  const offset = typedOperand(instruction, 2);
  if (base === undefined || offset === undefined) return true;
  const bits = bitsOf(context, elementOf(typeOf(base)));
  // Wider pointers, such as AMDGPU's buffer pointers, are indexed by only a part of their bits.
  if (bits > 64 || !differ(elementOf(typeOf(offset)).scalarBits, bits)) return true;
  reportNeed(context, offset, `the ${bits} bits of the pointer (${stated(base)})`, {
    outlawedIn: INDEX_WIDTHS_CHECKED_SINCE,
  });
  return false;
}
