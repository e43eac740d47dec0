// What the RUN lines and the IR module say about the release that a file was written for.
import { memoize } from '../../syntax/memoize';
import type { ModuleDocument } from '../../syntax/tree';
import type { SubtargetRequest } from '../context/requests';
import { DESCRIBED_RELEASE, type Architecture } from '../model';
import { releasesKnowing } from '../release-index';
import { mayBeNewProcessor } from './relatives';
import { between, since, until, withTrunk, type Releases } from './releases';

export interface Surroundings {
  /** Each is something that only these releases take. */
  readonly markers: readonly Releases[];
  /** Each is something typical of these releases, though others may take it too. */
  readonly signs: readonly Releases[];
}

const MARCH_ERA = until(17);
const TYPED_POINTER_ERA = until(16);
const OPAQUE_POINTERS = since(13);
const TYPED_POINTER = /^[^;"\r\n]*[\w)\]>}]\*[\s,)*]/m;
const OPAQUE_POINTER = /^[^;"\r\n]*[\s(]ptr[\s,)]/m;
/** AMDGPU's data layout, by the first of these that it matches. */
const LAYOUTS: readonly (readonly [RegExp, Releases])[] = [
  [/^e-m:e-/, since(22)],
  [/-p8:128:128:128:48/, between(21, 21)],
  [/-p9:/, between(18, 20)],
  [/-p8:/, between(17, 17)],
  [/-G1/, between(12, 16)],
  [/-ni:7/, between(9, 11)],
  [/^e-p/, until(8)],
];
const AFTER_THE_TABLES = since(DESCRIBED_RELEASE);

interface ModuleFacts extends Surroundings {
  readonly layout: Releases | undefined;
  readonly processors: readonly string[];
}

export function surroundings(
  architecture: Architecture,
  document: ModuleDocument | undefined,
  requests: readonly SubtargetRequest[],
  clues?: Surroundings,
): Surroundings {
  const module = document && moduleFacts(document);
  const markers = [...(module?.markers ?? []), ...(clues?.markers ?? [])];
  const signs = [...(module?.signs ?? []), ...(clues?.signs ?? [])];
  if (architecture === 'amdgpu' && module?.layout !== undefined) {
    signs.push(module.layout);
    // A test may keep an old layout, but in a log llc has put its own.
    if (clues !== undefined) markers.push(module.layout);
  }
  if (requests.some((request) => request.usesMarch)) signs.push(MARCH_ERA);

  const decisive = requests.some((request) => request.trunk) ? [AFTER_THE_TABLES] : [];
  for (const cpu of new Set(requests.map((request) => request.cpu ?? '').concat(module?.processors ?? []))) {
    const known = withTrunk(releasesKnowing(architecture, 'processor', cpu));
    if (known === 0 && mayBeNewProcessor(cpu)) decisive.push(AFTER_THE_TABLES);
    else if (known !== 0) (known & AFTER_THE_TABLES ? markers : decisive).push(known);
  }
  return { markers: markers.concat(decisive), signs: signs.concat(decisive) };
}

const moduleFacts = memoize(({ text, outline }: ModuleDocument): ModuleFacts => {
  const processors = new Set(Array.from(text.matchAll(/"target-cpu"="([\w-]+)"/g), ([, cpu = '']) => cpu));
  return {
    markers: OPAQUE_POINTER.test(text) ? [OPAQUE_POINTERS] : [],
    signs: text.includes('*') && TYPED_POINTER.test(text) ? [TYPED_POINTER_ERA] : [],
    layout: LAYOUTS.find(([pattern]) => pattern.test(outline.dataLayout ?? ''))?.[1],
    processors: [...processors],
  };
});
