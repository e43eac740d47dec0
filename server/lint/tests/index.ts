import type { Rule } from '../../verify/rule';
import { deadCheck } from './dead-check';
import { invalidCheck } from './invalid-check';
import { unknownPass } from './unknown-pass';

export const TEST_RULES: readonly Rule[] = [deadCheck, invalidCheck, unknownPass];
