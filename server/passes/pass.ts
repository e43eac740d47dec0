import type { WorkingCopy } from '../ir/edit/working-copy';
import type { MachineFunction } from '../ir/function';

/** One of llc's AMDGPU passes. It is given only functions without errors. */
export interface Pass {
  /** llc's name for it. */
  readonly name: string;
  /** Why it cannot rewrite a function that has no error. */
  declines?(fn: MachineFunction): string | undefined;
  /** Rewrites the whole function, in llc's order. */
  run(copy: WorkingCopy): void;
}

export function isOptnone(fn: MachineFunction): boolean {
  return fn.context.irFunction?.attributes.has('optnone') === true;
}
