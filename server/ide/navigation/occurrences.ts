// Every place where a function's document names a virtual register, a block, a header object or something of the IR.
import { RegisterFlag, type NumberedName, type Statement } from '../../syntax/body/nodes';
import { referencesIn, NUMBERED_KINDS, type ObjectKind, type Reference } from '../../syntax/body/references';
import { memoize } from '../../syntax/memoize';
import { indexAt, shifted, touches, type Span } from '../../syntax/span';
import type { FunctionDocument } from '../../syntax/tree';
import { itemsAt, scalarAt, scalarsIn } from '../../syntax/yaml';

export type SymbolKind = 'register' | 'block' | ObjectKind | 'irValue' | 'irBlock' | 'global' | 'metadata';

/** Spans are relative to the document. */
export interface Occurrence extends Span {
  readonly kind: SymbolKind;
  /** Its name or number, without a sigil. */
  readonly name: string;
  /** Whether an IR name is a slot number. */
  readonly numbered?: boolean;
  /** The function that an IR block belongs to, if not this one. */
  readonly owner?: string;
  /** An entry of `registers:` declares; an instruction's def, a label and any other entry define. */
  readonly role: 'definition' | 'declaration' | 'use';
  /** What a rename replaces: the name or number alone. */
  readonly renamed: Span;
}

const DECLARING_LISTS: readonly (readonly [SymbolKind, ...string[]])[] = [
  ['register', 'registers'],
  ['stack', 'stack'],
  ['fixedStack', 'fixedStack'],
  ['constant', 'constants'],
  ['jumpTable', 'jumpTable', 'entries'],
];
const IN_HEADER_STRINGS = /(%bb\.|%stack\.|%fixed-stack\.|%|!)(\d+)( =)?/g;
const KINDS_BY_PREFIX = new Map<string, SymbolKind>([
  ['%', 'register'],
  ['!', 'metadata'],
  ...Object.entries(NUMBERED_KINDS).map(([kind, { prefix }]) => [prefix, kind as SymbolKind] as const),
]);

/** In the order of the text within the header, and within the body. */
export const occurrencesIn = memoize((document: FunctionDocument): readonly Occurrence[] => {
  return inHeader(document).concat(document.body.statements.flatMap((_, index) => inStatement(document, index)));
});

export function occurrenceAt(document: FunctionDocument, offset: number): Occurrence | undefined {
  const { body } = document;
  const index = touches(body, offset) ? indexAt(body.starts, offset) : -1;
  const near = index < 0 ? inHeader(document) : inStatement(document, index);
  // The later of two is the narrower: a label's IR name lies within the label.
  return near.findLast((occurrence) => touches(occurrence, offset));
}

export function sameSymbol(a: Occurrence, b: Occurrence): boolean {
  return a.kind === b.kind && a.name === b.name && a.numbered === b.numbered && a.owner === b.owner;
}

function inStatement({ text, body }: FunctionDocument, index: number): Occurrence[] {
  const statement = body.statements[index] as Statement;
  const offset = body.starts[index] as number;
  const found: Occurrence[] = [];
  if (statement.kind === 'label' && statement.id !== undefined) {
    found.push(numbered('block', statement.id, text, offset, 'definition'));
  }
  for (const operand of statement.kind === 'instruction' ? statement.operands : []) {
    if (operand.kind !== 'register' || !operand.virtual) continue;
    const { start, end } = shifted(operand.name, offset);
    const role = operand.flags & RegisterFlag.Def ? 'definition' : 'use';
    found.push({
      start,
      end,
      kind: 'register',
      name: operand.name.text,
      role,
      renamed: { start: start + 1, end },
    });
  }
  for (const reference of referencesIn(statement)) found.push(ofReference(reference, text, offset));
  return found;
}

function ofReference(reference: Reference, text: string, offset: number): Occurrence {
  const span = shifted(reference.token, offset);
  const use = { ...span, role: 'use', renamed: span } as const;
  switch (reference.kind) {
    case 'metadata':
      return { ...use, kind: 'metadata', name: String(reference.token.value) };
    case 'global':
    case 'function':
      return { ...use, kind: 'global', name: reference.token.text };
    case 'irValue':
      return { ...use, kind: 'irValue', name: reference.token.text, numbered: reference.token.numbered };
    case 'irBlock':
      return {
        ...use,
        kind: 'irBlock',
        name: reference.token.text,
        numbered: reference.token.numbered,
        owner: reference.owner?.text,
      };
    default:
      return numbered(reference.kind, reference.token, text, offset, 'use');
  }
}

function numbered(
  kind: SymbolKind,
  token: NumberedName,
  text: string,
  offset: number,
  role: Occurrence['role'],
): Occurrence {
  const digits = /\d+/.exec(text.slice(offset + token.start, offset + token.end));
  const start = offset + token.start + (digits?.index ?? 0);
  const renamed = { start, end: start + (digits?.[0].length ?? 0) };
  return { ...shifted(token, offset), kind, name: String(token.value), role, renamed };
}

function inHeader({ header, name, text }: FunctionDocument): Occurrence[] {
  const found: Occurrence[] = [];
  if (name !== undefined)
    found.push({ ...shifted(name, 0), kind: 'global', name: name.text, role: 'use', renamed: name });
  for (const [kind, ...keys] of DECLARING_LISTS) {
    for (const id of itemsAt(header, ...keys).map((entry) => scalarAt(entry, 'id'))) {
      if (id === undefined) continue;
      const span = shifted(id, 0);
      found.push({
        ...span,
        kind,
        name: String(Number(id.text)),
        role: kind === 'register' ? 'declaration' : 'definition',
        renamed: span,
      });
    }
  }
  const strings = header.entries.flatMap(({ key, value }) =>
    key.text === 'body' || key.text === 'name' ? [] : scalarsIn(value).filter((scalar) => /^[%!]/.test(scalar.text)),
  );
  for (const scalar of strings) {
    for (const { 1: prefix = '', 2: digits = '', 3: equals, index } of text
      .slice(scalar.start, scalar.end)
      .matchAll(IN_HEADER_STRINGS)) {
      const start = scalar.start + index;
      const renamed = { start: start + prefix.length, end: start + prefix.length + digits.length };
      const role = equals === undefined ? 'use' : 'definition';
      found.push({
        start,
        end: renamed.end,
        kind: KINDS_BY_PREFIX.get(prefix) as SymbolKind,
        name: String(Number(digits)),
        role,
        renamed,
      });
    }
  }
  return found.sort((a, b) => a.start - b.start);
}
