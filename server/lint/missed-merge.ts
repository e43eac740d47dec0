import { loadStoreOptimizer } from '../passes/merge/index';
import { opportunityRule } from './opportunities';

export const missedMerge = opportunityRule(loadStoreOptimizer, {
  code: 'missed-merge',
  severity: 'info',
  docs: {
    what: 'Loads or stores with one base address can be merged into one instruction.',
    why: 'One wide access, or one `DS_READ2` or `DS_WRITE2`, issues faster than several narrow ones. `si-load-store-opt` would make this merge.',
    bad: `
      %0:vgpr_32 = IMPLICIT_DEF
      %1:vgpr_32 = «DS_READ_B32_gfx9» %0, 0, 0, implicit $exec :: (load (s32), addrspace 3)
      %2:vgpr_32 = DS_READ_B32_gfx9 %0, 8, 0, implicit $exec :: (load (s32), addrspace 3)`,
    good: `
      %0:vgpr_32 = IMPLICIT_DEF
      %3:vreg_64 = DS_READ2_B32_gfx9 %0, 0, 2, 0, implicit $exec :: (load (s32), addrspace 3)
      %1:vgpr_32 = COPY %3.sub0
      %2:vgpr_32 = COPY killed %3.sub1`,
    fixSafety: 'The fix keeps behaviour, but changes the instructions that a test checks, so it never joins fix-all.',
  },
});
