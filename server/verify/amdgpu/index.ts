import type { Rule } from '../rule';
import { constantBus } from './constant-bus';
import { divScaleSources } from './div-scale-sources';
import { floatImmediate } from './float-immediate';
import { imageAddressSize } from './image-address-size';
import { imageMemoryOperand } from './image-memory-operand';
import { imageResultSize } from './image-result-size';
import { invalidDppControl } from './invalid-dpp-control';
import { invalidSdwa } from './invalid-sdwa';
import { missingExec } from './missing-exec';
import { movrelVector } from './movrel-vector';
import { notInlineConstant } from './not-inline-constant';
import { sdwaPreserve } from './sdwa-preserve';
import { secondLiteral } from './second-literal';
import { sopkImmediate } from './sopk-immediate';
import { unsupportedField } from './unsupported-field';
import { unsupportedScalarSource } from './unsupported-scalar-source';
import { vop3Literal } from './vop3-literal';

export const AMDGPU_RULES: readonly Rule[] = [
  floatImmediate,
  notInlineConstant,
  invalidSdwa,
  sdwaPreserve,
  vop3Literal,
  secondLiteral,
  constantBus,
  sopkImmediate,
  divScaleSources,
  movrelVector,
  unsupportedScalarSource,
  unsupportedField,
  invalidDppControl,
  imageMemoryOperand,
  imageResultSize,
  imageAddressSize,
  missingExec,
];
