import { foldOperands } from './fold/index';
import { loadStoreOptimizer } from './merge/index';
import type { Pass } from './pass';
import { shrinkInstructions } from './shrink/index';

export const PASSES: readonly Pass[] = [loadStoreOptimizer, shrinkInstructions, foldOperands];
