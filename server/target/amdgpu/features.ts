import type { Subtarget } from '../model';

/** Code that does not turn XNACK off must also run with it, where an access that faults is run again. */
export function mayUseXnack(subtarget: Subtarget): boolean {
  return subtarget.has('xnack-support') && !isTurnedOff('xnack', subtarget);
}

/** For features that count as on unless the last word on them is a minus. */
export function isTurnedOff(feature: string, { features }: Subtarget): boolean {
  return features.split(',').findLast((word) => word.slice(1) === feature) === `-${feature}`;
}
