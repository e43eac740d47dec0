// Moves that nothing reads, and writes of `$m0` that change nothing.
import type { Instruction } from '../../ir/instruction';
import type { Operand } from '../../ir/operands';
import { operandName } from '../../ir/print';
import { NONE } from '../../syntax/lists';
import type { Attempt } from '../attempt';
import type { Step } from '../stepped-pass';
import { Folder } from './folder';
import { repeatedM0Writes, writesM0 } from './m0';
import { isMove, isUnused, sourceOf } from './moves';

/** The test of `CurrentKnownM0Val` in llc's `tryFoldFoldableCopy`. Any instruction may overwrite `$m0`. */
export const removeRepeatedM0Write: Step<Folder> = {
  appliesTo: () => true,
  run({ copy, m0 }, instruction) {
    const isRepeated = m0.next(instruction) !== undefined;
    if (isRepeated) copy.erase(instruction);
    return isRepeated;
  },
  attempt(folder, write) {
    const earlier = writesM0(write) ? repeatedM0Writes(folder.copy.fn).get(write) : undefined;
    return earlier === undefined ? NONE : removalOf(folder, write, earlier);
  },
};

/** The end of llc's `tryFoldFoldableCopy`, where a run does it once the move's uses are folded. */
export const removeUnusedMove: Step<Folder> = {
  appliesTo: isMove,
  attempt: (folder, move) => (isUnused(move) && sourceOf(move) !== undefined ? removalOf(folder, move) : NONE),
};

/** `repeated` is the earlier write of `$m0` that the move repeats. */
function removalOf({ facts }: Folder, move: Instruction, repeated?: Instruction): readonly Attempt[] {
  if (!facts.isScanned(move.block)) return NONE;
  const name = operandName(move.operands[0] as Operand);
  return [
    {
      kind: 'opportunity',
      code: 'dead-move',
      span: move.span,
      message: repeated ? `${name} already holds this value` : `${name} is never read`,
      related: repeated && [{ ...repeated.span, message: `${name} gets it here` }],
      title: `Remove the ${repeated ? 'repeated' : 'unused'} move to ${name}`,
      replaces: true,
      apply: (copy) => (repeated ? copy.erase(move) : new Folder(copy, 'examine').eraseIfUnused(move)),
    },
  ];
}
