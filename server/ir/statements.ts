import type { Statement } from '../syntax/body/nodes';
import { forEachReference, type Reference } from '../syntax/body/references';
import type { MachineFunction } from './function';

/** Visits the statements that a function was built from, each with its offset in the document. */
export function forEachStatement(fn: MachineFunction, visit: (statement: Statement, offset: number) => void): void {
  const { statements, starts } = fn.document.body;
  for (let index = fn.statementRange.first; index < fn.statementRange.last; index++) {
    visit(statements[index] as Statement, starts[index] as number);
  }
}

/** A reference with its token's place in the document. */
export type PlacedReference = Reference & { readonly start: number; readonly end: number };

const references = new WeakMap<MachineFunction, PlacedReference[]>();

/** Every reference in the body, in order. The `token` keeps its span within its statement. */
export function referencesOf(fn: MachineFunction): readonly PlacedReference[] {
  const known = references.get(fn);
  if (known !== undefined) return known;
  const found: PlacedReference[] = [];
  let base = 0;
  const collect = (reference: Reference): void => {
    found.push({ ...reference, start: base + reference.token.start, end: base + reference.token.end });
  };
  forEachStatement(fn, (statement, offset) => {
    base = offset;
    forEachReference(statement, collect);
  });
  references.set(fn, found);
  return found;
}
