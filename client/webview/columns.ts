/**
 * For each of at most `width` equal runs of the counts, the index of its highest count. Drawing and clicking these
 * keeps every peak, however many instructions share a pixel.
 */
export function columnPeaks(counts: readonly number[], width: number): number[] {
  const columns = Math.min(counts.length, Math.max(1, Math.floor(width)));
  const peaks = new Array<number>(columns).fill(-1);
  counts.forEach((count, index) => {
    const column = Math.floor((index * columns) / counts.length);
    if (count > (counts[peaks[column] as number] ?? -1)) peaks[column] = index;
  });
  return peaks;
}

/** The smallest of 4, 8, 16 and so on that is at least the peak: register budgets are powers of two. */
export function axisTop(peak: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(4, peak)));
}
