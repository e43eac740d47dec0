import type { Rule } from '../../verify/rule';

export const MEMORY_RULES: readonly Rule[] = [];
