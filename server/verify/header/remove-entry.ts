import type { Span } from '../../syntax/span';
import { lineStart, nextLineStart } from '../../syntax/text';
import type { YamlEntry, YamlMapping } from '../../syntax/tree';
import type { Fix } from '../rule';
import { replaceText } from '../suggest';
import type { Section } from './fields';

export function removeEntry(text: string, { node }: Section, entry: YamlEntry): Fix[] {
  const span = node.kind === 'mapping' ? entryRemoval(text, node, entry) : undefined;
  return span ? [replaceText(span, '', `Remove \`${entry.key.text}\``)] : [];
}

/** What goes with a key and its value. Nothing can where the key shares its line with a list's dash. */
export function entryRemoval(text: string, { flow, entries }: YamlMapping, entry: YamlEntry): Span | undefined {
  if (flow) {
    const index = entries.indexOf(entry);
    const previous = entries[index - 1];
    if (previous !== undefined) return { start: previous.value.end, end: entry.value.end };
    return { start: entry.key.start, end: entries[index + 1]?.key.start ?? entry.value.end };
  }
  const start = lineStart(text, entry.key.start);
  if (text.slice(start, entry.key.start).trim() !== '') return undefined;
  return { start, end: nextLineStart(text, start + text.slice(start, entry.value.end).trimEnd().length) };
}
