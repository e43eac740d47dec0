// Weighs what several releases make of one site.
import type { Target } from '../../target/model';
import { describeReleases, type Releases } from '../../target/release/releases';
import { MISFIT, type Reading, type Site } from './model';

/** One way to read a site, with the releases that read it so. */
interface Opinion {
  readonly reading: Reading;
  releases: Releases;
}

/** The distinct readings of those sources that take the site; of the lenient ones only if no other does. */
export function opinionsOn(site: Site, sources: readonly Target[]): Opinion[] {
  const all = sources.map((from) => ({ reading: site.read(from), releases: 1 << from.release }));
  const best = Math.min(...all.map(({ reading }) => rankOf(reading)));
  const distinct = new Map<string, Opinion>();
  for (const opinion of all.filter(({ reading }) => rankOf(reading) === best)) {
    const { reading, releases } = opinion;
    const key = reading.kind === 'rewritten' ? JSON.stringify(reading.edits) : reading.kind;
    const same = distinct.get(key);
    if (same === undefined) distinct.set(key, opinion);
    else same.releases |= releases;
  }
  return [...distinct.values()];
}

/** The one reading that the opinions amount to. */
export function agreedReading([first, second]: readonly Opinion[]): Reading {
  if (first === undefined) return MISFIT;
  if (second === undefined) return first.reading;
  const [a, b] = [second, first].map(({ releases }) => describeReleases(releases));
  return { kind: 'left', reason: `this means one thing in ${a} and another in ${b}; name the file's release` };
}

export function isLenient(reading: Reading): boolean {
  return reading.kind === 'rewritten' && reading.lenient === true;
}

function rankOf(reading: Reading): number {
  return reading.kind === 'misfit' ? 2 : Number(isLenient(reading));
}
