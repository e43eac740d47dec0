// Sets of releases, as bit masks in which release N is bit N.
import { DESCRIBED_RELEASE, NEWEST_RELEASE, OLDEST_RELEASE } from '../model';

export type Releases = number;

/** Whatever follows the last release that is known. */
export const TRUNK = DESCRIBED_RELEASE + 1;
export const EVERY_RELEASE = between(OLDEST_RELEASE, TRUNK);

export function between(first: number, last: number): Releases {
  return (2 << last) - (1 << first);
}

export function since(first: number): Releases {
  return between(first, TRUNK);
}

export function until(last: number): Releases {
  return between(OLDEST_RELEASE, last);
}

export function includes(releases: Releases, release: number): boolean {
  return (releases & (1 << release)) !== 0;
}

/** -1 for the empty set. */
export function newestOf(releases: Releases): number {
  return 31 - Math.clz32(releases);
}

export function oldestOf(releases: Releases): number {
  return newestOf(releases & -releases);
}

/** Such as `LLVM 15 to 20` or `LLVM 13 and later`. */
export function describeReleases(releases: Releases): string {
  const [first, last] = [oldestOf(releases), newestOf(releases)];
  if (first === TRUNK) return `LLVM after ${DESCRIBED_RELEASE}`;
  if (last === TRUNK) return `LLVM ${first} and later`;
  if (first === last) return `LLVM ${first}`;
  return first === OLDEST_RELEASE ? `LLVM up to ${last}` : `LLVM ${first} to ${last}`;
}

/** What the newest release has, the later ones are taken to have too. */
export function withTrunk(releases: Releases): Releases {
  return includes(releases, NEWEST_RELEASE) ? releases | since(DESCRIBED_RELEASE) : releases;
}
