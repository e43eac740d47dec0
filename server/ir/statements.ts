import type { Statement } from '../syntax/body/nodes';
import { forEachReference, type Reference } from '../syntax/body/references';
import { memoize } from '../syntax/memoize';
import type { MachineFunction } from './function';
import type { Instruction } from './instruction';

/**
 * Visits the statements that a function was built from, each with its offset in the document. `visit` says whether
 * the statement held anything of interest; if an instruction did not, its twins are passed over.
 */
export function forEachStatement(fn: MachineFunction, visit: (statement: Statement, offset: number) => boolean): void {
  const { statements, starts } = fn.document.body;
  const { instructions, statementRange } = fn;
  const dull = new Uint8Array(instructions.length);
  for (let index = statementRange.first, id = 0; index < statementRange.last; index++) {
    const statement = statements[index] as Statement;
    if (statement.kind !== 'instruction') {
      visit(statement, starts[index] as number);
      continue;
    }
    const { twin } = instructions[id] as Instruction;
    if ((twin !== undefined && dull[twin.id] === 1) || !visit(statement, starts[index] as number)) dull[id] = 1;
    id++;
  }
}

/** A reference with its token's place in the document. */
export type PlacedReference = Reference & { readonly start: number; readonly end: number };

/** Every reference in the body, in order. The `token` keeps its span within its statement. */
export const referencesOf = memoize((fn: MachineFunction): readonly PlacedReference[] => {
  const found: PlacedReference[] = [];
  let base = 0;
  const collect = (reference: Reference): void => {
    found.push({ ...reference, start: base + reference.token.start, end: base + reference.token.end });
  };
  forEachStatement(fn, (statement, offset) => {
    const count = found.length;
    base = offset;
    forEachReference(statement, collect);
    return found.length > count;
  });
  return found;
});
