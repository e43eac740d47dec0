import { LineCache } from './body/line-cache';
import { afterBodyEdit } from './container/body-edit';
import { parseDocument } from './container/document';
import { splitDocuments, type Chunk } from './container/split';
import { indexAt } from './span';
import { commonEnds, detached } from './text';
import type { Document, SourceFile } from './tree';

const chunksOf = new WeakMap<Document, Chunk>();

/**
 * Parses any text. With the tree of an earlier version, it keeps the documents and statements that did not change;
 * the result is the same as without.
 */
export function parseFile(text: string, previous?: SourceFile): SourceFile {
  const lines = new LineCache();
  const documents =
    previous === undefined
      ? splitDocuments(text).map((chunk) => parseChunk(chunk, lines))
      : (reparseOneBody(text, previous) ?? reparse(splitDocuments(text), previous, lines));
  let offset = 0;
  const starts = documents.map((document) => (offset += document.text.length) - document.text.length);
  return { text, documents, starts };
}

function reparseOneBody(text: string, previous: SourceFile): Document[] | undefined {
  const { prefix, suffix } = commonEnds(previous.text, text);
  const index = indexAt(previous.starts, prefix);
  const old = previous.documents[index];
  const start = previous.starts[index] ?? 0;
  const changed = { start: prefix - start, end: previous.text.length - suffix - start };
  if (old?.kind !== 'function' || changed.end >= old.text.length) return undefined;
  const own = ownText(text.slice(start, start + old.text.length + text.length - previous.text.length), previous);
  const document = afterBodyEdit(old, own, changed);
  if (document === undefined) return undefined;
  chunksOf.set(document, { ...(chunksOf.get(old) as Chunk), text: own });
  return previous.documents.with(index, document);
}

/** A small document gets a copy of its text, or it would keep this whole version of the file alive. */
function ownText(slice: string, file: SourceFile): string {
  return slice.length < file.text.length / 2 ? detached(slice) : slice;
}

function reparse(chunks: readonly Chunk[], previous: SourceFile, lines: LineCache): Document[] {
  const old = previous.documents;
  const shorter = Math.min(old.length, chunks.length);
  let head = 0;
  while (head < shorter && isSame(old[head], chunks[head])) head++;
  let tail = 0;
  while (head + tail < shorter && isSame(old.at(-1 - tail), chunks.at(-1 - tail))) tail++;

  const replaced = old.slice(head, old.length - tail);
  // Hashing a long text costs more than this can save when one document has changed.
  const byText = new Map(replaced.length > 1 ? replaced.map((document) => [document.text, document]) : []);
  const changed = chunks.slice(head, chunks.length - tail).map((chunk, index) => {
    const moved = byText.size > 0 ? byText.get(chunk.text) : undefined;
    if (moved !== undefined && isSame(moved, chunk) && byText.delete(chunk.text)) return moved;
    return parseChunk({ ...chunk, text: ownText(chunk.text, previous) }, lines, replaced[index]);
  });
  return old.slice(0, head).concat(changed, old.slice(old.length - tail));
}

function isSame(document: Document | undefined, chunk: Chunk | undefined): boolean {
  const parsed = document && chunksOf.get(document);
  return parsed?.role === chunk?.role && parsed?.partName === chunk?.partName && parsed?.text === chunk?.text;
}

function parseChunk(chunk: Chunk, lines: LineCache, previous?: Document): Document {
  const document = parseDocument(chunk, previous?.kind === 'function' ? previous : undefined, lines);
  chunksOf.set(document, chunk);
  return document;
}
