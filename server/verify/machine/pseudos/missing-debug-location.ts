import type { Rule } from '../../rule';
import { SINCE } from '../since';

const FULL_OPERAND_COUNT = 4;

export const missingDebugLocation: Rule = {
  code: 'missing-debug-location',
  severity: 'error',
  stage: 'verifier',
  local: true,
  docs: {
    what: 'A DBG_VALUE with all four operands has no `debug-location`.',
    why: 'The location gives the scope of the variable. llc lets shorter forms pass, which tests use as placeholders.',
    bad: '«DBG_VALUE» $vgpr0, $noreg, 0, 0',
    good: 'DBG_VALUE $vgpr0, $noreg',
  },
  appliesTo: ({ name }) => name === 'DBG_VALUE' || name === 'DBG_VALUE_LIST',
  checkInstruction(context, instruction) {
    if (context.target.release < SINCE.debugValueLocation || instruction.operands.length !== FULL_OPERAND_COUNT) return;
    if (instruction.note('debug-location') !== undefined) return;
    context.report(instruction.opcodeSpan, `${instruction.opcode.name} with four operands needs a \`debug-location\``);
  },
};
