import type { Rule } from '../rule';

export const MACHINE_RULES: readonly Rule[] = [];
