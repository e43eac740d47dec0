import type { WorkingCopy } from '../ir/edit/working-copy';

/** One of llc's AMDGPU passes. It is given only functions without errors. */
export interface Pass {
  /** llc's name for it. */
  readonly name: string;
  /** Rewrites the whole function, in llc's order. */
  run(copy: WorkingCopy): void;
}
