import type { Instruction } from '../../ir/instruction';
import { sameType } from '../../syntax/body/types';
import type { Rule, RuleContext } from '../rule';
import {
  bitsOf,
  differ,
  elementOf,
  holdsPointers,
  isKeyOf,
  isVector,
  reportNeed,
  stated,
  TYPE_RULES_SINCE,
  typedOperand,
  typeOf,
  type TypedOperand,
} from './types';

/** `part` is the first of `count` operands of one type. */
type Check = (context: RuleContext, whole: TypedOperand, part: TypedOperand, count: number) => void;

const SINGLE_CONCAT_REJECTED_SINCE = 13;
const UNMERGED_VECTORS_CHECKED_SINCE = 16;

const CHECKS: Readonly<Record<string, Check>> = {
  G_MERGE_VALUES: checkMerge,
  G_UNMERGE_VALUES: checkUnmerge,
  G_BUILD_VECTOR: checkBuildVector,
  G_BUILD_VECTOR_TRUNC: checkTruncatingBuild,
  G_CONCAT_VECTORS: checkConcatenation,
};

export const partsMismatch: Rule = {
  code: 'parts-mismatch',
  severity: 'error',
  stage: 'verifier',
  local: true,
  docs: {
    what: 'The parts of a generic merge, split or vector do not make up the whole.',
    why: 'The parts have one type and add up exactly. `G_MERGE_VALUES` joins scalars into a scalar, `G_BUILD_VECTOR` elements into a vector, and `G_CONCAT_VECTORS` vectors.',
    bad: 'liveins: $vgpr0\n%0:_(s32) = COPY $vgpr0\n«%1:_(s96)» = G_MERGE_VALUES %0, %0',
    good: 'liveins: $vgpr0\n%0:_(s32) = COPY $vgpr0\n%1:_(s64) = G_MERGE_VALUES %0, %0',
  },
  appliesTo: isKeyOf(CHECKS),
  checkInstruction(context, instruction) {
    const { canonical } = instruction.opcode;
    const count = instruction.explicitCount - 1;
    const splits = canonical === 'G_UNMERGE_VALUES';
    const whole = typedOperand(instruction, splits ? count : 0);
    const part = typedOperand(instruction, splits ? 0 : 1);
    if (canonical === 'G_MERGE_VALUES' && context.target.release < TYPE_RULES_SINCE) return;
    if (whole !== undefined && part !== undefined && areAlike(context, instruction, part, count)) {
      CHECKS[canonical]?.(context, whole, part, count);
    }
  },
};

function areAlike(context: RuleContext, instruction: Instruction, first: TypedOperand, count: number): boolean {
  for (let index = first.index + 1; index < first.index + count; index++) {
    const part = typedOperand(instruction, index);
    if (part !== undefined && sameType(typeOf(part), typeOf(first))) continue;
    if (part !== undefined) reportNeed(context, part, `the type of the first part (${stated(first)})`);
    return false;
  }
  return true;
}

function checkMerge(context: RuleContext, whole: TypedOperand, part: TypedOperand, count: number): void {
  if (isVector(typeOf(part))) reportNeed(context, part, 'a scalar, or else `G_CONCAT_VECTORS`');
  else if (isVector(typeOf(whole))) reportNeed(context, whole, 'a scalar, or else `G_BUILD_VECTOR`');
  else checkTotal(context, whole, part, count);
}

function checkUnmerge(context: RuleContext, whole: TypedOperand, part: TypedOperand, count: number): void {
  const { element } = typeOf(part);
  if (element === undefined || context.target.release < UNMERGED_VECTORS_CHECKED_SINCE)
    checkTotal(context, whole, part, count);
  else if (!isVector(typeOf(whole))) reportNeed(context, whole, `a vector, as ${stated(part)}`);
  else if (sameType(elementOf(typeOf(whole)), element) || holdsPointers(typeOf(whole)))
    checkTotal(context, whole, part, count);
  else reportNeed(context, whole, `the elements of its parts (${stated(part)})`);
}

function checkBuildVector(context: RuleContext, whole: TypedOperand, part: TypedOperand, count: number): void {
  if (!buildsVector(context, whole, part)) return;
  const type = typeOf(whole);
  if (context.target.release < TYPE_RULES_SINCE) checkTotal(context, whole, part, count);
  else if (!sameType(type.element, typeOf(part)))
    reportNeed(context, whole, `elements of its sources' type (${stated(part)})`);
  else if (type.count !== count) reportNeed(context, whole, `as many elements as there are sources, ${count}`);
}

function checkTruncatingBuild(context: RuleContext, whole: TypedOperand, part: TypedOperand): void {
  if (
    buildsVector(context, whole, part) &&
    bitsOf(context, typeOf(part)) <= bitsOf(context, elementOf(typeOf(whole)))
  ) {
    reportNeed(context, part, `to be wider than an element of the result (${stated(whole)})`);
  }
}

function checkConcatenation(context: RuleContext, whole: TypedOperand, part: TypedOperand, count: number): void {
  const elements = typeOf(part).count * count;
  if (!isVector(typeOf(whole))) reportNeed(context, whole, 'a vector');
  else if (!isVector(typeOf(part))) reportNeed(context, part, 'a vector, or else `G_BUILD_VECTOR`');
  else if (typeOf(whole).count !== elements) reportNeed(context, whole, `the ${elements} elements of its sources`);
  else if (count < 2 && context.target.release >= SINGLE_CONCAT_REJECTED_SINCE) {
    context.report(whole.parent.opcodeSpan, 'G_CONCAT_VECTORS needs at least two sources; `COPY` takes one');
  }
}

function buildsVector(context: RuleContext, whole: TypedOperand, part: TypedOperand): boolean {
  if (!isVector(typeOf(whole))) reportNeed(context, whole, 'a vector, or else `G_MERGE_VALUES`');
  else if (isVector(typeOf(part))) reportNeed(context, part, 'a single element, or else `G_CONCAT_VECTORS`');
  else return true;
  return false;
}

function checkTotal(context: RuleContext, whole: TypedOperand, part: TypedOperand, count: number): void {
  const total = count * bitsOf(context, typeOf(part));
  if (differ(bitsOf(context, typeOf(whole)), total)) {
    reportNeed(context, whole, `the ${total} bits of ${count} × \`${typeOf(part).text}\``);
  }
}
