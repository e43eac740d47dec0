import { isEnteredIndirectly } from '../../../analysis/branches';
import { tracksLiveness } from '../../../analysis/properties';
import type { Rule } from '../../rule';
import { hasPhis, reservedRegisters } from '../facts';

export const allocatableLiveIn: Rule = {
  code: 'allocatable-live-in',
  severity: 'error',
  stage: 'verifier',
  restsOnTables: true,
  perSubtarget: true,
  docs: {
    what: 'In a function with PHIs, a block other than the entry has an allocatable register as a live-in.',
    why: 'Until PHIs are eliminated, values cross blocks in virtual registers. Landing pads are exempt.',
    bad: 'bb.0:\n  liveins: $vgpr0\n  %0:vgpr_32 = COPY $vgpr0\nbb.1:\n  liveins: «$vgpr0»\n  %1:vgpr_32 = PHI %0, %bb.0',
    good: 'bb.0:\n  liveins: $vgpr0\n  %0:vgpr_32 = COPY $vgpr0\nbb.1:\n  %1:vgpr_32 = PHI %0, %bb.0',
  },
  checkBlock(context, block) {
    if (block.index === 0 || block.liveIns.length === 0 || !hasPhis(context)) return;
    // Code before the first label is reported as such, and then the first labelled block is the entry.
    if (context.fn.blocks[0]?.label === undefined || block.label?.problem !== undefined) return;
    if (!tracksLiveness(context.fn) || isEnteredIndirectly(block)) return;
    const liveIn = block.liveIns.find(
      ({ register }) => register.inAllocatableClass && reservedRegisters(context).statusOf(register) === 'free',
    );
    if (liveIn === undefined) return;
    context.report(
      liveIn.span,
      `while the function has PHIs, \`$${liveIn.register.name}\` can be a live-in only of its entry; copy it to a virtual register there`,
    );
  },
};
