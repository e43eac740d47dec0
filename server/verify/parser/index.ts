import type { Rule } from '../rule';
import { duplicateBlock } from './duplicate-block';
import { misalignedOffset } from './misaligned-offset';
import { misplacedLine } from './misplaced-line';
import { syntaxError } from './syntax-error';
import { unbalancedBundle } from './unbalanced-bundle';
import { undefinedBlock } from './undefined-block';
import { undefinedIrName } from './undefined-ir-name';
import { undefinedObject } from './undefined-object';
import { unknownClass } from './unknown-class';
import { unknownOpcode } from './unknown-opcode';
import { unknownRegister } from './unknown-register';
import { unknownSubregister } from './unknown-subregister';
import { unknownTargetName } from './unknown-target-name';
import { unusualBody } from './unusual-body';
import { yamlSyntax } from './yaml-syntax';

export const PARSER_RULES: readonly Rule[] = [
  yamlSyntax,
  unusualBody,
  syntaxError,
  misplacedLine,
  unbalancedBundle,
  duplicateBlock,
  unknownOpcode,
  unknownRegister,
  unknownClass,
  unknownSubregister,
  unknownTargetName,
  undefinedBlock,
  undefinedObject,
  undefinedIrName,
  misalignedOffset,
];
