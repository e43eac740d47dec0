import { isPhi } from '../../../ir/instruction';
import type { Rule } from '../../rule';
import { isSuspect } from '../facts';

export const misplacedPhi: Rule = {
  code: 'misplaced-phi',
  severity: 'error',
  stage: 'verifier',
  local: true,
  docs: {
    what: 'A PHI comes after another kind of instruction.',
    why: "All of a block's PHIs take effect together, on the edge into it, so they stand first.",
    bad: 'bb.0:\n  %0:sreg_32 = S_MOV_B32 7\nbb.1:\n  S_NOP 0\n  %1:sreg_32 = «PHI» %0, %bb.0',
    good: 'bb.0:\n  %0:sreg_32 = S_MOV_B32 7\nbb.1:\n  %1:sreg_32 = PHI %0, %bb.0\n  S_NOP 0',
  },
  appliesTo: isPhi,
  checkInstruction(context, { previous, opcodeSpan }) {
    // A broken line may be a PHI or a label.
    if (previous === undefined || previous.isPhi || isSuspect(context, previous)) return;
    context.report(opcodeSpan, `a PHI must come before ${previous.opcode.name}, at the start of its block`, {
      related: [{ ...previous.opcodeSpan, message: 'this is no PHI' }],
    });
  },
};
