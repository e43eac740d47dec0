import type { Rule } from '../../verify/rule';
import { immediateRange } from './immediate-range';
import { sizeMismatch } from './size-mismatch';
import { unavailableOpcode } from './unavailable-opcode';
import { unavailableRegister } from './unavailable-register';

export const LENIENT_RULES: readonly Rule[] = [unavailableOpcode, unavailableRegister, sizeMismatch, immediateRange];
