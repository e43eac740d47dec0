// The outline and the foldable regions of a file. Both come from its syntax alone.
import { textOfStatement } from '../syntax/body/parse';
import { shifted, type Span } from '../syntax/span';
import { lineEnd } from '../syntax/text';
import type { FunctionDocument } from '../syntax/tree';
import type { Snapshot } from './snapshot';

export interface OutlineItem extends Span {
  readonly kind: 'module' | 'function' | 'block' | 'pass';
  readonly name: string;
  readonly detail?: string;
  readonly nameSpan: Span;
  readonly children: readonly OutlineItem[];
}

export interface Fold {
  readonly firstLine: number;
  readonly lastLine: number;
  readonly kind?: 'comment' | 'region';
}

const COMMENT_LINE = /^\uFEFF?\s*[;#]/;

export function outline({ file }: Snapshot): OutlineItem[] {
  return file.documents.flatMap((document, index): OutlineItem[] => {
    if (document.kind === 'trivia') return [];
    const start = file.starts[index] as number;
    const span = { start, end: start + document.text.trimEnd().length };
    const firstLine = { start, end: Math.min(span.end, lineEnd(file.text, start)) };
    if (document.kind === 'module')
      return [{ ...span, kind: 'module', name: 'IR module', nameSpan: firstLine, children: [] }];
    const name = document.name?.text.trim() ? document.name : undefined;
    const nameSpan = name === undefined ? firstLine : shifted(name, start);
    return [
      {
        ...span,
        kind: 'function',
        name: name?.text ?? 'unnamed function',
        nameSpan,
        children: blockItems(document, start),
      },
    ];
  });
}

export function folds(snapshot: Snapshot): Fold[] {
  const { lines, file } = snapshot;
  const regions: Span[] = outline(snapshot).flatMap((item) => [item, ...item.children]);
  for (const [index, document] of file.documents.entries()) {
    if (document.kind !== 'function') continue;
    for (const region of headerRegions(document).concat(bundleRegions(document)))
      regions.push(shifted(region, file.starts[index] as number));
  }
  const found: Fold[] = regions.map(({ start, end }) => ({
    firstLine: lines.lineOf(start),
    lastLine: lines.lineOf(end - 1),
  }));
  for (let line = 0; line < lines.count; line++) {
    const firstLine = line;
    while (line < lines.count && COMMENT_LINE.test(lines.textOf(line))) line++;
    if (line > firstLine) found.push({ firstLine, lastLine: line - 1, kind: 'comment' });
  }
  return found.filter(({ firstLine, lastLine }) => lastLine > firstLine).sort((a, b) => a.firstLine - b.firstLine);
}

function blockItems(document: FunctionDocument, base: number): OutlineItem[] {
  const { statements, starts } = document.body;
  const items: (Omit<OutlineItem, 'end'> & { end: number })[] = [];
  for (const [index, statement] of statements.entries()) {
    const offset = base + (starts[index] as number);
    const text = textOfStatement(document, index).trimEnd();
    if (statement.kind === 'label' && statement.id !== undefined) {
      const name = text.slice(statement.id.start, statement.id.end);
      items.push({
        ...shifted(statement, offset),
        kind: 'block',
        name,
        nameSpan: shifted(statement.id, offset),
        children: [],
      });
    }
    const open = items.at(-1);
    if (open !== undefined && text !== '') open.end = offset + text.length;
  }
  return items;
}

function headerRegions({ header }: FunctionDocument): Span[] {
  return header.entries
    .filter(({ key }) => key.text !== 'body')
    .map(({ key, value }) => ({ start: key.start, end: value.end }));
}

function bundleRegions({ body: { statements, starts } }: FunctionDocument): Span[] {
  const regions: Span[] = [];
  let open: number | undefined;
  for (const [index, statement] of statements.entries()) {
    if (statement.kind === 'instruction' && statement.brace !== undefined) open = starts[index];
    if (statement.kind !== 'bundleEnd' || open === undefined) continue;
    regions.push({ start: open, end: starts[index] as number });
    open = undefined;
  }
  return regions;
}
