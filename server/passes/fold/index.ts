// llc's si-fold-operands: pushes the value of each move and copy into its uses, erases unused moves, and runs a few
// peepholes. It is one sweep, so a second run can find more.
import { steppedPass } from '../stepped-pass';
import { foldPhiAgpr } from './agpr-phis';
import { foldCopyToAgprSequence, foldLoad, foldRegSequence } from './agpr-sequences';
import { constantFold, foldCndMask, foldZeroHighBits } from './constants';
import { removeRepeatedM0Write, removeUnusedMove } from './dead-moves';
import { Folder } from './folder';
import { foldScalarFrameAddress } from './frame-indices';
import { foldClamp, foldOMod } from './output-modifiers';
import { foldIntoUses } from './uses';

/** The rewrites of an instruction as a whole. */
const PEEPHOLES = [
  constantFold,
  foldCndMask,
  foldZeroHighBits,
  foldRegSequence,
  foldPhiAgpr,
  foldLoad,
  foldOMod,
  foldClamp,
  foldCopyToAgprSequence,
  foldScalarFrameAddress,
];

export const foldOperands = steppedPass({
  name: 'si-fold-operands',
  steps: [removeRepeatedM0Write, removeUnusedMove, ...PEEPHOLES, foldIntoUses(PEEPHOLES)],
  contextFor: (copy, purpose) => new Folder(copy, purpose),
  blocksOf: ({ facts }) => facts.scannedBlocks,
  afterRun: (folder) => folder.finish(),
});
