import type { Rule } from '../../rule';
import { shown } from '../../wording';
import { SINCE } from '../since';

export const oversizedInsert: Rule = {
  code: 'oversized-insert',
  severity: 'error',
  stage: 'verifier',
  local: true,
  restsOnTables: true,
  docs: {
    what: 'INSERT_SUBREG inserts a value that is wider than the part it goes into.',
    why: 'The index names the bits that are replaced, and the value must fit in them.',
    bad: '%0:vreg_128 = IMPLICIT_DEF\n%1:vreg_64 = IMPLICIT_DEF\n%2:vreg_128 = INSERT_SUBREG %0, «%1», %subreg.sub0',
    good: '%0:vreg_128 = IMPLICIT_DEF\n%1:vreg_64 = IMPLICIT_DEF\n%2:vreg_128 = INSERT_SUBREG %0, %1, %subreg.sub0_sub1',
  },
  appliesTo: ({ name }) => name === 'INSERT_SUBREG',
  checkInstruction(context, instruction) {
    const { architecture, release } = context.target;
    // RISC-V's sizes depend on the hardware mode.
    if (release < SINCE.insertSubregSize || architecture === 'riscv') return;
    const value = instruction.register(2);
    const index = instruction.operand(3);
    if (value?.bits === undefined || index?.kind !== 'subRegIndex') return;
    // llc measures a typed register by its type, and other targets' physical registers by classes of several sizes.
    if (value.register.virtual ? value.register.type !== undefined : architecture !== 'amdgpu') return;
    const { name, bits } = index.subRegIndex;
    if (bits <= 0 || value.bits <= bits) return;
    context.report(value.span, `${shown(value)} has ${value.bits} bits, but \`${name}\` has room for ${bits}`);
  },
};
