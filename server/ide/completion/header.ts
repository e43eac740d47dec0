import type { MachineFunction } from '../../ir/function';
import { touches } from '../../syntax/span';
import { lineStart } from '../../syntax/text';
import type { Target } from '../../target/model';
import { headerSchema } from '../../target/release/header-keys';
import type { HeaderKey, ValueKind } from '../../target/release/header-values';
import { includes } from '../../target/release/releases';
import type { Suggestions } from './body';
import { keywords, LONGEST_WORD, type Candidate } from './candidate';
import { classCandidates, physicalCandidates } from './operands';

const TYPED = /[\w$-]*$/;
const BEFORE_KEY = /^[\s-]*$|[{,]\s*$/;
/** A key before the cursor's word, a bracket, or a comma. */
const FLOW_TOKEN = /(?<![\w-])([\w-]+):(?=\s|$)|[{}[\],]/g;

/** Completes keys and values from the indentation and the brackets before the cursor, which need not parse. */
export function headerSuggestions(fn: MachineFunction, offset: number): Suggestions {
  const { text } = fn.document;
  const start = lineStart(text, offset);
  const typed = TYPED.exec(text.slice(Math.max(start, offset - LONGEST_WORD), offset))?.[0] ?? '';
  const before = text.slice(start, offset - typed.length);
  // YAML needs a space between a colon and the value.
  if (before.endsWith(':')) return { typed, candidates: [] };
  const { path, key } = followLine(before, enclosingKeys(text, start, indentOf(before)));
  const valueOf = (kind: ValueKind | undefined, name: string): ValueKind | undefined =>
    keysOf(kind, fn.target).find((each) => each.name === name)?.value;
  const parent = path.reduce(valueOf, headerSchema(fn.target.architecture));
  if (key !== undefined) return { typed, candidates: valueCandidates(fn, valueOf(parent, key), typed) };

  if (!BEFORE_KEY.test(before)) return { typed, candidates: [] };
  const others = path.length === 0 ? fn.document.header.entries.filter((entry) => !touches(entry.key, offset)) : [];
  const present = new Set(others.map((entry) => entry.key.text));
  const absent = keysOf(parent, fn.target).filter(({ name }) => !present.has(name));
  return { typed, candidates: absent.map(keyCandidate) };
}

/** For a document that has no key yet. */
export function firstKeys(target: Target): Candidate[] {
  return keysOf(headerSchema(target.architecture), target).map(keyCandidate);
}

function keysOf(kind: ValueKind | undefined, { release }: Target): readonly HeaderKey[] {
  const item = kind?.kind === 'list' ? kind.item : kind;
  return item?.kind === 'mapping' ? item.keys.filter(({ releases }) => includes(releases, release)) : [];
}

function keyCandidate({ name }: HeaderKey): Candidate {
  return { label: name, kind: 'key', text: `${name}: ` };
}

/** A list's dash counts as indent, since it may stand in its key's column. */
function indentOf(line: string): number {
  return /^[\s-]*/.exec(line)?.[0].length ?? 0;
}

/** The keys of the block mappings around a line, outermost first. */
function enclosingKeys(text: string, line: number, indent: number): string[] {
  const keys: string[] = [];
  for (let end = line, inner = indent; end > 0 && inner > 0; end = lineStart(text, end - 1)) {
    const earlier = text.slice(lineStart(text, end - 1), end);
    const key = /^([\w-]+):\s*(?:#|$)/.exec(earlier.slice(indentOf(earlier)))?.[1];
    if (key === undefined || indentOf(earlier) >= inner) continue;
    keys.unshift(key);
    inner = indentOf(earlier);
  }
  return keys;
}

/** Goes into the line's open brackets. `key` is the one whose value is being typed. */
function followLine(line: string, outer: readonly string[]): { path: string[]; key: string | undefined } {
  const opened: (string | undefined)[] = [];
  let key: string | undefined;
  for (const [token, name] of line.matchAll(FLOW_TOKEN)) {
    if (token === '{' || token === '[') opened.push(key);
    else if (token === '}' || token === ']') opened.pop();
    key = name;
  }
  return { path: outer.concat(opened.filter((name) => name !== undefined)), key };
}

function valueCandidates(fn: MachineFunction, value: ValueKind | undefined, typed: string): Candidate[] {
  switch (value?.kind) {
    case 'boolean':
      return keywords(['true', 'false'], 'value');
    case 'choice':
      return keywords(
        [...value.words].filter(([, releases]) => includes(releases, fn.target.release)).map(([word]) => word),
        'value',
      );
    case 'registerClass':
      return classCandidates(fn, typed);
    case 'register':
      return value.takes === 'virtual'
        ? []
        : physicalCandidates(fn, typed, fn.target.registerClass(value.registerClass ?? ''));
    default:
      return [];
  }
}
