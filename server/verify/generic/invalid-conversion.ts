import type { Rule, RuleContext } from '../rule';
import {
  bitsOf,
  checkSameShape,
  differ,
  elementOf,
  holdsPointers,
  isKeyOf,
  isPointer,
  reportNeed,
  stated,
  TYPE_RULES_SINCE,
  typedOperand,
  typeOf,
  type TypedOperand,
} from './types';

type Check = (context: RuleContext, result: TypedOperand, source: TypedOperand) => void;

const SAME_TYPE_BITCAST_REJECTED_SINCE = 11;

const CHECKS: Readonly<Record<string, Check>> = {
  G_ANYEXT: checkExtension,
  G_SEXT: checkExtension,
  G_ZEXT: checkExtension,
  G_FPEXT: checkExtension,
  G_TRUNC: checkTruncation,
  G_FPTRUNC: checkTruncation,
  G_TRUNC_SSAT_S: checkTruncation,
  G_TRUNC_SSAT_U: checkTruncation,
  G_TRUNC_USAT_U: checkTruncation,
  G_BITCAST: checkBitcast,
  G_INTTOPTR: (context, result, source) => checkPointerCast(context, result, source),
  G_PTRTOINT: (context, result, source) => checkPointerCast(context, source, result),
  G_ADDRSPACE_CAST: checkAddressSpaceCast,
};

export const invalidConversion: Rule = {
  code: 'invalid-conversion',
  severity: 'error',
  stage: 'verifier',
  local: true,
  docs: {
    what: 'A generic conversion cannot turn the type of its source into that of its result.',
    why: 'Extensions widen and truncations narrow each element. `G_BITCAST` changes the type but not the size. Pointers have casts of their own.',
    bad: 'liveins: $vgpr0\n%0:_(s32) = COPY $vgpr0\n«%1:_(s16)» = G_ZEXT %0',
    good: 'liveins: $vgpr0\n%0:_(s32) = COPY $vgpr0\n%1:_(s64) = G_ZEXT %0',
  },
  appliesTo: isKeyOf(CHECKS),
  checkInstruction(context, instruction) {
    const result = typedOperand(instruction, 0);
    const source = typedOperand(instruction, 1);
    if (result !== undefined && source !== undefined) CHECKS[instruction.opcode.canonical]?.(context, result, source);
  },
};

function checkExtension(context: RuleContext, result: TypedOperand, source: TypedOperand): void {
  if (growth(context, result, source) <= 0)
    reportNeed(context, result, `to be wider than the source (${stated(source)})`);
}

function checkTruncation(context: RuleContext, result: TypedOperand, source: TypedOperand): void {
  if (growth(context, result, source) >= 0)
    reportNeed(context, result, `to be narrower than the source (${stated(source)})`);
}

/** The bits that each element gains; NaN after reporting types that cannot be compared. */
function growth(context: RuleContext, result: TypedOperand, source: TypedOperand): number {
  if (holdsPointers(typeOf(result)))
    reportNeed(context, result, 'a number, which `G_INTTOPTR` can turn into a pointer');
  else if (holdsPointers(typeOf(source)))
    reportNeed(context, source, 'a number, which `G_PTRTOINT` can make of a pointer');
  else if (checkSameShape(context, result, source)) {
    return elementOf(typeOf(result)).scalarBits - elementOf(typeOf(source)).scalarBits;
  }
  return NaN;
}

function checkBitcast(context: RuleContext, result: TypedOperand, source: TypedOperand): void {
  const { release } = context.target;
  const to = typeOf(result);
  const from = typeOf(source);
  const bits = bitsOf(context, from);
  if (release < TYPE_RULES_SINCE) return;
  if (isPointer(to) !== isPointer(from)) {
    const need = isPointer(to) ? 'to be no pointer, or else `G_INTTOPTR`' : 'a pointer, or else `G_PTRTOINT`';
    reportNeed(context, result, `${need}, as ${stated(source)}`);
  } else if (differ(bitsOf(context, to), bits) || to.scalable !== from.scalable) {
    reportNeed(context, result, `the size of the source, ${from.scalable ? 'vscale x ' : ''}${bits} bits`);
  } else if (to === from && release >= SAME_TYPE_BITCAST_REJECTED_SINCE) {
    reportNeed(context, result, 'another type than the source, or else `COPY`');
  }
}

function checkPointerCast(context: RuleContext, pointer: TypedOperand, integer: TypedOperand): void {
  if (context.target.release < TYPE_RULES_SINCE) return;
  if (!holdsPointers(typeOf(pointer))) reportNeed(context, pointer, 'a pointer');
  else if (holdsPointers(typeOf(integer))) reportNeed(context, integer, 'an integer');
  else checkSameShape(context, integer, pointer);
}

function checkAddressSpaceCast(context: RuleContext, result: TypedOperand, source: TypedOperand): void {
  if (context.target.release < TYPE_RULES_SINCE) return;
  if (!holdsPointers(typeOf(result))) reportNeed(context, result, 'a pointer');
  else if (!holdsPointers(typeOf(source))) reportNeed(context, source, 'a pointer');
  else if (checkSameShape(context, result, source) && typeOf(result) === typeOf(source)) {
    reportNeed(context, result, 'another address space than the source, or else `COPY`');
  }
}
