// Cuts a file into the texts of its documents.
import { isLineBreak, lineEnd, nextLineStart } from '../text';

export interface Chunk {
  readonly text: string;
  /**
   * `whole` is a file with no markers, which may be a pasted snippet. `other` is what `split-file` keeps from llc:
   * its separators, the lines before the first, and the parts that are not MIR.
   */
  readonly role: 'yaml' | 'whole' | 'other';
  readonly partName?: string;
}

const SEPARATOR = /(?<=^|[\r\n])\uFEFF?(?:[^\r\n]|\/\/)--- +([^\r\n]*)/g;
const DUMP_TITLE = '# Machine code for function ';

export function splitDocuments(text: string): Chunk[] {
  const separators = text.includes('split-file') ? [...text.matchAll(SEPARATOR)] : [];
  if (separators[0] === undefined) return splitPart(text);
  const preamble: Chunk[] =
    separators[0].index > 0 ? [{ text: text.slice(0, separators[0].index), role: 'other' }] : [];
  return preamble.concat(
    separators.flatMap((separator, index): Chunk[] => {
      const partName = (separator[1] ?? '').trim();
      const start = nextLineStart(text, separator.index);
      const part = text.slice(start, separators[index + 1]?.index);
      const isMir = partName.endsWith('.mir') || !partName.includes('.');
      const head: Chunk = { text: text.slice(separator.index, start), role: 'other', partName };
      return [head].concat(isMir || part === '' ? splitPart(part) : { text: part, role: 'other' });
    }),
  );
}

/** Whether `---` or `...` at `offset` is a YAML marker, given that it starts a line. */
export function isMarkerAt(text: string, offset: number, marker: string): boolean {
  return text.startsWith(marker, offset) && /^[ \t\r\n]?$/.test(text.charAt(offset + marker.length));
}

function splitPart(text: string): Chunk[] {
  const opening = lineStartsOf(text, '---').filter((offset) => isMarkerAt(text, offset, '---'));
  const closing = lineStartsOf(text, '...').filter((offset) => isMarkerAt(text, offset, '...'));
  if (opening.length + closing.length === 0) return cut(text, lineStartsOf(text, DUMP_TITLE), 'whole');
  // Text after `...` starts a new document, even on the marker's own line.
  const ends = closing.map((offset) =>
    text.slice(offset + 3, lineEnd(text, offset)).trim() === '' ? nextLineStart(text, offset) : offset + 3,
  );
  const boundaries = opening.concat(ends).sort((a, b) => a - b);
  return cut(text, boundaries, 'yaml');
}

function lineStartsOf(text: string, prefix: string): number[] {
  const offsets: number[] = [];
  const first = text.startsWith('\uFEFF') ? 1 : 0;
  for (let at = text.indexOf(prefix); at >= 0; at = text.indexOf(prefix, lineEnd(text, at))) {
    if (at === first || isLineBreak(text.charCodeAt(at - 1))) offsets.push(at);
  }
  return offsets;
}

function cut(text: string, offsets: readonly number[], role: Chunk['role']): Chunk[] {
  return [0]
    .concat(offsets)
    .map((start, index) => ({ text: text.slice(start, offsets[index]), role }))
    .filter((chunk) => chunk.text !== '');
}
