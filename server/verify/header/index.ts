import type { Rule } from '../rule';
import { duplicateId } from './duplicate-id';
import { duplicateKey } from './duplicate-key';
import { falseProperty } from './false-property';
import { duplicateFunction, undefinedFunction } from './function-names';
import { headerReference } from './header-reference';
import { headerRegister } from './header-register';
import { invalidCallSite } from './invalid-call-site';
import { invalidValue } from './invalid-value';
import { missingKey } from './missing-key';
import { unknownKey } from './unknown-key';

export const HEADER_RULES: readonly Rule[] = [
  unknownKey,
  duplicateKey,
  missingKey,
  invalidValue,
  headerRegister,
  headerReference,
  duplicateId,
  duplicateFunction,
  undefinedFunction,
  falseProperty,
  invalidCallSite,
];
