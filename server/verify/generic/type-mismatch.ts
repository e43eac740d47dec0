import type { Instruction } from '../../ir/instruction';
import { sameType } from '../../syntax/body/types';
import type { Rule, RuleContext } from '../rule';
import { isGeneric, reportNeed, stated, typedOperand, typeOf, type TypedOperand } from './types';

export const typeMismatch: Rule = {
  code: 'type-mismatch',
  severity: 'error',
  stage: 'verifier',
  local: true,
  docs: {
    what: 'Operands of a generic opcode that must have one type have two.',
    why: 'Nothing converts implicitly: both sources of `G_ADD`, like all inputs of `G_PHI`, have the type of the result.',
    bad: 'liveins: $vgpr0\n%0:_(s32) = COPY $vgpr0\n%1:_(s16) = G_TRUNC %0\n%2:_(s32) = G_ADD %0, «%1»',
    good: 'liveins: $vgpr0\n%0:_(s32) = COPY $vgpr0\n%1:_(s16) = G_TRUNC %0\n%2:_(s16) = G_ADD %1, %1',
  },
  appliesTo: isGeneric,
  checkInstruction(context, instruction) {
    for (let index = 1; index < instruction.explicitCount; index++) {
      const operand = typedOperand(instruction, index);
      const model = operand && firstOfGroup(instruction, index);
      if (operand !== undefined && model !== undefined && !sameType(typeOf(model), typeOf(operand))) {
        return reportOddOne(context, model, operand);
      }
    }
  },
};

/** The first operand that must have the type of the one at `index`. */
function firstOfGroup(instruction: Instruction, index: number): TypedOperand | undefined {
  if (instruction.isPhi) return typedOperand(instruction, 0);
  const { slots } = instruction.opcode;
  const typeIndex = slots[index]?.typeIndex;
  for (let other = 0; other < index && typeIndex !== undefined; other++) {
    if (slots[other]?.typeIndex === typeIndex) return typedOperand(instruction, other);
  }
  return undefined;
}

/** Blames the first of the group where all the others agree against it. */
function reportOddOne(context: RuleContext, first: TypedOperand, other: TypedOperand): void {
  const { parent } = first;
  const rest = parent.operands
    .map(({ index }) =>
      index > first.index && firstOfGroup(parent, index) === first ? typedOperand(parent, index) : undefined,
    )
    .filter((operand) => operand !== undefined);
  const outvoted = rest.length > 1 && rest.every((operand) => sameType(typeOf(operand), typeOf(other)));
  const [odd, model] = outvoted ? [first, other] : [other, first];
  // Where only two disagree, the source's type has passed its own def, and the result's is new.
  const suspect = rest.length === 1 && first.isDef ? first : odd;
  reportNeed(context, odd, `the type of ${model.isDef ? 'the result' : `operand ${model.index}`} (${stated(model)})`, {
    suspect,
  });
}
