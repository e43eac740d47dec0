import type { ThresholdView } from '../../shared/requests';

/**
 * The thresholds that there is room to label, `gap` registers apart. Those next to the registers in use come first,
 * as they are the ones that a change would cross.
 */
export function labelledThresholds(
  thresholds: readonly ThresholdView[],
  peakOf: (file: ThresholdView['file']) => number,
  gap: number,
): ThresholdView[] {
  const remoteness = ({ file, count }: ThresholdView): number =>
    thresholds.filter((other) => other.file === file && isBetween(other.count, count, peakOf(file))).length;
  const kept: ThresholdView[] = [];
  for (const threshold of thresholds.toSorted((a, b) => remoteness(a) - remoteness(b))) {
    if (kept.every(({ count }) => Math.abs(count - threshold.count) >= gap)) kept.push(threshold);
  }
  return kept;
}

/** A peak that equals a threshold lies below it. */
function isBetween(count: number, threshold: number, peak: number): boolean {
  return threshold < peak ? threshold < count && count < peak : peak <= count && count < threshold;
}
