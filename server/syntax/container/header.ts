// Splits a function's document into its top-level keys, so that each value is read, and fails, on its own.
import type { SyntaxProblem } from '../body/nodes';
import type { Name, Span } from '../span';
import { lineEnd, lineStart, nextLineStart } from '../text';
import type { YamlEntry, YamlMapping, YamlNode } from '../tree';
import { valueAt } from '../yaml';
import { readBlockScalar } from './block-scalar';
import { readPrintedEntry } from './printed-yaml';
import { parseYaml } from './yaml-value';

interface Header {
  readonly mapping: YamlMapping;
  /** The text to read as the body; empty, at the end, if there is none. */
  readonly body: Span;
}

const KEY = /([ \t]*)(['"]?)([A-Za-z_][\w-]*)\2[ \t]*:(?:[ \t]+|(?=[\r\n])|$)/y;
const FLOW_LINE = /(?:[^\r\n#'"[{]|'[^'\r\n]*')*?(?:[\]},][ \t]*(?:[\r\n]|$)|[\r\n]\s*[\]}])/y;
const PROPERTIES = /(?:[&!]\S*\s+){0,2}/y;
const SPACE = /[ \t\r\n]*/y;

export function startsKey(text: string, offset: number): boolean {
  KEY.lastIndex = offset;
  return KEY.test(text);
}

/** The first offset from `offset` on that is neither white space nor in a `#` comment. */
export function skipTrivia(text: string, offset: number): number {
  for (SPACE.lastIndex = offset; SPACE.test(text) && text[SPACE.lastIndex] === '#';) {
    SPACE.lastIndex = lineEnd(text, SPACE.lastIndex);
  }
  return SPACE.lastIndex;
}

/** Passes a node's anchor and tag, which llc ignores, and the trivia around them. */
export function skipProperties(text: string, offset: number): number {
  PROPERTIES.lastIndex = skipTrivia(text, offset);
  PROPERTIES.test(text);
  return skipTrivia(text, PROPERTIES.lastIndex);
}

export function parseHeader(text: string, content: Span, problems: SyntaxProblem[]): Header {
  const noBody = { start: content.end, end: content.end };
  if (text[content.start] === '{') {
    const value = parseYaml(text.slice(content.start, content.end), content.start, problems);
    const mapping: YamlMapping =
      value.kind === 'mapping' ? value : { kind: 'mapping', ...content, flow: true, entries: [] };
    return { mapping, body: inlineBody(text, valueAt(mapping, 'body')) ?? noBody };
  }
  const before = text.slice(lineStart(text, content.start), content.start);
  const indent = /^[ \t]*$/.test(before) ? before.length : 0;
  const explicitKey = `${' '.repeat(indent)}? `;
  const isTopKey = (line: number): boolean => {
    KEY.lastIndex = line;
    return (KEY.exec(text)?.[1]?.length ?? Infinity) <= indent || text.startsWith(explicitKey, line);
  };
  const nextKey = (from: number): number => {
    let line = nextLineStart(text, from);
    while (line < content.end && (!isTopKey(line) || continuesFlow(text, line))) line = nextLineStart(text, line);
    return Math.min(line, content.end);
  };

  const entries: YamlEntry[] = [];
  let body: Span | undefined;
  for (let offset = content.start - indent; offset < content.end;) {
    if (text.startsWith(explicitKey, offset)) {
      const end = nextKey(offset);
      const explicit = parseYaml(text.slice(offset, end), offset, problems);
      if (explicit.kind === 'mapping') for (const entry of explicit.entries) entries.push(entry);
      offset = end;
      continue;
    }
    KEY.lastIndex = offset;
    const match = KEY.exec(text);
    if (match === null) {
      const start = skipTrivia(text, offset);
      problems.push({ start, end: lineEnd(text, start), message: 'expected a key such as `name:`, or a `#` comment' });
      offset = nextKey(start);
      continue;
    }
    const [written, spaces = '', quote = '', name = ''] = match;
    const keyStart = offset + spaces.length;
    const key: Name = { start: keyStart, end: keyStart + name.length + 2 * quote.length, text: name };
    const misplaced = entries.length === 0 ? firstKeyFault(before) : laterKeyFault(spaces, indent);
    if (misplaced !== undefined) problems.push({ start: key.start, end: key.end, message: misplaced });
    const valueStart = offset + written.length;
    const indicator = name === 'body' ? skipProperties(text, valueStart) : -1;
    if (text[indicator] === '|' || text[indicator] === '>') {
      const scalar = readBlockScalar(text, { header: indicator, limit: content.end, startsKey: isTopKey }, problems);
      entries.push({
        key,
        value: { kind: 'scalar', start: indicator, end: scalar.content.end, text: '', style: 'block' },
      });
      body ??= scalar.content;
      offset = scalar.next;
      continue;
    }
    const end = nextKey(offset);
    const value = parseValue(text, { start: offset, end }, valueStart, problems);
    entries.push({ key, value });
    if (name === 'body') body ??= inlineBody(text, value);
    offset = end;
  }
  return { mapping: { kind: 'mapping', ...content, flow: false, entries }, body: body ?? noBody };
}

function firstKeyFault(before: string): string | undefined {
  return /^\uFEFF?--- +$/.test(before) ? 'the first key must start a line of its own, after `---`' : undefined;
}

function laterKeyFault(spaces: string, indent: number): string | undefined {
  if (spaces.includes('\t')) return 'a key cannot be indented by a tab';
  return spaces.length < indent ? 'this key must be indented as far as the first' : undefined;
}

/** Between brackets, a line may start in any column. It opens none, and a comma or a closing one follows it. */
function continuesFlow(text: string, line: number): boolean {
  FLOW_LINE.lastIndex = line;
  return FLOW_LINE.test(text);
}

function parseValue(text: string, entry: Span, valueStart: number, problems: SyntaxProblem[]): YamlNode {
  const source = text.slice(entry.start, entry.end);
  const printed = readPrintedEntry(source, entry.start);
  if (printed !== undefined) return printed.value;
  const parsed = parseYaml(source, entry.start, problems);
  const [first, stray] = parsed.kind === 'mapping' ? parsed.entries : [];
  if (stray !== undefined)
    problems.push({ start: stray.key.start, end: stray.key.end, message: 'a function has no such key' });
  return first?.value ?? { kind: 'unreadable', start: Math.min(valueStart, parsed.end), end: parsed.end };
}

/** A body in quotes can be read in place unless decoding changes it. */
function inlineBody(text: string, value: YamlNode | undefined): Span | undefined {
  if (value?.kind !== 'scalar') return undefined;
  const quote = value.style === 'plain' ? 0 : 1;
  const inner = { start: value.start + quote, end: value.end - quote };
  return text.slice(inner.start, inner.end) === value.text ? inner : undefined;
}
