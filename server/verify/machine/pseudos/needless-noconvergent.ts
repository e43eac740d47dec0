import { editsOf } from '../../../ir/edit/diff';
import type { Rule } from '../../rule';
import { SINCE } from '../since';

const FLAG = 'noconvergent';

export const needlessNoconvergent: Rule = {
  code: 'needless-noconvergent',
  severity: 'error',
  stage: 'verifier',
  local: true,
  restsOnTables: true,
  docs: {
    what: '`noconvergent` is on an opcode that is not convergent.',
    why: 'The flag takes back a property of the opcode, so llc wants the opcode to have it.',
    bad: '%0:sreg_32 = «noconvergent» S_MOV_B32 0',
    good: '%0:sreg_32 = S_MOV_B32 0',
    fixSafety: 'Safe: the flag has no effect there.',
  },
  appliesTo: (opcode) => !opcode.is.convergent,
  checkInstruction(context, instruction) {
    if (instruction.flags.length === 0 || context.target.release < SINCE.noConvergentFlag) return;
    const written = instruction.syntax?.flags.find(({ text }) => text === FLAG);
    if (written === undefined) return;
    const flags = instruction.flags.filter((flag) => flag !== FLAG);
    context.report(
      instruction.spanOf(written),
      `${instruction.opcode.name} is not convergent, so it cannot be \`${FLAG}\``,
      {
        fixes: () => [
          {
            title: `Remove \`${FLAG}\``,
            safety: 'safe',
            edits: editsOf(context.fn, (copy) => copy.update(instruction, { flags })),
          },
        ],
      },
    );
  },
};
