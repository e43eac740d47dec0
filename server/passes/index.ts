import type { Pass } from './pass';

export const PASSES: readonly Pass[] = [];
