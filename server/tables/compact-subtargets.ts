import type { Target } from '../target/model';
import { variantKey, type SubtargetsSection, type Variant } from '../target/table/format';
import type { ContainerWriter } from './container-writer';
import type { Dump } from './dump';
import { HSA_TRIPLE, OLDEST_HSA_PROCESSOR, PLAIN_TRIPLE } from './run-dumper';

/** Features that choose how to compile, not what the hardware has, so that a release without them does not. */
const CHOICES = new Set(['real-true16']);

/** Processors that the newest release has dropped, with the nearest that it has. */
const SUCCESSORS: Readonly<Record<string, string>> = { gfx940: 'gfx942', gfx941: 'gfx942' };

export function writeSubtargets(writer: ContainerWriter, dump: Dump, newest: Target | undefined): void {
  const features = Object.keys(dump.features);
  const processors = Object.keys(dump.processors);
  const borrows = dump.architecture === 'amdgpu' && newest !== undefined && newest.release > dump.release;
  const laterFeatures = borrows
    ? newest.featureNames().filter((one) => !(one in dump.features) && !CHOICES.has(one))
    : [];
  const allFeatures = [...features, ...laterFeatures];
  const numbered = (names: readonly string[]): number[] => names.map((name) => allFeatures.indexOf(name));
  const section: SubtargetsSection = {
    features,
    laterFeatures,
    implied: Object.values(dump.features).map(numbered),
    hsaFeatures: numbered(hsaFeatures(dump)),
    processors,
    variants: variants(dump),
  };
  writer.json('subtargets', section);
  writer.column(
    'processorFeatures',
    processors.map((processor) => {
      const later = newest?.subtarget(PLAIN_TRIPLE, SUCCESSORS[processor] ?? processor, '');
      return numbered([...ownFeatures(dump, processor), ...laterFeatures.filter((feature) => later?.has(feature))]);
    }),
  );
}

/** As seen on a real subtarget where one was dumped, which takes in llc's defaults. */
function ownFeatures(dump: Dump, processor: string): readonly string[] {
  const seen = observedFeatures(dump, PLAIN_TRIPLE, processor);
  if (seen !== undefined) return seen;
  const closure = new Set(dump.processors[processor]);
  for (const feature of closure) for (const implied of dump.features[feature] ?? []) closure.add(implied);
  return [...closure];
}

function hsaFeatures(dump: Dump): string[] {
  const plain = observedFeatures(dump, PLAIN_TRIPLE, OLDEST_HSA_PROCESSOR);
  return observedFeatures(dump, HSA_TRIPLE, OLDEST_HSA_PROCESSOR)?.filter((feature) => !plain?.includes(feature)) ?? [];
}

function observedFeatures(dump: Dump, triple: string, cpu: string): readonly string[] | undefined {
  return dump.subtargets.find((one) => one.triple === triple && one.cpu === cpu && one.features === '')?.enabled;
}

/** Of the subtargets with one key, the first gives the classes and the last, with the most registers, the reserved. */
function variants({ architecture, subtargets }: Dump): Record<string, Variant> {
  const byKey: Record<string, Variant> = {};
  for (const { triple, cpu, enabled, operandClasses, reserved } of subtargets) {
    const key = variantKey(architecture, triple, cpu, enabled.includes('wavefrontsize32') ? 32 : 64);
    if (triple !== HSA_TRIPLE) byKey[key] = [byKey[key]?.[0] ?? operandClasses, reserved];
  }
  return byKey;
}
