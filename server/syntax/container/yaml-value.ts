// Reads YAML values with the `yaml` library, into nodes that keep their places.
import { isAlias, isMap, isScalar, isSeq, parseDocument, type ParsedNode, type YAMLError } from 'yaml';
import type { SyntaxProblem } from '../body/nodes';
import { detached, lineEnd } from '../text';
import type { YamlEntry, YamlNode, YamlScalar } from '../tree';

export const MAX_YAML_DEPTH = 100;

const STYLES: Readonly<Record<string, YamlScalar['style']>> = {
  PLAIN: 'plain',
  QUOTE_SINGLE: 'single',
  QUOTE_DOUBLE: 'double',
};
/** Where llc's reader is more lenient than the YAML specification. */
const TOLERATED = /^(?:Comments must be separated|Flow (?:map|sequence) in block collection must be sufficiently)/;
const CACHED_CHARACTERS = 2_000_000;

interface Parsed {
  readonly root: ParsedNode | null;
  readonly error: YAMLError | undefined;
}

// Every function of a file repeats much the same `frameInfo`, and an edit leaves most keys as they were.
const cache = new Map<string, Parsed>();
let cachedCharacters = 0;

/** Parses `source`, which stands at `offset` of its document. */
export function parseYaml(source: string, offset: number, problems: SyntaxProblem[]): YamlNode {
  const unreadable = (at: number, message: string): YamlNode => {
    const start = Math.max(0, Math.min(at, source.trimEnd().length - 1));
    problems.push({ start: offset + start, end: offset + Math.max(start + 1, lineEnd(source, start)), message });
    return { kind: 'unreadable', start: offset, end: offset + source.trimEnd().length };
  };
  const cached = cache.get(source);
  if (cached === undefined && nestsTooDeep(source)) {
    return unreadable(0, `this value nests deeper than the limit of ${MAX_YAML_DEPTH}`);
  }
  const { root, error } = cached ?? parseAndCache(detached(source));
  if (error === undefined) return convert(root, offset, offset, problems);
  return unreadable(error.pos[0], `invalid YAML: ${error.message.charAt(0).toLowerCase()}${error.message.slice(1)}`);
}

function parseAndCache(source: string): Parsed {
  // llc takes a tab as one column of indent, and a lone carriage return as a line break. Offsets stay the same.
  const regular = source.replace(/\t/g, ' ').replace(/\r(?!\n)/g, '\n');
  const document = parseDocument(regular, { schema: 'failsafe', uniqueKeys: false, prettyErrors: false });
  const parsed = { root: document.contents, error: document.errors.find(({ message }) => !TOLERATED.test(message)) };
  cachedCharacters += source.length;
  if (cachedCharacters > CACHED_CHARACTERS) {
    cache.clear();
    cachedCharacters = source.length;
  }
  cache.set(source, parsed);
  return parsed;
}

function nestsTooDeep(source: string): boolean {
  let depth = 0;
  for (const bracket of source.match(/[[\]{}]/g) ?? []) {
    depth = Math.max(0, depth + (bracket === '[' || bracket === '{' ? 1 : -1));
    if (depth > MAX_YAML_DEPTH) return true;
  }
  return false;
}

function convert(node: ParsedNode | null, offset: number, emptyAt: number, problems: SyntaxProblem[]): YamlNode {
  if (node === null) return { kind: 'scalar', start: emptyAt, end: emptyAt, text: '', style: 'plain' };
  const start = offset + node.range[0];
  const end = offset + node.range[1];
  if (isScalar(node))
    return { kind: 'scalar', start, end, text: node.source, style: STYLES[node.type ?? 'PLAIN'] ?? 'block' };
  if (isMap(node)) {
    const entries = node.items.flatMap((pair): YamlEntry[] => {
      const key = convert(pair.key, offset, start, problems);
      if (key.kind === 'scalar') return [{ key, value: convert(pair.value, offset, key.end, problems) }];
      problems.push({ start: key.start, end: key.end, message: 'a key must be a plain word' });
      return [];
    });
    return { kind: 'mapping', start, end, flow: node.flow === true, entries };
  }
  if (isSeq(node)) {
    const items = node.items.map((item) => convert(item, offset, start, problems));
    return { kind: 'sequence', start, end, flow: node.flow === true, items };
  }
  if (isAlias(node)) problems.push({ start, end, message: 'llc does not read YAML aliases' });
  return { kind: 'unreadable', start, end };
}
