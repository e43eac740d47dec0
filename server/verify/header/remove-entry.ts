import { lineStart, nextLineStart } from '../../syntax/text';
import type { YamlEntry } from '../../syntax/tree';
import type { Fix } from '../rule';
import type { Section } from './fields';

/** Removes a key with its value. There is no such fix where the key shares its line with a list's dash. */
export function removeEntry(text: string, { node }: Section, entry: YamlEntry): Fix[] {
  if (node.kind !== 'mapping') return [];
  const fix = (start: number, end: number): Fix[] => [
    { title: `Remove \`${entry.key.text}\``, safety: 'unsafe', edits: [{ start, end, text: '' }] },
  ];
  if (node.flow) {
    const index = node.entries.indexOf(entry);
    const previous = node.entries[index - 1];
    if (previous !== undefined) return fix(previous.value.end, entry.value.end);
    return fix(entry.key.start, node.entries[index + 1]?.key.start ?? entry.value.end);
  }
  const start = lineStart(text, entry.key.start);
  if (text.slice(start, entry.key.start).trim() !== '') return [];
  return fix(start, nextLineStart(text, start + text.slice(start, entry.value.end).trimEnd().length));
}
