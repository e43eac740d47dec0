import type { MachineFunction } from '../../ir/function';
import { memoize } from '../../syntax/memoize';
import { quoted } from '../../syntax/text';
import type { YamlEntry } from '../../syntax/tree';
import { valueAt } from '../../syntax/yaml';
import { headerSchema } from '../../target/release/header-keys';
import { keysNamed, keysOf, type MappingKind } from '../../target/release/header-values';
import { describeReleases } from '../../target/release/releases';
import type { Rule, RuleContext } from '../rule';
import { closestNames, nameFixes, NameRank, spellingFixes } from '../suggest';
import { detailsFor, headerFields, isExcluded, releaseOf, type Section } from './fields';
import { removeEntry } from './remove-entry';

export const unknownKey: Rule = {
  code: 'unknown-key',
  severity: 'error',
  stage: 'parser',
  needs: 'header',
  docs: {
    what: "The file's release does not read this key here. It is a warning if a later release does, or with your own tables.",
    why: 'llc rejects every key that it does not know.',
    bad: 'name: f\n«trackRegLiveness»: true',
    good: 'name: f\ntracksRegLiveness: true',
  },
  checkFunction(context) {
    const { strays, sections } = headerFields(context.fn);
    for (const { section, entry } of strays) reportStray(context, section, entry);
    for (const section of sections) checkAlternatives(context, section);
  },
};

/** Whether a key that no release has looks like one that its mapping lacks. */
export function hasMisspeltKey(fn: MachineFunction): boolean {
  const release = releaseOf(fn.context.file);
  const absentIn = memoize((section: Section) => absentKeys(section, release));
  return headerFields(fn).strays.some(
    ({ section, entry: { key } }) =>
      keysNamed(section.kind, key.text).length === 0 && closestNames(key.text, absentIn(section)).length > 0,
  );
}

function absentKeys({ kind, node }: Section, release: number): string[] {
  return keysOf(kind, release).flatMap(({ name }) => (valueAt(node, name) === undefined ? name : []));
}

function reportStray(context: RuleContext, section: Section, entry: YamlEntry): void {
  const { key } = entry;
  const { file } = context.fn.context;
  const release = releaseOf(file);
  const known = keysNamed(section.kind, key.text);
  const removal = (): ReturnType<typeof removeEntry> => removeEntry(context.fn.document.text, section, entry);
  const excluded = known.find((each) => isExcluded(each, section))?.unless;
  if (excluded !== undefined) {
    context.report(key, `an object with \`${excluded.join(': ')}\` has no \`${key.text}\``, { fixes: removal });
    return;
  }

  const readers = known.reduce((releases, each) => releases | each.releases, 0);
  const details = detailsFor(file, readers, `the key ${quoted(key.text)}`);
  if (readers !== 0) {
    const message = `only ${describeReleases(readers)} reads \`${key.text}\`, not ${describeReleases(1 << release)}`;
    context.report(key, message, { ...details, fixes: removal });
    return;
  }
  const homes = homesOf(headerSchema(context.target.architecture)).get(key.text) ?? new Set();
  const hint = homes.size === 1 ? `; it is a key of ${[...homes][0]}` : '';
  context.report(key, `${section.kind.title} has no key ${quoted(key.text)}${hint}`, {
    ...details,
    fixes: () => {
      const absent = absentKeys(section, release);
      const longer = absent.filter((name) => name.startsWith(key.text));
      const spellings = [...nameFixes(key, longer, NameRank.Suffixed), ...spellingFixes(key, key.text, absent)];
      // The value of a key with a typo is wanted, and may be the whole body.
      if (spellings.some(({ restores }) => restores)) return spellings;
      return [...spellings, ...removal().map((fix) => ({ ...fix, rank: NameRank.Spelling }))];
    },
  });
}

function checkAlternatives(context: RuleContext, section: Section): void {
  const { kind, node } = section;
  if (kind.oneOf === undefined || node.kind !== 'mapping') return;
  const [first, ...others] = node.entries.filter(({ key }) => kind.oneOf?.includes(key.text));
  const second = others.find(({ key }) => key.text !== first?.key.text);
  if (second === undefined) return;
  context.report(second.key, `${kind.title} takes \`${kind.oneOf.join('` or `')}\`, not both`, {
    fixes: () => removeEntry(context.fn.document.text, section, second),
  });
}

/** By key, the titles of the mappings that do have it: a wrong indent is the usual cause. */
const homesOf = memoize((schema: MappingKind) => {
  const homes = new Map<string, Set<string>>();
  const add = (mapping: MappingKind): void => {
    for (const { name, value } of mapping.keys) {
      homes.set(name, (homes.get(name) ?? new Set<string>()).add(mapping.title));
      const inner = value.kind === 'list' ? value.item : value;
      if (inner.kind === 'mapping') add(inner);
    }
  };
  add(schema);
  return homes;
});
