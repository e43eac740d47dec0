import { AMDGPU_RULES } from '../verify/amdgpu/index';
import { DIALECT_RULES } from '../verify/dialect/index';
import { GENERIC_RULES } from '../verify/generic/index';
import { HEADER_RULES } from '../verify/header/index';
import { MACHINE_RULES } from '../verify/machine/index';
import { PARSER_RULES } from '../verify/parser/index';
import type { Rule } from '../verify/rule';
import { badMachineCode } from './bad-machine-code';
import { deadMove } from './dead-move';
import { LENIENT_RULES } from './lenient/index';
import { MEMORY_RULES } from './memory/index';
import { missedFold } from './missed-fold';
import { missedMerge } from './missed-merge';
import { missedShrink } from './missed-shrink';
import { missedSwap } from './missed-swap';
import { missingWait } from './missing-wait';
import { needlessWait } from './needless-wait';
import { newerLlvm } from './newer-llvm';
import { NOTE_RULES } from './notes';
import { TEST_RULES } from './tests/index';
import { unknownRule } from './unknown-rule';
import { unresolvedHazard } from './unresolved-hazard';

/** Every rule, under its heading in the reference. Of two faults in one instruction, the earlier rule's is reported. */
export const RULE_GROUPS: Readonly<Record<string, readonly Rule[]>> = {
  Notes: [...NOTE_RULES, newerLlvm, unknownRule(() => RULES.map(({ code }) => code))],
  'Syntax and names': PARSER_RULES,
  'The YAML header': HEADER_RULES,
  'Other releases': DIALECT_RULES,
  'The machine verifier': MACHINE_RULES,
  'Generic opcodes': GENERIC_RULES,
  'The AMDGPU verifier': AMDGPU_RULES,
  Logs: [badMachineCode],
  'What llc lets through': LENIENT_RULES,
  'Memory operands': MEMORY_RULES,
  'Finished code': [missingWait, needlessWait, unresolvedHazard],
  'RUN and CHECK lines': TEST_RULES,
  Opportunities: [missedMerge, missedSwap, missedShrink, missedFold, deadMove],
};

export const RULES: readonly Rule[] = Object.values(RULE_GROUPS).flat();
