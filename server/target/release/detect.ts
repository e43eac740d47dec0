// Finds the release that a file was written for: the newest of those that take most of it.
import { bundledReleases } from '../load';
import { DESCRIBED_RELEASE, NEWEST_RELEASE, type Architecture } from '../model';
import { FACT_KINDS, type Census, type Tally } from './census';
import { fitOf, type Fit } from './fit';
import { between, EVERY_RELEASE, includes, newestOf, oldestOf, TRUNK, type Releases } from './releases';
import type { Surroundings } from './surroundings';

interface Evidence extends Fit {
  readonly count: number;
}

/** What each occurrence costs a release that does not take it. A slip can look old, but hardly ever new. */
const COST = { tolerated: 1, tooOld: 100, tooNew: 400 };
/** The same line pasted many times says little more than it does twice. */
const MOST_REPEATS = 2;
/** With no other sign, so many lines must be off before the newest release is given up. */
const LINES_THAT_CONVINCE = 2;

/** Files of these are about as common as those of the newest tables, and have no sign that sets them apart. */
const NEIGHBOURS = between(NEWEST_RELEASE - 1, DESCRIBED_RELEASE);

const fits = new WeakMap<Tally, { architecture: Architecture; fit: Fit }>();

export interface Detection {
  /** Undefined where nothing speaks for one release more than for the newest. */
  readonly release: number | undefined;
  /** Those that the file may as well be for, if it turns out to differ in what no marker shows. */
  readonly alternatives: Releases;
}

export function detectRelease(architecture: Architecture, census: Census, surroundings: Surroundings): Detection {
  const evidence = gatherEvidence(architecture, census, surroundings);
  const range = cheapest([...bundledReleases(architecture), DESCRIBED_RELEASE, TRUNK], evidence);
  const signs = [...census.signs.keys(), ...surroundings.signs].sort((a, b) => b - a);
  // The verifier has grown stricter in ways that no marker shows, so an old file is best held to its own time.
  const narrowed = signs.reduce((releases, sign) => releases & sign || releases, range);
  const hasSign = signs.some((sign) => (sign & range) !== 0);
  const alternatives = hasSign ? narrowed : range & NEIGHBOURS;
  if (includes(range, NEWEST_RELEASE))
    return { release: oldestOf(range) === NEWEST_RELEASE ? NEWEST_RELEASE : undefined, alternatives };

  const newest = newestOf(range);
  const telling = evidence
    .filter(({ exact, tolerated }) => exact !== 0 && includes(tolerated, newest) && !includes(exact, NEWEST_RELEASE))
    .reduce((lines, { count, deliberate }) => lines + (deliberate ? LINES_THAT_CONVINCE : count), 0);
  if (telling < LINES_THAT_CONVINCE && !hasSign) return { release: undefined, alternatives };
  return { release: includes(narrowed, DESCRIBED_RELEASE) ? DESCRIBED_RELEASE : newestOf(narrowed), alternatives };
}

function gatherEvidence(architecture: Architecture, census: Census, surroundings: Surroundings): Evidence[] {
  const evidence: Evidence[] = [];
  const add = (fit: Fit, count: number): void => {
    // What no release takes is an error in all of them.
    if (fit.tolerated !== 0 && fit.exact !== EVERY_RELEASE)
      evidence.push({ ...fit, count: Math.min(count, MOST_REPEATS) });
  };
  for (const kind of FACT_KINDS) {
    for (const [fact, tally] of census.facts(kind)) {
      let known = fits.get(tally);
      if (known?.architecture !== architecture) {
        known = { architecture, fit: fitOf(architecture, kind, fact) };
        fits.set(tally, known);
      }
      add(known.fit, tally.count);
    }
  }
  for (const [releases, count] of census.markers) add({ exact: releases, tolerated: releases }, count);
  for (const releases of surroundings.markers) add({ exact: releases, tolerated: releases }, MOST_REPEATS);
  return evidence;
}

function cheapest(candidates: readonly number[], evidence: readonly Evidence[]): Releases {
  let range = 0;
  let least = Infinity;
  for (const release of candidates) {
    let cost = 0;
    for (const item of evidence) cost += costOf(item, release) * item.count;
    if (cost < least) [range, least] = [0, cost];
    if (cost === least) range |= 1 << release;
  }
  return range;
}

function costOf({ exact, tolerated }: Fit, release: number): number {
  if (includes(exact, release)) return 0;
  if (includes(tolerated, release)) return COST.tolerated;
  return release < oldestOf(tolerated) ? COST.tooNew : COST.tooOld;
}
