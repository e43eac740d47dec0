import type { Rule } from '../rule';

export const HEADER_RULES: readonly Rule[] = [];
