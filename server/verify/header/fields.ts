// A function's header, matched against the keys that its release reads.
import type { Severity } from '../../../shared/settings';
import { perFunction } from '../../ir/per-function';
import type { Name, Span } from '../../syntax/span';
import type { YamlEntry, YamlMapping, YamlNode, YamlScalar } from '../../syntax/tree';
import { scalarAt } from '../../syntax/yaml';
import type { FileContext } from '../../target/context/model';
import { headerSchema } from '../../target/release/header-keys';
import {
  isAbsent,
  keysNamed,
  releasesReading,
  type HeaderKey,
  type MappingKind,
  type ValueKind,
} from '../../target/release/header-values';
import { includes, oldestOf, TRUNK, type Releases } from '../../target/release/releases';
import type { FindingDetails } from '../rule';

export interface Section {
  readonly kind: MappingKind;
  /** An absent value stands for a mapping without keys. */
  readonly node: YamlMapping | YamlScalar;
  /** Where to report what it lacks. */
  readonly span: Span;
}

/** A key's value, or an item of its list. */
export interface Field<Node extends YamlNode = YamlNode> {
  readonly section: Section;
  readonly entry: YamlEntry;
  readonly kind: ValueKind;
  readonly node: Node;
}

interface HeaderFields {
  readonly sections: Section[];
  /** Keys that the release does not read where they stand. */
  readonly strays: { readonly section: Section; readonly entry: YamlEntry }[];
  /** Values that do not have the shape of their kind. */
  readonly misshapen: Field[];
  /** Strings that hold MIR or refer to something, but for optional ones that are left empty. */
  readonly strings: Field<YamlScalar>[];
}

const PLAIN_KINDS = new Set<ValueKind['kind']>(['boolean', 'integer', 'alignment', 'choice', 'text', 'body', 'list']);
/** What llc reads as "not given", for the keys whose value is optional. */
const NONE = '<none>';

export const headerFields = perFunction((fn): HeaderFields => {
  const fields: HeaderFields = { sections: [], strays: [], misshapen: [], strings: [] };
  const span = fn.document.header.entries[0]?.key ?? fn.document.header;
  addSection(
    fields,
    { kind: headerSchema(fn.target.architecture), node: fn.document.header, span },
    releaseOf(fn.context.file),
  );
  return fields;
});

/** The release whose syntax the file is held to; `TRUNK` for any after the last that is known. */
export function releaseOf({ trunk, target }: FileContext): number {
  return trunk ? TRUNK : Math.min(target.release, TRUNK);
}

/** How grave it is that only `readers` take something. A later release or a fork may take what no release does. */
function severityFor(file: FileContext, readers: Releases): Severity {
  const release = releaseOf(file);
  const mayBeNew = file.beyondTables || file.releaseOrigin === 'custom tables';
  return mayBeNew || oldestOf(readers) > release ? 'warning' : 'error';
}

/** How to report `what`, which only `readers` take. Unless an earlier release had it, it may be new. */
export function detailsFor(file: FileContext, readers: Releases, what: string): FindingDetails {
  const isRetired = readers !== 0 && oldestOf(readers) < releaseOf(file);
  return { severity: severityFor(file, readers), acceptedBy: readers, novelty: isRetired ? undefined : what };
}

/** Whether a sibling's value takes the key out of this mapping. */
export function isExcluded({ unless }: HeaderKey, { node }: Section): boolean {
  return unless !== undefined && scalarAt(node, unless[0])?.text === unless[1];
}

/** The text of a string that holds MIR, without the space and the comment that llc skips. */
export function codeOf(node: YamlScalar): string {
  return node.text.replace(/;[^]*/, '').trim();
}

/** The span of a scalar inside its quotes. */
export function inQuotes({ start, end, style, text }: YamlScalar): Name {
  return style === 'single' || style === 'double' ? { start: start + 1, end: end - 1, text } : { start, end, text };
}

function addSection(fields: HeaderFields, section: Section, release: number): void {
  fields.sections.push(section);
  if (section.node.kind !== 'mapping') return;
  for (const entry of section.node.entries) {
    const key = keysNamed(section.kind, entry.key.text).find(({ releases }) => includes(releases, release));
    if (key === undefined || isExcluded(key, section)) fields.strays.push({ section, entry });
    else addField(fields, { section, entry, kind: key.value, node: entry.value }, release);
  }
}

function addField(fields: HeaderFields, field: Field, release: number): void {
  const { kind, node, entry } = field;
  if (node.kind === 'unreadable' || kind.kind === 'unknown' || (node.kind === 'scalar' && node.text === NONE)) return;
  if (!includes(releasesReading(kind, node), release)) {
    fields.misshapen.push(field);
  } else if (node.kind === 'sequence') {
    if (kind.kind !== 'list') return;
    for (const item of node.items)
      addField(fields, { section: field.section, entry, kind: kind.item, node: item }, release);
  } else if (kind.kind === 'mapping') {
    const firstKey = node.kind === 'mapping' ? node.entries[0]?.key : undefined;
    const span = node === entry.value || isAbsent(node) ? entry.key : (firstKey ?? node);
    addSection(fields, { kind, node, span }, release);
  } else if (node.kind === 'scalar' && !PLAIN_KINDS.has(kind.kind)) {
    if (node.text !== '' || !('optional' in kind && kind.optional === true))
      fields.strings.push(field as Field<YamlScalar>);
  }
}
