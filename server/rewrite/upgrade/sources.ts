// Which releases a file may have been written for.
import type { SourceFile } from '../../syntax/tree';
import type { FilePart } from '../../target/context/model';
import { bundledReleases, bundledTarget, targetOf } from '../../target/load';
import type { Target } from '../../target/model';
import { releasesKnowing } from '../../target/release-index';
import { Census, FACT_KINDS } from '../../target/release/census';
import { fitOf } from '../../target/release/fit';
import { EVERY_RELEASE, includes, type Releases } from '../../target/release/releases';
import { surroundings } from '../../target/release/surroundings';

export interface Sources {
  /** The likeliest first. A line is rewritten only if all of them that can read it agree. */
  readonly targets: readonly Target[];
  /** Whether the file may be for the target already, so that a line which the target reads must stay. */
  readonly settled: boolean;
}

/** Undefined if the file is for a later release than the target. */
export function sourcesOf(file: SourceFile, part: FilePart, to: Target): Sources | undefined {
  const { target, releaseOrigin } = part.context;
  if (releaseOrigin !== 'detected' && releaseOrigin !== 'default') {
    if (target.release > to.release) return undefined;
    return target === to ? { targets: [], settled: true } : { targets: [target], settled: false };
  }
  const plausible = plausibleReleases(file, part);
  const earlier = earlierTargets(to);
  // The bundled tables of the target's own release are a source for a table of the user's.
  const own = targetOf(to.architecture, to.release);
  if (own === to && includes(plausible, to.release)) return { targets: earlier, settled: true };
  const targets = (own === undefined ? earlier : [own, ...earlier]).filter(({ release }) =>
    includes(plausible, release),
  );
  if (target.release <= to.release) return { targets: [...new Set([target, ...targets])], settled: false };
  return targets.length > 0 ? { targets, settled: false } : undefined;
}

/** Newest first. */
export function earlierTargets({ architecture, release }: Target): Target[] {
  return bundledReleases(architecture)
    .filter((each) => each < release)
    .map((each) => bundledTarget(architecture, each) as Target)
    .reverse();
}

/** Detection picks one release. These are all that take whatever that one takes of the file. */
function plausibleReleases(file: SourceFile, { first, last, context }: FilePart): Releases {
  const { architecture, release } = context.target;
  const documents = file.documents.slice(first, last);
  const census = new Census();
  census.update(documents);
  const { markers, signs } = surroundings(
    architecture,
    documents.find((document) => document.kind === 'module'),
    [],
  );
  const evidence = [
    ...FACT_KINDS.flatMap((kind) => Array.from(census.facts(kind), ([fact]) => fitOf(architecture, kind, fact).exact)),
    ...context.subtargets.map(({ cpu }) => releasesKnowing(architecture, 'processor', cpu)),
    ...[...census.markers.keys(), ...census.signs.keys(), ...markers, ...signs],
  ];
  return evidence.filter((releases) => includes(releases, release)).reduce((a, b) => a & b, EVERY_RELEASE);
}
