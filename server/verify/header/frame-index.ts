// `scavengeFI`, where llc writes an object's id but reads its position.
import type { MachineFunction } from '../../ir/function';
import { NUMBERED_KINDS, referencesIn } from '../../syntax/body/references';
import { matchesIn, shifted, type Span, type TextEdit } from '../../syntax/span';
import type { YamlScalar } from '../../syntax/tree';
import { itemsAt, numberAt, valueAt } from '../../syntax/yaml';
import type { Fix, RuleContext } from '../rule';
import { headerFields, inQuotes } from './fields';

type List = 'stack' | 'fixedStack';

const NUMBER = /(?<=\.)-?\d+/;

export function checkFrameIndex(context: RuleContext, node: YamlScalar): void {
  const { fn } = context;
  const list = node.text.startsWith('%fixed') ? 'fixedStack' : 'stack';
  const written = Number(NUMBER.exec(node.text)?.[0]);
  const ids = itemsAt(fn.document.header, list).map((object) => numberAt(object, 'id'));
  // Fixed objects get their positions from the last entry to the first.
  if (list === 'fixedStack') ids.reverse();
  const position = ids.indexOf(written);
  const isRead = written < ids.length;
  if (position === written || valueAt(fn.document.header, list)?.kind === 'unreadable') return;
  if (position < 0) {
    if (!isRead)
      context.report(
        node,
        `\`${list}:\` has no object at position ${written}; this counts its entries from 0, not their ids`,
      );
    return;
  }
  const { prefix } = NUMBERED_KINDS[list];
  const text = prefix + position;
  const fix = (safety: Fix['safety']): Fix[] => [
    {
      title: `Change to its position, \`${text}\``,
      safety,
      // Otherwise the position would in turn look like another object's id.
      edits: [{ ...inQuotes(node), text }, ...(ids.includes(position) ? exchangeIds(fn, list, written, position) : [])],
    },
  ];
  if (isRead) {
    const message = `llc writes an object's id here, but reads a position in \`${list}:\`, and so takes \`${prefix}${ids[written]}\``;
    context.report(node, message, { severity: 'warning', fixes: () => fix('unsafe') });
  } else {
    const message = `llc wrote the object's id here, but reads a position in \`${list}:\`, which has no ${written}`;
    context.report(node, message, { fixes: () => fix('safe') });
  }
}

/** llc prints ids of its own, so its output stays as it is. */
function exchangeIds(fn: MachineFunction, list: List, a: number, b: number): TextEdit[] {
  const { header, text } = fn.document;
  const mentions: Span[] = itemsAt(header, list).flatMap((object) => valueAt(object, 'id') ?? []);
  for (const { kind, node } of headerFields(fn).strings)
    if (kind.kind === 'stackObject' && list === 'stack') mentions.push(node);
  for (const { statement, offset } of fn.statements)
    for (const { kind, token } of referencesIn(statement)) if (kind === list) mentions.push(shifted(token, offset));
  return mentions.flatMap(({ start, end }) => {
    const [id] = matchesIn({ start, text: text.slice(start, end) }, /\d+/g);
    const value = Number(id?.text);
    return id !== undefined && (value === a || value === b) ? { ...id, text: String(a + b - value) } : [];
  });
}
