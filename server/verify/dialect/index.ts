import type { Rule } from '../rule';
import { releaseSpelling } from './release-spelling';

export const DIALECT_RULES: readonly Rule[] = [releaseSpelling];
