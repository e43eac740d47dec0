import { memoize } from '../../syntax/memoize';
import { valueAt } from '../../syntax/yaml';
import { includes } from '../../target/release/releases';
import type { Rule } from '../rule';
import { closestNames } from '../suggest';
import { headerFields, isExcluded, releaseOf, type Section } from './fields';

const requiredKeys = memoize(({ keys }: Section['kind']) => keys.filter(({ required }) => required));

export const missingKey: Rule = {
  code: 'missing-key',
  severity: 'error',
  stage: 'parser',
  needs: 'header',
  docs: {
    what: 'A mapping lacks a key that has no default, such as the `size` of a stack object.',
    why: 'llc rejects the file.',
    bad: 'name: f\nstack:\n  - { «id»: 0, alignment: 4 }',
    good: 'name: f\nstack:\n  - { id: 0, size: 4, alignment: 4 }',
  },
  checkFunction(context) {
    const { fn } = context;
    const { sections, strays, misshapen } = headerFields(fn);
    const release = releaseOf(fn.context.file);
    // A key that is misspelt, or that rests on a bad `type`, is not reported a second time.
    const strayKeys = new Map<Section, string[]>();
    for (const { section, entry } of strays) {
      const keys = strayKeys.get(section);
      if (keys === undefined) strayKeys.set(section, [entry.key.text]);
      else keys.push(entry.key.text);
    }
    const untyped = new Set(misshapen.flatMap(({ section, entry }) => (entry.key.text === 'type' ? section : [])));

    for (const section of sections) {
      const { kind, node, span } = section;
      if (node === fn.document.header && fn.document.problems.length > 0) continue;
      if (kind.oneOf === undefined && requiredKeys(kind).every(({ name }) => valueAt(node, name))) continue;
      const lacks = (name: string): boolean =>
        valueAt(node, name) === undefined && closestNames(name, strayKeys.get(section) ?? []).length === 0;
      const missing = requiredKeys(kind)
        .filter((key) => includes(key.releases, release) && lacks(key.name))
        .filter((key) => !isExcluded(key, section) && !(key.unless !== undefined && untyped.has(section)))
        .map((key) => key.name);
      if (missing.length > 0) context.report(span, `${kind.title} needs \`${missing.join('` and `')}\``);
      else if (kind.oneOf?.every(lacks)) context.report(span, `${kind.title} needs \`${kind.oneOf.join('` or `')}\``);
    }
  },
};
