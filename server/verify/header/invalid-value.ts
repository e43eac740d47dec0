import type { YamlScalar } from '../../syntax/tree';
import { booleanAt, itemsAt, scalarAt } from '../../syntax/yaml';
import {
  describeValue,
  isAbsent,
  keysNamed,
  releasesReading,
  type ValueKind,
} from '../../target/release/header-values';
import { describeReleases, includes } from '../../target/release/releases';
import type { Fix, Rule, RuleContext } from '../rule';
import { spellingFixes } from '../suggest';
import { codeOf, detailsFor, headerFields, inQuotes, releaseOf, type Field } from './fields';
import { removeEntry } from './remove-entry';

const REGISTERS = { physical: /^\$[\w$-]*$/, virtual: /^%\d+$/, either: /^(?:\$[\w$-]*|%\d+)$/ };
const FORMS: Partial<Record<ValueKind['kind'], RegExp>> = {
  block: /^%bb\.\d+(?:\..*)?$/,
  stackObject: /^%stack\.\d+(?:\..*)?$/,
  frameIndex: /^%(?:fixed-)?stack\.-?\d/,
  metadata: /^!(?:\s*\d+$|DIExpression\b|DILocation\b)/,
  metadataDefinition: /^!\s*\d+\s*=\s*(?:distinct\s*)?!\s*\{/,
  // The start of a type, and something after it. The rest is IR, which is not checked.
  constant: /^(?:[<[{%]|(?:i\d+|ptr|half|b?float|double|\w*fp\d+|x86_\w+|target|token)\W)./s,
};
const MAY_BE_EMPTY = new Set<ValueKind['kind']>(['stackObject', 'metadata', 'allocaName']);

export const invalidValue: Rule = {
  code: 'invalid-value',
  severity: 'error',
  stage: 'parser',
  needs: 'header',
  docs: {
    what: "A value in a function's header is not of the kind that its key takes in the file's release.",
    why: 'llc rejects the file.',
    bad: 'name: f\nalignment: «3»',
    good: 'name: f\nalignment: 4',
  },
  checkFunction(context) {
    const { misshapen, strings } = headerFields(context.fn);
    for (const field of misshapen) reportShape(context, field);
    for (const { entry, kind, node } of strings) {
      if (!isWellFormed(kind, node)) context.report(node, `\`${entry.key.text}\` needs ${describeValue(kind)}`);
    }
    for (const constant of itemsAt(context.fn.document.header, 'constants')) {
      const flag = scalarAt(constant, 'isTargetSpecific');
      if (flag && booleanAt(flag) === true) {
        context.report(flag, 'llc prints target-specific constants but cannot read them', { severity: 'warning' });
      }
    }
  },
};

/** Whether a string has the form of what it must name. Other rules say whether that exists. */
export function isWellFormed(kind: ValueKind, node: YamlScalar): boolean {
  if (node.text === '') return 'optional' in kind ? kind.optional === true : MAY_BE_EMPTY.has(kind.kind);
  const form = kind.kind === 'register' ? REGISTERS[kind.takes] : FORMS[kind.kind];
  return form?.test(codeOf(node)) ?? true;
}

function reportShape(context: RuleContext, field: Field): void {
  const { section, entry, kind, node } = field;
  const { file } = context.fn.context;
  const isItem = node !== entry.value;
  const readers = isItem
    ? releasesReading(kind, node)
    : keysNamed(section.kind, entry.key.text).reduce(
        (all, key) => all | (key.releases & releasesReading(key.value, node)),
        0,
      );
  const wanted = describeValue(readableBy(kind, releaseOf(file)));
  const elsewhere = readers === 0 ? '' : `; only ${describeReleases(readers)} reads this value`;
  const message = `${isItem ? 'an item of ' : ''}\`${entry.key.text}\` needs ${wanted}${elsewhere}`;
  context.report(isAbsent(node) ? entry.key : node, message, {
    ...((readers !== 0 || kind.kind === 'choice') && detailsFor(file, readers, `a value of \`${entry.key.text}\``)),
    fixes: () => valueFixes(context, field),
  });
}

function readableBy(kind: ValueKind, release: number): ValueKind {
  if (kind.kind !== 'choice') return kind;
  return { kind: 'choice', words: new Map([...kind.words].filter(([, releases]) => includes(releases, release))) };
}

function valueFixes(context: RuleContext, { section, entry, kind, node }: Field): Fix[] {
  if (node.kind !== 'scalar') return [];
  if (node.text === '') return node === entry.value ? removeEntry(context.fn.document.text, section, entry) : [];
  const readable = readableBy(kind, releaseOf(context.fn.context.file));
  if (readable.kind === 'choice') return spellingFixes(inQuotes(node), node.text, readable.words.keys());
  if (kind.kind !== 'boolean') return [];
  const meant = booleanAt(node) ?? (node.text === '1' ? true : node.text === '0' ? false : undefined);
  return spellingFixes(inQuotes(node), meant === undefined ? node.text : String(meant), ['true', 'false']);
}
