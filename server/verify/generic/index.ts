import type { Rule } from '../rule';

export const GENERIC_RULES: readonly Rule[] = [];
