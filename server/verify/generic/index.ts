import type { Rule } from '../rule';
import { bitRange } from './bit-range';
import { constantWidth } from './constant-width';
import { genericAccess } from './generic-access';
import { genericOperand } from './generic-operand';
import { intrinsicOpcode } from './intrinsic-opcode';
import { invalidConversion } from './invalid-conversion';
import { invalidShuffle } from './invalid-shuffle';
import { partsMismatch } from './parts-mismatch';
import { typeMismatch } from './type-mismatch';
import { undefGenericUse } from './undef-generic-use';
import { unfinishedSelection } from './unfinished-selection';
import { wrongType } from './wrong-type';

export const GENERIC_RULES: readonly Rule[] = [
  genericOperand,
  typeMismatch,
  wrongType,
  invalidConversion,
  partsMismatch,
  constantWidth,
  bitRange,
  invalidShuffle,
  genericAccess,
  intrinsicOpcode,
  undefGenericUse,
  unfinishedSelection,
];
