import type { Name } from '../../syntax/span';
import { lineBreakOf, quoted } from '../../syntax/text';
import type { YamlMapping } from '../../syntax/tree';
import type { Rule } from '../rule';
import { headerFields } from './fields';
import { removeEntry } from './remove-entry';

const FIRST_STRICT_RELEASE = 17;
const SHORT_MAPPING = 8;

export const duplicateKey: Rule = {
  code: 'duplicate-key',
  severity: 'error',
  stage: 'parser',
  needs: 'header',
  docs: {
    what: 'A mapping has the same key twice. It is a warning up to LLVM 16, which takes the last.',
    why: 'llc rejects the file. A second `name` usually means that a `---` is missing between two functions.',
    bad: 'name: f\nlegalized: true\n«legalized»: false',
    good: 'name: f\nlegalized: true',
  },
  checkFunction(context) {
    const severity = context.target.release < FIRST_STRICT_RELEASE ? 'warning' : 'error';
    for (const section of headerFields(context.fn).sections) {
      if (section.node.kind !== 'mapping' || !mayRepeatKey(section.node)) continue;
      const seen = new Map<string, Name>();
      for (const entry of section.node.entries) {
        const { key } = entry;
        const first = seen.get(key.text);
        if (first === undefined) {
          seen.set(key.text, key);
          continue;
        }
        const related = [{ start: first.start, end: first.end, message: 'the first one' }];
        if (section.node === context.fn.document.header && key.text === 'name' && seen.has('body')) {
          const marker = { start: key.start, end: key.start, text: `---${lineBreakOf(context.fn.document.text)}` };
          context.report(key, 'another function starts here without a `---`', {
            severity,
            related,
            fixes: () => [{ title: 'Insert `---`', safety: 'unsafe', restores: true, edits: [marker] }],
          });
          // The keys that follow are the next function's.
          break;
        }
        context.report(key, `${section.kind.title} already has ${quoted(key.text)}`, {
          severity,
          related,
          fixes: () => removeEntry(context.fn.document.text, section, entry),
        });
      }
    }
  },
};

/** A list of registers has thousands of short mappings, which are not worth an index each. */
function mayRepeatKey({ entries }: YamlMapping): boolean {
  if (entries.length > SHORT_MAPPING) return true;
  for (let later = 1; later < entries.length; later++) {
    for (let earlier = 0; earlier < later; earlier++)
      if (entries[earlier]?.key.text === entries[later]?.key.text) return true;
  }
  return false;
}
