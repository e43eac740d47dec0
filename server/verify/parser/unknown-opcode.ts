import { quoted } from '../../syntax/text';
import type { Rule } from '../rule';
import { spellingFixes } from '../suggest';

export const unknownOpcode: Rule = {
  code: 'unknown-opcode',
  severity: 'error',
  stage: 'parser',
  local: true,
  restsOnTables: true,
  docs: {
    what: "The file's release has no opcode of this name.",
    why: 'llc cannot read the line.',
    bad: '$sgpr0 = «S_MOVE_B32» 0',
    good: '$sgpr0 = S_MOV_B32 0',
  },
  appliesTo: (opcode) => !opcode.known && opcode.name !== '',
  checkInstruction(context, { opcode, opcodeSpan }) {
    const { target } = context;
    context.report(opcodeSpan, `LLVM ${target.release} has no opcode ${quoted(opcode.name)}`, {
      fixes: () => spellingFixes(opcodeSpan, opcode.name, target.opcodeNames()),
    });
  },
};
