/** A list of numbers as pairs: the gap since the previous run, then the length of a run of consecutive ones. */
export type Runs = readonly number[];

export function toRuns(numbers: readonly number[]): Runs {
  const runs: number[] = [];
  let end = 0;
  for (const number of numbers) {
    if (number === end && runs.length > 0) runs.push((runs.pop() ?? 0) + 1);
    else runs.push(number - end, 1);
    end = number + 1;
  }
  return runs;
}

export function fromRuns(runs: Runs): number[] {
  const numbers: number[] = [];
  let next = 0;
  for (let at = 0; at < runs.length; at += 2) {
    next += runs[at] ?? 0;
    for (let left = runs[at + 1] ?? 0; left > 0; left--) numbers.push(next++);
  }
  return numbers;
}

/** For fast tests of membership: entry `n` is 1 if `n` is listed. */
export function flagsFromRuns(runs: Runs, size: number): Uint8Array {
  const flags = new Uint8Array(size);
  let next = 0;
  for (let at = 0; at < runs.length; at += 2) {
    const start = next + (runs[at] ?? 0);
    next = start + (runs[at + 1] ?? 0);
    flags.fill(1, start, next);
  }
  return flags;
}
