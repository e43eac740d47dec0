import type { Steps } from '../../ir/steps';
import { composeEdits } from '../../syntax/compose';
import { shiftedEdits, type TextEdit } from '../../syntax/span';
import type { Options, PlacedFunction, Snapshot } from '../snapshot';

/** A text after some rounds of edits, with the edits that lead to it from the first. */
export class Revision {
  constructor(
    readonly snapshot: Snapshot,
    readonly edits: readonly TextEdit[] = [],
  ) {}

  with(edits: readonly TextEdit[], options: Options = this.snapshot.options): Revision {
    const { snapshot } = this;
    if (edits.length === 0 && options === snapshot.options) return this;
    return new Revision(snapshot.edited(edits, options), composeEdits(this.edits, snapshot.text, edits));
  }

  /** `editsOf` gives edits of a function's own document. */
  *withEach(editsOf: (placed: PlacedFunction) => readonly TextEdit[]): Steps<Revision> {
    const edits: TextEdit[][] = [];
    for (const placed of this.snapshot.functions()) {
      edits.push(shiftedEdits(editsOf(placed), placed.start));
      yield;
    }
    return this.with(edits.flat());
  }
}

export function nameOf({ model }: PlacedFunction): string {
  return model.document.name?.text ?? '';
}
