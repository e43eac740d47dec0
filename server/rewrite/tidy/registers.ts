// The entries of `registers:`: which can go, and how llc's numbering rests on them.
import { RegisterFlag, type RegisterSyntax } from '../../syntax/body/nodes';
import { memoize } from '../../syntax/memoize';
import type { TextEdit } from '../../syntax/span';
import type { FunctionDocument, YamlNode } from '../../syntax/tree';
import { itemsAt, numberAt, scalarAt } from '../../syntax/yaml';

interface Mention {
  readonly operand: RegisterSyntax;
  /** That of its statement. */
  readonly offset: number;
}

const PLAIN_KEYS = new Set(['id', 'class']);

/** By name, in the order of their first mentions in the body. */
export const mentionsByRegister = memoize(({ body }: FunctionDocument): ReadonlyMap<string, readonly Mention[]> => {
  const mentions = new Map<string, Mention[]>();
  for (const [index, statement] of body.statements.entries()) {
    for (const operand of statement.kind === 'instruction' ? statement.operands : []) {
      if (operand.kind !== 'register' || !operand.virtual) continue;
      const earlier = mentions.get(operand.name.text) ?? [];
      earlier.push({ operand, offset: body.starts[index] as number });
      mentions.set(operand.name.text, earlier);
    }
  }
  return mentions;
});

export function entriesOf({ header }: FunctionDocument): readonly YamlNode[] {
  return itemsAt(header, 'registers');
}

export function declaredName(entry: YamlNode): string {
  return String(numberAt(entry, 'id'));
}

/**
 * The registers' names in the order in which llc would make them if `registers:` had these entries. llc pays no heed to
 * a written number: it prints a numbered register by its place in this order.
 */
export function creationOrder(document: FunctionDocument, entries = entriesOf(document)): string[] {
  const declared = entries.flatMap((entry) => [declaredName(entry), ...virtualAt(entry, 'preferred-register')]);
  return [...new Set([...declared, ...liveInsOf(document), ...mentionsByRegister(document).keys()])];
}

/** The registers that are named anywhere but by the `id` of their own entries. */
export function usedRegisters(document: FunctionDocument): Set<string> {
  const hints = entriesOf(document).flatMap((entry) => virtualAt(entry, 'preferred-register'));
  return new Set([...hints, ...liveInsOf(document), ...mentionsByRegister(document).keys()]);
}

/** Whether an entry holds more than a class: a hint or a flag. */
export function saysMoreThanClass(entry: YamlNode): boolean {
  const isEmpty = (value: YamlNode): boolean =>
    value.kind === 'scalar' ? value.text === '' : itemsAt(value).length === 0;
  return (
    entry.kind !== 'mapping' || entry.entries.some(({ key, value }) => !PLAIN_KEYS.has(key.text) && !isEmpty(value))
  );
}

/** Writes the entry's class on the register's defs, or on its first use if it has none, as llc prints it. */
export function classToDefs(document: FunctionDocument, entry: YamlNode): TextEdit[] {
  const className = scalarAt(entry, 'class')?.text;
  const mentions = mentionsByRegister(document).get(declaredName(entry)) ?? [];
  const defs = mentions.filter(({ operand }) => operand.flags & RegisterFlag.Def);
  return (defs.length > 0 ? defs : mentions.slice(0, 1)).flatMap(({ operand, offset }) => {
    const end = offset + (operand.subReg ?? operand.name).end;
    return className === undefined || operand.registerClass ? [] : { start: end, end, text: `:${className}` };
  });
}

function liveInsOf({ header }: FunctionDocument): string[] {
  return itemsAt(header, 'liveins').flatMap((entry) => virtualAt(entry, 'virtual-reg'));
}

function virtualAt(entry: YamlNode, key: string): string[] {
  const digits = /^\s*%(\d+)/.exec(scalarAt(entry, key)?.text ?? '')?.[1];
  return digits === undefined ? [] : [String(Number(digits))];
}
