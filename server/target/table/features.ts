// Resolves a processor and an `-mattr` string to features, as llc does.
import { item, type Container } from './container';
import type { SubtargetsSection } from './format';

/** From LLVM 22's name for a feature that users set to the name that older releases have for it. */
const FORMER_NAMES: Readonly<Record<string, string>> = {
  sramecc: 'sram-ecc',
};

export class FeatureTable {
  readonly section: SubtargetsSection;
  private readonly names: readonly string[];
  private readonly featuresOf: (processor: number) => readonly number[];

  constructor(container: Container) {
    this.section = container.json('subtargets') as SubtargetsSection;
    this.names = [...this.section.features, ...this.section.laterFeatures];
    this.featuresOf = container.column('processorFeatures', (row: number[]) => row);
  }

  /** `processor` is -1 for none. Unknown features are ignored. */
  resolve(processor: number, flags: readonly string[], { hsa }: { hsa: boolean }): Set<string> {
    const enabled = new Set(processor < 0 ? [] : this.featuresOf(processor));
    if (hsa) for (const feature of this.section.hsaFeatures) enabled.add(feature);
    for (const flag of flags) {
      const feature = this.section.features.indexOf(flag.replace(/^[+-]/, ''));
      if (feature < 0) continue;
      // LLVM reads a name without a sign as one to turn off.
      if (flag.startsWith('+')) this.enable(enabled, feature);
      else this.disable(enabled, feature);
    }
    const names = new Set(Array.from(enabled, (feature) => item(this.names, feature)));
    for (const [name, former] of Object.entries(FORMER_NAMES)) if (names.has(former)) names.add(name);
    return names;
  }

  private enable(enabled: Set<number>, feature: number): void {
    enabled.add(feature);
    for (const implied of item(this.section.implied, feature)) this.enable(enabled, implied);
  }

  private disable(enabled: Set<number>, feature: number): void {
    enabled.delete(feature);
    for (const [other, implied] of this.section.implied.entries())
      if (implied.includes(feature)) this.disable(enabled, other);
  }
}
