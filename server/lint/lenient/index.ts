import type { Rule } from '../../verify/rule';

export const LENIENT_RULES: readonly Rule[] = [];
