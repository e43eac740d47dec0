import { foldOperands } from './fold/index';
import { hazardRecognizer } from './hazards/index';
import { loadStoreOptimizer } from './merge/index';
import type { Pass } from './pass';
import { shrinkInstructions } from './shrink/index';
import { insertWaitcnts } from './waits/index';
import type { SteppedPass } from './stepped-pass';

export const STEPPED_PASSES: readonly SteppedPass[] = [loadStoreOptimizer, shrinkInstructions, foldOperands];

export const PASSES: readonly Pass[] = [...STEPPED_PASSES, insertWaitcnts, hazardRecognizer];
