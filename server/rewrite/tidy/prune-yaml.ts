// Removes keys and list items from a function's header, and keeps its comments.
import type { Span, TextEdit } from '../../syntax/span';
import { lineStart, nextLineStart } from '../../syntax/text';
import type { FunctionDocument, YamlNode } from '../../syntax/tree';

/**
 * Whether a node can go. `path` is such as `frameInfo.stackSize`, with `-` for an item of a list. `value` is a
 * scalar's text, empty for a list or mapping with nothing left in it, and undefined for any other.
 */
export type IsNeedless = (path: string, value: string | undefined, node: YamlNode) => boolean;

/** A key with its value, or an item. */
interface Child {
  readonly key: Span | undefined;
  readonly step: string;
  readonly node: YamlNode;
}

interface Pruned {
  readonly edits: TextEdit[];
  readonly value: string | undefined;
  /** On one line; only of what may stand between braces. */
  readonly inline: string;
}

const QUOTED = /'[^']*'|"(?:\\.|[^"\\])*"/g;
const COMMENT_LINE = /^[ \t]*#.*(?:\r\n?|\n)?/gm;

export function pruneHeader({ text, header }: FunctionDocument, isNeedless: IsNeedless): TextEdit[] {
  return header.flow ? [] : prune(text, header, '', isNeedless).edits;
}

function prune(text: string, node: YamlNode, path: string, isNeedless: IsNeedless): Pruned {
  const written = text.slice(node.start, node.end);
  if (node.kind === 'scalar') return { edits: [], value: node.text, inline: written };
  if (node.kind === 'unreadable' || (node.flow && hasComment(written)))
    return { edits: [], value: undefined, inline: written };

  const edits: TextEdit[][] = [];
  const kept: string[] = [];
  let isChanged = false;
  for (const child of childrenOf(node)) {
    const childPath = path === '' ? child.step : `${path}.${child.step}`;
    const pruned = prune(text, child.node, childPath, isNeedless);
    const removal = isNeedless(childPath, pruned.value, child.node) && (node.flow ? [] : removeLines(text, child));
    isChanged ||= Boolean(removal) || pruned.edits.length > 0;
    edits.push(removal || pruned.edits);
    if (!removal)
      kept.push(child.key ? `${text.slice(child.key.start, child.key.end)}: ${pruned.inline}` : pruned.inline);
  }
  const value = kept.length === 0 ? '' : undefined;
  if (!node.flow || !isChanged) return { edits: edits.flat(), value, inline: written };
  const inline = node.kind === 'mapping' ? `{ ${kept.join(', ')} }` : `[ ${kept.join(', ')} ]`;
  return { edits: [{ start: node.start, end: node.end, text: inline }], value, inline };
}

/** llc aligns values in a column. This leaves one space after each colon. */
export function unpadded(text: string, node: YamlNode): TextEdit[] {
  if (node.kind !== 'mapping' || node.flow) return [];
  return node.entries.flatMap(({ key, value }) =>
    /^: {2,}$/.test(text.slice(key.end, value.start)) && value.start < value.end
      ? { start: key.end + 2, end: value.start, text: '' }
      : unpadded(text, value),
  );
}

function childrenOf(node: YamlNode): Child[] {
  if (node.kind === 'mapping') return node.entries.map(({ key, value }) => ({ key, step: key.text, node: value }));
  return node.kind === 'sequence' ? node.items.map((item) => ({ key: undefined, step: '-', node: item })) : [];
}

/** A key stays if it shares its line with a list's dash, or if a comment on its line shows that it is meant. */
function removeLines(text: string, { key, node }: Child): TextEdit[] | undefined {
  const { start: first } = key ?? node;
  const start = lineStart(text, first);
  if (text.slice(start, first).trim() !== (key === undefined ? '-' : '')) return undefined;
  const end = nextLineStart(text, Math.max(first, endOfContent(node)));
  const lines = text.slice(start, end);
  if (hasComment(lines.replace(COMMENT_LINE, ''))) return undefined;
  return [{ start, end, text: lines.match(COMMENT_LINE)?.join('') ?? '' }];
}

/** The span of a block mapping or list may take in the lines after it. */
function endOfContent(node: YamlNode): number {
  const last = 'flow' in node && !node.flow ? childrenOf(node).at(-1) : undefined;
  return last === undefined ? node.end : endOfContent(last.node);
}

function hasComment(yaml: string): boolean {
  return yaml.includes('#') && yaml.replace(QUOTED, '').includes('#');
}
