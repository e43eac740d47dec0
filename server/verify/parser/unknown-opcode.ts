import { quoted } from '../../syntax/text';
import { describeReleases } from '../../target/release/releases';
import { releasesWithOpcode } from '../../target/release/shapes';
import type { Rule } from '../rule';
import { findMisspeltKeyword } from './misspelt-keyword';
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
    const { opcodeSpan, syntax } = instruction;
    const { target, fn } = context;
    const name = syntax?.opcode.text ?? '';
    if (fn.context.file.reshaped.includes(name)) {
      const novelty = `the operands of ${quoted(name)}`;
      return context.report(opcodeSpan, `${novelty} are not those of the tables anywhere in the file`, { novelty });
    }
    // Another word on its line is unknown.
    if (target.opcode(name) !== undefined) return;
    if (syntax && findMisspeltKeyword(fn, syntax, instruction.offset)?.word.start === opcodeSpan.start) return;
    const releases = releasesWithOpcode(target.architecture, name);
    const elsewhere = releases === 0 ? '' : `; it is in ${describeReleases(releases)}`;
    context.report(opcodeSpan, `LLVM ${target.release} has no opcode ${quoted(name)}${elsewhere}`, {
      novelty: releases === 0 ? `the opcode ${quoted(name)}` : undefined,
      fixes: () => opcodeFixes(target, instruction),
    });
  },
};
