import { applyEdits, shifted, type Span, type TextEdit } from '../../syntax/span';
import type { FunctionDocument } from '../../syntax/tree';
import { itemsAt, numberAt, valueAt } from '../../syntax/yaml';
import { variableAt } from '../checks/navigation';
import { renameVariable } from '../checks/rename';
import { shiftedEdits } from '../diagnostics';
import type { PlacedFunction, Snapshot } from '../snapshot';
import { occurrenceAt, occurrencesIn, sameSymbol, type Occurrence } from './occurrences';

type RenameResult = { readonly edits: TextEdit[] } | { readonly refusal: string };

const MAX_NUMBER = 2 ** 32 - 1;
/** With a sub-register index after them, these would read as another kind of operand. */
const RESERVED_NAMES = new Set(['bb', 'ir', 'ir-block', 'subreg']);

/** The part of the register or block at the cursor that a new name replaces. */
export function renameSpanAt(snapshot: Snapshot, offset: number): Span | undefined {
  const found = renameable(snapshot, offset);
  return found ? shifted(found.target, found.placed.start) : variableAt(snapshot.file, offset);
}

export function rename(snapshot: Snapshot, offset: number, typed: string): RenameResult {
  if (snapshot.log !== undefined) return { refusal: 'A log is not rewritten. Extract the dump first.' };
  const variable = variableAt(snapshot.file, offset);
  if (variable !== undefined) return renameVariable(snapshot.file, variable, typed);
  const found = renameable(snapshot, offset);
  if (found === undefined) return { refusal: 'Only virtual registers, blocks and FileCheck variables can be renamed.' };
  const { placed, target } = found;
  const { document } = placed.model;
  const isBlock = target.kind === 'block';
  const written = (isBlock ? /^(?:%?bb\.)?(\d+)(?:\..*)?$/ : /^%?(\d+|[A-Za-z_$-][\w$-]*)$/).exec(typed.trim())?.[1];
  if (written === undefined || RESERVED_NAMES.has(written) || Number(written) > MAX_NUMBER) {
    return {
      refusal: isBlock
        ? 'A block takes a number, such as bb.7.'
        : 'A register takes a number or a word, such as %7 or %sum.',
    };
  }
  const isNumber = /^\d/.test(written);
  const name = isNumber ? String(Number(written)) : written;
  const all = occurrencesIn(document);
  if (name !== target.name && all.some((other) => other.kind === target.kind && other.name === name)) {
    return { refusal: `This function already has ${isBlock ? '%bb.' : '%'}${name}.` };
  }
  const same = all.filter((other) => sameSymbol(other, target));
  if (!isNumber && same.some(({ start }) => start < document.body.start || start >= document.body.end)) {
    return { refusal: `The header names %${target.name}, and takes only numbered registers.` };
  }
  return { edits: same.map(({ renamed }) => ({ ...shifted(renamed, placed.start), text: name })) };
}

/** Numbers blocks in their order, and registers in the order of their first defs. Named registers keep their names. */
export function renumber({ model: { document }, start }: PlacedFunction): TextEdit[] {
  const all = occurrencesIn(document).filter(
    ({ kind, name }) => (kind === 'register' || kind === 'block') && /^\d/.test(name),
  );
  const numbers = { register: new Map<string, number>(), block: new Map<string, number>() };
  const numbersFor = ({ kind }: Occurrence): Map<string, number> => numbers[kind === 'block' ? 'block' : 'register'];
  for (const occurrence of all.filter(({ role }) => role === 'definition').concat(all)) {
    const assigned = numbersFor(occurrence);
    if (!assigned.has(occurrence.name)) assigned.set(occurrence.name, assigned.size);
  }
  const edits = all
    .map((occurrence) => ({ ...occurrence.renamed, text: String(numbersFor(occurrence).get(occurrence.name)) }))
    .filter((edit) => document.text.slice(edit.start, edit.end) !== edit.text);
  return shiftedEdits(withSortedDeclarations(document, edits, numbers.register), start);
}

function renameable(snapshot: Snapshot, offset: number): { placed: PlacedFunction; target: Occurrence } | undefined {
  const placed = snapshot.log === undefined ? snapshot.functionAt(offset) : undefined;
  const target = placed && occurrenceAt(placed.model.document, offset - placed.start);
  return placed !== undefined && (target?.kind === 'register' || target?.kind === 'block')
    ? { placed, target }
    : undefined;
}

/** Puts the entries of `registers:` in their new order, unless a comment is among them or one spans lines. */
function withSortedDeclarations(
  { header, text }: FunctionDocument,
  edits: TextEdit[],
  numbers: ReadonlyMap<string, number>,
): TextEdit[] {
  const list = valueAt(header, 'registers');
  const entries = itemsAt(list);
  if (list === undefined || text.slice(list.start, list.end).includes('#')) return edits;
  if (!entries.every((entry) => entry.kind === 'mapping' && entry.flow)) return edits;
  const isInside = (edit: Span): boolean => list.start <= edit.start && edit.end <= list.end;
  const inside = edits.filter(isInside);
  let next = 0;
  const rewritten = entries.map((entry) => {
    const first = next;
    while ((inside[next]?.start ?? Infinity) < entry.end) next++;
    const renamed = applyEdits(
      text.slice(entry.start, entry.end),
      shiftedEdits(inside.slice(first, next), -entry.start),
    );
    return { text: renamed, number: numbers.get(String(numberAt(entry, 'id'))) ?? Infinity };
  });
  rewritten.sort((a, b) => a.number - b.number);
  const sorted = entries.map(({ start, end }, index) => ({ start, end, text: rewritten[index]?.text ?? '' }));
  return sorted
    .filter((edit) => text.slice(edit.start, edit.end) !== edit.text)
    .concat(edits.filter((edit) => !isInside(edit)));
}
