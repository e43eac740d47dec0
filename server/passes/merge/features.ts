import type { MachineFunction } from '../../ir/function';
import type { Subtarget } from '../../target/model';
import { isOptnone } from '../pass';
import type { Blocker } from './blockers';

/** Why llc does not run the pass on a function at all. */
export function findPassBlocker(fn: MachineFunction): Blocker | undefined {
  if (isOptnone(fn)) return { reason: 'optnone' };
  return isTurnedOff('load-store-opt', fn.subtarget) ? { reason: 'pass-disabled' } : undefined;
}

/** With XNACK a faulting load is run again, so it must not have overwritten its own address. */
export function mayReplayLoads(subtarget: Subtarget): boolean {
  return subtarget.has('xnack-support') && !isTurnedOff('xnack', subtarget);
}

/** For features that count as on unless the last word on them is a minus. */
function isTurnedOff(feature: string, { features }: Subtarget): boolean {
  return features.split(',').findLast((word) => word.slice(1) === feature) === `-${feature}`;
}
