// What a function's header says about the release that it was written for.
import type { YamlMapping, YamlNode } from '../../syntax/tree';
import { valueAt } from '../../syntax/yaml';
import { NEWEST_RELEASE } from '../model';
import { headerSchema } from './header-keys';
import { keysNamed, releasesReading, type ValueKind } from './header-values';
import { EVERY_RELEASE, includes, oldestOf, until, type Releases } from './releases';

type Count = (releases: Releases) => void;

/** llc prints each of these in every function from the first release that has it, unless told to simplify. */
const ALWAYS_PRINTED =
  'callSites debugValueSubstitutions failsVerification callsEHReturn debugInstrRef isOutlined noPhis hasEHContTarget'.split(
    ' ',
  );

export function forEachHeaderMarker(header: YamlMapping, marker: Count, sign: Count): void {
  // AMDGPU has the most keys, and those of the other targets' `machineFunctionInfo` say nothing here.
  const schema = headerSchema('amdgpu');
  visit(schema, header, marker, sign);
  // Nobody writes this key by hand, so the header was printed, by a release that lacks what it lacks.
  if (valueAt(header, 'exposesReturnsTwice') === undefined) return;
  const lacking = ALWAYS_PRINTED.find((name) => valueAt(header, name) === undefined);
  const [key] = lacking === undefined ? [] : keysNamed(schema, lacking);
  if (key !== undefined) sign(until(oldestOf(key.releases) - 1));
}

function visit(kind: ValueKind, node: YamlNode, marker: Count, sign: Count): void {
  if (kind.kind === 'list' && node.kind === 'sequence') {
    for (const item of node.items) visit(kind.item, item, marker, sign);
  }
  if (kind.kind !== 'mapping' || node.kind !== 'mapping') return;
  for (const { key: name, value } of node.entries) {
    const keys = keysNamed(kind, name.text);
    let knowing = 0;
    let reading = 0;
    for (const key of keys) {
      knowing |= key.releases;
      reading |= key.releases & releasesReading(key.value, value);
    }
    const newest = keys.at(-1);
    if (newest === undefined) continue;
    if (reading !== EVERY_RELEASE) marker(reading || knowing);
    // A number that is off may be a slip, but a retired key or the former kind of value is none.
    const retired =
      !includes(knowing, NEWEST_RELEASE) || (reading !== 0 && newest.value.kind === 'list' && keys.length > 1);
    if (retired && !includes(reading, NEWEST_RELEASE)) sign(reading || knowing);
    visit(newest.value, value, marker, sign);
  }
}
