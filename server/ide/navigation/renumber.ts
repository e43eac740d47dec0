import { followRegisters } from '../../rewrite/tidy/check-registers';
import { creationOrder, declaredName, entriesOf } from '../../rewrite/tidy/registers';
import { applyEdits, shiftedEdits, type Span, type TextEdit } from '../../syntax/span';
import type { FunctionDocument, YamlNode } from '../../syntax/tree';
import { valueAt } from '../../syntax/yaml';
import { needsOfPasses } from '../passes';
import type { PlacedFunction, Snapshot } from '../snapshot';
import { occurrencesIn, type Occurrence } from './occurrences';

/**
 * Numbers blocks in their order, and registers in the order of their first defs, after those named as `first`. Named
 * registers keep their names.
 *
 * llc ignores written numbers, so only sorting `registers:` changes what it prints. That is left out if a pass or a
 * CHECK line could not follow.
 */
export function renumber(
  snapshot: Snapshot,
  { model: { document, context }, start }: PlacedFunction,
  first: readonly string[] = [],
): TextEdit[] {
  const all = occurrencesIn(document).filter(
    ({ kind, name }) => (kind === 'register' || kind === 'block') && /^\d/.test(name),
  );
  const numbers = { register: new Map<string, number>(), block: new Map<string, number>() };
  const numbersFor = ({ kind }: Occurrence): Map<string, number> => numbers[kind === 'block' ? 'block' : 'register'];
  for (const name of first) if (/^\d/.test(name)) numbers.register.set(name, numbers.register.size);
  for (const occurrence of all.filter(({ role }) => role === 'definition').concat(all)) {
    const assigned = numbersFor(occurrence);
    if (!assigned.has(occurrence.name)) assigned.set(occurrence.name, assigned.size);
  }
  const edits = all
    .map((occurrence) => ({ ...occurrence.renamed, text: String(numbersFor(occurrence).get(occurrence.name)) }))
    .filter((edit) => document.text.slice(edit.start, edit.end) !== edit.text);

  const numberOf = (entry: YamlNode): number => numbers.register.get(declaredName(entry)) ?? Infinity;
  const sorted = entriesOf(document).toSorted((a, b) => numberOf(a) - numberOf(b));
  if (!canMoveEntries(document) || needsOfPasses(snapshot, context.file).registerOrder !== undefined)
    return shiftedEdits(edits, start);
  const reordering = { before: creationOrder(document), after: creationOrder(document, sorted) };
  const checks = followRegisters(snapshot.file, document, reordering);
  if ('stuck' in checks) return shiftedEdits(edits, start);
  return shiftedEdits(withEntriesInOrder(document, edits, sorted), start).concat(checks.edits);
}

/** Not if a comment is among them or one is written without braces. */
function canMoveEntries(document: FunctionDocument): boolean {
  const list = valueAt(document.header, 'registers');
  if (list === undefined || document.text.slice(list.start, list.end).includes('#')) return false;
  return entriesOf(document).every((entry) => entry.kind === 'mapping' && entry.flow);
}

function withEntriesInOrder(document: FunctionDocument, edits: TextEdit[], sorted: readonly YamlNode[]): TextEdit[] {
  const { header, text } = document;
  const list = valueAt(header, 'registers') as Span;
  const isInside = (edit: Span): boolean => list.start <= edit.start && edit.end <= list.end;
  const inside = edits.filter(isInside);
  const rewritten = new Map<YamlNode | undefined, string>();
  let next = 0;
  for (const entry of entriesOf(document)) {
    const first = next;
    while ((inside[next]?.start ?? Infinity) < entry.end) next++;
    const own = shiftedEdits(inside.slice(first, next), -entry.start);
    rewritten.set(entry, applyEdits(text.slice(entry.start, entry.end), own));
  }
  return entriesOf(document)
    .map(({ start, end }, index) => ({ start, end, text: rewritten.get(sorted[index]) ?? '' }))
    .filter((edit) => text.slice(edit.start, edit.end) !== edit.text)
    .concat(edits.filter((edit) => !isInside(edit)));
}
