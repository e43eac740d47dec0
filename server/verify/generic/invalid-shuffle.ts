import { sameType } from '../../syntax/body/types';
import type { Rule } from '../rule';
import { elementOf, isVector, reportNeed, stated, typedOperand, typeOf } from './types';

const CHECKED_SINCE = 10;
const SCALARS_REJECTED_SINCE = 22;

export const invalidShuffle: Rule = {
  code: 'invalid-shuffle',
  severity: 'error',
  stage: 'verifier',
  local: true,
  docs: {
    what: 'The mask of `G_SHUFFLE_VECTOR` does not fit its sources or its result.',
    why: 'The mask has an entry for each element of the result, which counts through the elements of both sources.',
    bad: 'liveins: $vgpr0\n%0:_(<2 x s16>) = COPY $vgpr0\n%1:_(<2 x s16>) = G_SHUFFLE_VECTOR %0, %0, «shufflemask(0, 4)»',
    good: 'liveins: $vgpr0\n%0:_(<2 x s16>) = COPY $vgpr0\n%1:_(<2 x s16>) = G_SHUFFLE_VECTOR %0, %0, shufflemask(0, 3)',
  },
  appliesTo: ({ name }) => name === 'G_SHUFFLE_VECTOR',
  checkInstruction(context, instruction) {
    const { release } = context.target;
    const result = typedOperand(instruction, 0);
    const source = typedOperand(instruction, 1);
    const mask = instruction.operand(3);
    if (!result || !source || mask?.kind !== 'symbolic' || mask.node.kind !== 'shuffleMask') return;
    if (release < CHECKED_SINCE) return;
    if (release >= SCALARS_REJECTED_SINCE && !(isVector(typeOf(result)) && isVector(typeOf(source)))) {
      return reportNeed(context, isVector(typeOf(result)) ? source : result, 'a vector', {
        outlawedIn: SCALARS_REJECTED_SINCE,
      });
    }
    if (!sameType(elementOf(typeOf(result)), elementOf(typeOf(source)))) {
      return reportNeed(context, result, `the elements of its sources (${stated(source)})`);
    }
    const { values } = mask.node;
    if (values.length !== typeOf(result).count) {
      return context.report(
        mask.span,
        `the mask needs an entry for each element of the result, but has ${values.length} and ${stated(result)}`,
      );
    }
    const limit = 2 * typeOf(source).count;
    for (const value of values) {
      if (value >= limit)
        return context.report(
          mask.span,
          `the mask picks element ${value}, but the sources have only 0 to ${limit - 1}`,
        );
    }
  },
};
