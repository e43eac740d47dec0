import type { Span } from '../../syntax/span';
import type { SourceFile } from '../../syntax/tree';

export interface PartRange {
  /** The name after its `split-file` separator. */
  readonly name: string | undefined;
  /** Its documents, `first` up to but not including `last`. The first part also takes what precedes any separator. */
  readonly first: number;
  readonly last: number;
  /** Its own text, from its separator on. */
  readonly span: Span;
}

/** The `split-file` parts of a file, or the whole file as one part. */
export function splitParts(file: SourceFile): PartRange[] {
  const separators: { name: string | undefined; index: number }[] = [];
  file.documents.forEach((document, index) => {
    if (document.kind === 'trivia' && document.partName !== undefined)
      separators.push({ name: document.partName, index });
  });
  if (separators.length === 0) separators.push({ name: undefined, index: 0 });
  return separators.map(({ name, index }, position) => {
    const last = separators[position + 1]?.index ?? file.documents.length;
    const span = { start: file.starts[index] ?? 0, end: file.starts[last] ?? file.text.length };
    return { name, first: position === 0 ? 0 : index, last, span };
  });
}
