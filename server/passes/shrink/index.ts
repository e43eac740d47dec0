// llc's si-shrink-instructions: swaps for exchanges, and shorter encodings for single instructions.
import { steppedPass } from '../stepped-pass';
import { shrinkMimg } from './image';
import { shrinkScalarMove, shrinkVectorMove } from './literal-move';
import { shrinkMadFma } from './mad';
import { matchSwap } from './match-swap';
import { shrinkScalarArithmetic, shrinkScalarCompare, shrinkScalarLogicOp } from './scalar';
import { shrinkToE32 } from './vop3';

export const shrinkInstructions = steppedPass({
  name: 'si-shrink-instructions',
  steps: [
    matchSwap,
    shrinkVectorMove,
    shrinkScalarArithmetic,
    shrinkScalarCompare,
    shrinkScalarMove,
    shrinkScalarLogicOp,
    shrinkMimg,
    shrinkMadFma,
    shrinkToE32,
  ],
  contextFor: (copy, purpose) => ({ copy, purpose }),
});
