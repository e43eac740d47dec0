import type { Rule } from '../verify/rule';

const DUMP =
  '# After SI Fold Operands\n# Machine code for function f: IsSSA\n\nbb.0:\n  S_ENDPGM 0\n\n# End machine code for function f.';

/** It checks nothing itself: the reader of a log reports under it what llc has said. */
export const badMachineCode: Rule = {
  code: 'bad-machine-code',
  severity: 'error',
  stage: 'verifier',
  docs: {
    what: "A log holds a report of llc's verifier on this operand, instruction or block of the dump before it.",
    why: 'llc has rejected the function. Where another rule reports the same instruction, the report is linked to that.',
    bad: `${DUMP}\n\n*** Bad machine code: A fault ***\n- function:    f\n- basic block: %bb.0\n- instruction: S_ENDPGM 0`,
    good: DUMP,
    verbatim: true,
  },
};
