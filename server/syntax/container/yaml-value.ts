// Reads YAML values with the `yaml` library, into nodes that keep their places.
import type * as Yaml from 'yaml';
import type { ParsedNode } from 'yaml';
import type { SyntaxProblem } from '../body/nodes';
import { indexAt } from '../span';
import { detached, lineEnd } from '../text';
import type { YamlEntry, YamlNode, YamlScalar } from '../tree';
import { regularFlow } from './flow';

const MAX_YAML_DEPTH = 100;

const STYLES: Readonly<Record<string, YamlScalar['style']>> = {
  PLAIN: 'plain',
  QUOTE_SINGLE: 'single',
  QUOTE_DOUBLE: 'double',
};
/** Where llc's reader is more lenient than the YAML specification. */
const TOLERATED = /^(?:Comments must be separated|Unexpected , in flow)/;
const CACHED_CHARACTERS = 2_000_000;

interface Parsed {
  readonly root: ParsedNode | null;
  readonly error: { readonly at: number; readonly message: string } | undefined;
}

const TOO_DEEP: Parsed = {
  root: null,
  error: { at: 0, message: `this value nests deeper than the limit of ${MAX_YAML_DEPTH}` },
};

// Functions repeat each other's values, and an edit leaves most keys as they were.
const cache = new Map<string, Parsed>();
let cachedCharacters = 0;

/** Parses `source`, which stands at `offset` of its document. */
export function parseYaml(source: string, offset: number, problems: SyntaxProblem[]): YamlNode {
  const unreadable = (at: number, message: string): YamlNode => {
    const start = Math.max(0, Math.min(at, source.trimEnd().length - 1));
    problems.push({ start: offset + start, end: offset + Math.max(start + 1, lineEnd(source, start)), message });
    return { kind: 'unreadable', start: offset, end: offset + source.trimEnd().length };
  };
  const { root, error } = cache.get(source) ?? parseAndCache(detached(source));
  if (error === undefined) return convert(root, offset, offset, problems);
  return unreadable(error.at, error.message);
}

function library(): typeof Yaml {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- Most runs never need it.
  return require('yaml') as typeof Yaml;
}

function parseAndCache(source: string): Parsed {
  const parsed = parse(source);
  cachedCharacters += source.length;
  if (cachedCharacters > CACHED_CHARACTERS) {
    cache.clear();
    cachedCharacters = source.length;
  }
  cache.set(source, parsed);
  return parsed;
}

function parse(source: string): Parsed {
  // llc takes a tab as one column of indent and a lone carriage return as a line break. This keeps every offset.
  const { text, added, depth } = regularFlow(source.replace(/\t|\r(?=\n)/g, ' ').replace(/\r/g, '\n'));
  if (depth > MAX_YAML_DEPTH) return TOO_DEEP;
  const { contents, errors } = library().parseDocument(text, {
    schema: 'failsafe',
    uniqueKeys: false,
    prettyErrors: false,
  });
  // Nesting by indent or dashes shows only now. The library gives up on it without throwing.
  if (nestsDeeper(contents, MAX_YAML_DEPTH)) return TOO_DEEP;
  const inSource = (offset: number): number => offset - (indexAt(added, offset - 1) + 1);
  if (added.length > 0) {
    library().visit(contents, {
      Node(_, node) {
        node.range &&= [inSource(node.range[0]), inSource(node.range[1]), inSource(node.range[2])];
      },
    });
  }
  const error = errors.find(({ message }) => !TOLERATED.test(message));
  const said = error?.message.replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());
  return { root: contents, error: error && { at: inSource(error.pos[0]), message: `invalid YAML: ${said}` } };
}

function nestsDeeper(node: ParsedNode | null, limit: number): boolean {
  const { isMap, isSeq } = library();
  if (limit < 0) return true;
  if (isSeq(node)) return node.items.some((item) => nestsDeeper(item, limit - 1));
  return (
    isMap(node) && node.items.some(({ key, value }) => nestsDeeper(key, limit - 1) || nestsDeeper(value, limit - 1))
  );
}

function convert(node: ParsedNode | null, offset: number, emptyAt: number, problems: SyntaxProblem[]): YamlNode {
  if (node === null) return { kind: 'scalar', start: emptyAt, end: emptyAt, text: '', style: 'plain' };
  const { isAlias, isMap, isScalar, isSeq } = library();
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
