import type { Rule } from '../rule';

export const AMDGPU_RULES: readonly Rule[] = [];
