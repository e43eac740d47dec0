import type { Rule } from '../rule';

export const DIALECT_RULES: readonly Rule[] = [];
