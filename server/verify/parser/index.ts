import type { Rule } from '../rule';

export const PARSER_RULES: readonly Rule[] = [];
