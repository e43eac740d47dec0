import type { Statement } from '../syntax/body/nodes';
import { referencesIn, type Reference } from '../syntax/body/references';
import { shifted } from '../syntax/span';
import type { MachineFunction } from './function';
import { perFunction } from './per-function';

/**
 * Visits the statements that a function was built from, in no particular order, each with its offset in the document.
 * `visit` says whether the statement held anything of interest; if an instruction did not, its family is passed over.
 */
export function forEachStatement(fn: MachineFunction, visit: (statement: Statement, offset: number) => boolean): void {
  for (const { statement, offset } of fn.otherStatements) visit(statement, offset);
  for (const { members } of fn.families) {
    for (const { syntax, offset } of members) if (!visit(syntax as Statement, offset)) break;
  }
}

/** A reference with its token's place in the document. */
export type PlacedReference = Reference & { readonly start: number; readonly end: number };

/** Every reference in the body, in order. The `token` keeps its span within its statement. */
export const referencesOf = perFunction((fn): readonly PlacedReference[] => {
  const found: PlacedReference[] = [];
  forEachStatement(fn, (statement, offset) => {
    const references = referencesIn(statement);
    if (references.length === 0) return false;
    for (const reference of references) found.push(Object.assign(shifted(reference.token, offset), reference));
    return true;
  });
  return found.sort((a, b) => a.start - b.start);
});
