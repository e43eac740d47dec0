import { quoted } from '../../syntax/text';
import { opcodeShapes } from '../../target/release-index';
import { describeReleases, withTrunk } from '../../target/release/releases';
import type { Rule } from '../rule';
import { opcodeFixes } from './name-fixes';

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
  checkInstruction(context, instruction) {
    const { opcode, opcodeSpan } = instruction;
    const { target } = context;
    const releases = opcodeShapes(target.architecture, opcode.name).reduce((all, shape) => all | shape.releases, 0);
    const elsewhere = releases === 0 ? '' : `; it is in ${describeReleases(withTrunk(releases))}`;
    context.report(opcodeSpan, `LLVM ${target.release} has no opcode ${quoted(opcode.name)}${elsewhere}`, {
      fixes: () => opcodeFixes(target, instruction),
    });
  },
};
