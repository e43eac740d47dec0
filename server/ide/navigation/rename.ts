import { followRegisters } from '../../rewrite/tidy/check-registers';
import { pruneHeader } from '../../rewrite/tidy/prune-yaml';
import { classToDefs, creationOrder, declaredName, entriesOf, saysMoreThanClass } from '../../rewrite/tidy/registers';
import { shifted, shiftedEdits, type Span, type TextEdit } from '../../syntax/span';
import { variableAt } from '../checks/navigation';
import { renameVariable } from '../checks/rename';
import { needsOfPasses } from '../passes';
import type { PlacedFunction, Snapshot } from '../snapshot';
import { occurrenceAt, occurrencesIn, sameSymbol, type Occurrence } from './occurrences';
import { functionNamedAt, renameFunction } from './rename-function';

export type RenameResult = { readonly edits: TextEdit[] } | { readonly refusal: string };

const MAX_NUMBER = 2 ** 32 - 1;
/** With a sub-register index after them, these would read as another kind of operand. */
const RESERVED_NAMES = new Set(['bb', 'ir', 'ir-block', 'subreg']);

/** The part of the register, block, function or variable at the cursor that a new name replaces. */
export function renameSpanAt(snapshot: Snapshot, offset: number): Span | undefined {
  const found = renameable(snapshot, offset);
  if (found !== undefined) return shifted(found.target, found.placed.start);
  return variableAt(snapshot.file, offset) ?? functionNamedAt(snapshot, offset)?.span;
}

export function rename(snapshot: Snapshot, offset: number, typed: string): RenameResult {
  if (snapshot.log !== undefined) return { refusal: 'A log is not rewritten. Extract the dump first.' };
  const variable = variableAt(snapshot.file, offset);
  if (variable !== undefined) return renameVariable(snapshot.file, variable, typed);
  const found = renameable(snapshot, offset);
  if (found === undefined) {
    const named = functionNamedAt(snapshot, offset);
    return named
      ? renameFunction(snapshot, named, typed)
      : { refusal: 'Only virtual registers, blocks, functions and FileCheck variables can be renamed.' };
  }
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
  const name = isNumber(written) ? String(Number(written)) : written;
  const all = occurrencesIn(document);
  if (name !== target.name && all.some((other) => other.kind === target.kind && other.name === name)) {
    return { refusal: `This function already has ${isBlock ? '%bb.' : '%'}${name}.` };
  }
  if (!isBlock) return renameRegister(snapshot, placed, target, name);
  // llc numbers blocks by their places, so no CHECK line changes.
  const same = all.filter((other) => sameSymbol(other, target));
  return { edits: same.map(({ renamed }) => ({ ...shifted(renamed, placed.start), text: name })) };
}

/** Only a numbered register can have an entry in `registers:`, so a word moves its class to its defs. */
function renameRegister(snapshot: Snapshot, placed: PlacedFunction, target: Occurrence, name: string): RenameResult {
  const { document, context } = placed.model;
  const all = entriesOf(document);
  const entry = isNumber(name) ? undefined : all.find((each) => declaredName(each) === target.name);
  const mentions = occurrencesIn(document).filter(
    (other) => sameSymbol(other, target) && !(entry && other.role === 'declaration'),
  );
  if (!isNumber(name) && mentions.some(({ start }) => start < document.body.start || start >= document.body.end))
    return { refusal: `The header names %${target.name}, and takes only numbered registers.` };
  const edits: TextEdit[] = mentions.map(({ renamed }) => ({ ...shifted(renamed, 0), text: name }));

  const before = creationOrder(document);
  const after = creationOrder(
    document,
    all.filter((each) => each !== entry),
  );
  if (entry !== undefined) {
    const removal = pruneHeader(
      document,
      (path, value, node) => node === entry || (path === 'registers' && value === ''),
    );
    const stays = `The entry of %${target.name} in registers: must stay, and takes only numbered registers`;
    if (saysMoreThanClass(entry) || mentions.length === 0 || removal.length === 0)
      return { refusal: `${stays}: it says more than its defs can.` };
    const pass = before.join() === after.join() ? undefined : needsOfPasses(snapshot, context.file).registerOrder;
    if (pass !== undefined) return { refusal: `${stays}: ${pass.replaceAll('`', '')} may depend on their order.` };
    // Editors differ on edits that touch, so a class joins the name before it.
    const classes = new Map(classToDefs(document, entry).map((edit) => [edit.start, edit]));
    for (const [index, edit] of edits.entries()) {
      edits[index] = { ...edit, text: edit.text + (classes.get(edit.end)?.text ?? '') };
      classes.delete(edit.end);
    }
    edits.push(...removal, ...classes.values());
  }
  const checks = followRegisters(snapshot.file, document, { before, after, renamed: { from: target.name, to: name } });
  if ('edits' in checks) return { edits: shiftedEdits(edits, placed.start).concat(checks.edits) };
  const line = snapshot.lines.lineOf(checks.stuck.start) + 1;
  return {
    refusal: `llc would print other registers, and the CHECK on line ${line} cannot follow. Change that line first.`,
  };
}

function isNumber(name: string): boolean {
  return /^\d/.test(name);
}

function renameable(snapshot: Snapshot, offset: number): { placed: PlacedFunction; target: Occurrence } | undefined {
  const placed = snapshot.log === undefined ? snapshot.functionAt(offset) : undefined;
  const target = placed && occurrenceAt(placed.model.document, offset - placed.start);
  return placed !== undefined && (target?.kind === 'register' || target?.kind === 'block')
    ? { placed, target }
    : undefined;
}
