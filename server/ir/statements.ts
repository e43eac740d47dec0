import { forEachReference, type Reference } from '../syntax/body/references';
import { shifted } from '../syntax/span';
import { perFunction } from './per-function';

/** A reference with its token's place in the document. */
export type PlacedReference = Reference & { readonly start: number; readonly end: number };

/** Every reference in the body, in order. The `token` keeps its span within its statement. */
export const referencesOf = perFunction((fn): readonly PlacedReference[] => {
  const found: PlacedReference[] = [];
  let base = 0;
  const visit = (reference: Reference): void =>
    void found.push(Object.assign(shifted(reference.token, base), reference));
  for (const { statement, offset } of fn.statements) {
    base = offset;
    forEachReference(statement, visit);
  }
  return found;
});
