import type { Rule } from '../../verify/rule';
import { immediateRange } from './immediate-range';
import { sizeMismatch } from './size-mismatch';
import { typedPhysicalRegister } from './typed-physical-register';
import { unavailableOpcode } from './unavailable-opcode';
import { unavailableRegister } from './unavailable-register';

export const LENIENT_RULES: readonly Rule[] = [
  unavailableOpcode,
  unavailableRegister,
  sizeMismatch,
  immediateRange,
  typedPhysicalRegister,
];
