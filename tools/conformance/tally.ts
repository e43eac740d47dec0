/** How one function or file came out. Only `different` fails the run. */
const RESULTS = {
  same: 'same',
  untouched: 'left alone by both',
  llcMiscompiles: 'llc changes the behaviour',
  llcOverlooks: 'llc overlooks a path',
  llcFails: 'llc crashes or writes invalid MIR',
  deliberate: 'different on purpose',
  rejected: 'skipped, as llc rejects the input',
  bothAccept: 'accepted by both',
  bothReject: 'rejected by both',
  reported: 'reported, and llc puts it back',
  unreported: 'llc puts it back, but no register needs it',
  accepted: 'accepted once upgraded',
  left: 'left and named',
  different: 'DIFFERENT',
} as const;
export type Result = keyof typeof RESULTS;

/** Counts results under headings, and prints each one that comes with an explanation. */
export class Tally {
  private readonly counts = new Map<string, Map<Result, number>>();

  get hasDifference(): boolean {
    return [...this.counts.values()].some((counts) => counts.has('different'));
  }

  get isEmpty(): boolean {
    return [...this.counts.values()].every((counts) => counts.size === 1 && counts.has('rejected'));
  }

  add(heading: string, result: Result, explanation: readonly string[] = []): void {
    const counts = this.counts.get(heading) ?? new Map<Result, number>();
    this.counts.set(heading, counts.set(result, (counts.get(result) ?? 0) + 1));
    if (explanation.length > 0) console.log(`${RESULTS[result]}: ${heading}: ${explanation.join('\n    ')}`);
  }

  summary(): string {
    const lines = [...this.counts].map(([heading, counts]) => {
      const rows = (Object.keys(RESULTS) as Result[]).filter((result) => counts.has(result) || result === 'different');
      return [heading, ...rows.map((result) => `${String(counts.get(result) ?? 0).padStart(8)}  ${RESULTS[result]}`)];
    });
    return lines.flat().join('\n');
  }
}
