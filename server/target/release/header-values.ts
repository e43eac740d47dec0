// The kinds of value that the keys of a function's YAML header take.
import { memoize } from '../../syntax/memoize';
import type { YamlNode, YamlScalar } from '../../syntax/tree';
import { booleanAt, integerValue } from '../../syntax/yaml';
import { EVERY_RELEASE, includes, since, type Releases } from './releases';

export interface HeaderKey {
  readonly name: string;
  readonly value: ValueKind;
  /** Those that read the key with this kind of value. A key whose kind has changed has one entry for each. */
  readonly releases: Releases;
  readonly required?: boolean;
  /** A sibling's value under which the key does not exist. */
  readonly unless?: readonly [key: string, value: string];
}

export interface MappingKind {
  readonly kind: 'mapping';
  /** What messages call it. */
  readonly title: string;
  readonly keys: readonly HeaderKey[];
  /** Exactly one of these keys must be present. */
  readonly oneOf?: readonly string[];
}

export interface RegisterKind {
  readonly kind: 'register';
  readonly takes: 'physical' | 'virtual' | 'either';
  /** Whether `''` stands for none. */
  readonly optional?: boolean;
  readonly registerClass?: string;
  /** The register outside the class that stands for "not yet chosen". */
  readonly placeholder?: string;
}

export type ValueKind =
  | MappingKind
  | RegisterKind
  | { readonly kind: 'list'; readonly item: ValueKind }
  | { readonly kind: 'integer'; readonly bits: number; readonly signed?: boolean }
  | { readonly kind: 'alignment'; readonly zero: boolean }
  | { readonly kind: 'choice'; readonly words: ReadonlyMap<string, Releases> }
  | { readonly kind: 'block'; readonly optional?: boolean }
  | {
      /** A `frameIndex` counts positions in the lists of objects, not ids. `unknown` takes anything. */
      readonly kind:
        | 'boolean'
        | 'text'
        | 'registerClass'
        | 'stackObject'
        | 'frameIndex'
        | 'allocaName'
        | 'metadata'
        | 'metadataDefinition'
        | 'constant'
        | 'body'
        | 'unknown';
    };

const NULL = /^(?:null|Null|NULL|~)$/;
/** Earlier releases read only `true` and `false`. */
const LOOSE_BOOLEANS = since(12);

const keysByName = memoize((mapping: MappingKind) => {
  const index = new Map<string, HeaderKey[]>();
  for (const key of mapping.keys) index.set(key.name, [...(index.get(key.name) ?? []), key]);
  return index;
});

/** The entries for one key, of all releases. */
export function keysNamed(mapping: MappingKind, name: string): readonly HeaderKey[] {
  return keysByName(mapping).get(name) ?? [];
}

export function keysOf(mapping: MappingKind, release: number): HeaderKey[] {
  return mapping.keys.filter((key) => includes(key.releases, release));
}

/** The releases whose YAML reader takes the node for this kind, whatever it holds or refers to. */
export function releasesReading(value: ValueKind, node: YamlNode): Releases {
  if (node.kind === 'unreadable' || value.kind === 'unknown') return EVERY_RELEASE;
  if (value.kind === 'mapping') return all(node.kind === 'mapping' || isAbsent(node));
  if (value.kind === 'list') {
    if (node.kind !== 'scalar') return all(node.kind === 'sequence');
    return all(isAbsent(node) || (node.style === 'plain' && NULL.test(node.text)));
  }
  if (node.kind !== 'scalar' || isAbsent(node)) return 0;
  switch (value.kind) {
    case 'boolean':
      if (node.text === 'true' || node.text === 'false') return EVERY_RELEASE;
      return booleanAt(node) === undefined ? 0 : LOOSE_BOOLEANS;
    case 'integer':
      return all(fitsInteger(node, value.bits, value.signed === true));
    case 'alignment':
      return all(isAlignment(node.text, value.zero));
    case 'choice':
      return value.words.get(node.text) ?? 0;
    default:
      return EVERY_RELEASE;
  }
}

function all(reads: boolean): Releases {
  return reads ? EVERY_RELEASE : 0;
}

/** Whether a key has nothing after it. */
export function isAbsent(node: YamlNode): boolean {
  return node.kind === 'scalar' && node.style === 'plain' && node.text === '';
}

/** What a value of this kind must be, for messages and completion. */
export function describeValue(value: ValueKind): string {
  switch (value.kind) {
    case 'mapping':
      return 'a mapping of keys';
    case 'list':
      return 'a list';
    case 'boolean':
      return '`true` or `false`';
    case 'integer':
      return `${value.signed ? 'a signed' : 'an unsigned'} ${value.bits}-bit number`;
    case 'alignment':
      return `a power of two${value.zero ? ' or 0' : ''}, in decimal`;
    case 'choice':
      return `one of ${Array.from(value.words.keys(), (word) => `\`${word}\``).join(', ')}`;
    case 'register':
      if (value.registerClass !== undefined) return `a register of \`${value.registerClass}\``;
      return { physical: 'a physical register', virtual: NUMBERED, either: `a physical register or ${NUMBERED}` }[
        value.takes
      ];
    default:
      return DESCRIPTIONS[value.kind];
  }
}

const NUMBERED = "a numbered virtual register such as `'%0'`";
const DESCRIPTIONS = {
  block: "a block such as `'%bb.0'`",
  text: 'a string',
  registerClass: 'a register class, a bank or `_`',
  stackObject: "a stack object such as `'%stack.0'`",
  frameIndex: "a stack object such as `'%stack.0'` or `'%fixed-stack.0'`",
  allocaName: 'the name of an `alloca`',
  metadata: "a metadata node such as `'!0'`",
  metadataDefinition: "a definition such as `'!0 = !{!1}'`",
  constant: 'an IR constant with its type, such as `i32 7`',
  body: 'a block of text that starts with `|`',
  unknown: 'a value',
};

function fitsInteger({ text }: YamlScalar, bits: number, signed: boolean): boolean {
  const value = integerValue(text);
  if (value === undefined) return false;
  return signed ? BigInt.asIntN(bits, value) === value : !text.startsWith('-') && BigInt.asUintN(bits, value) === value;
}

function isAlignment(text: string, zero: boolean): boolean {
  if (!/^\d{1,20}$/.test(text)) return false;
  const value = BigInt(text);
  return value === 0n ? zero : (value & (value - 1n)) === 0n && value < 2n ** 64n;
}
