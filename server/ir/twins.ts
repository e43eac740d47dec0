import type { Instruction } from './instruction';
import type { RegisterOperand } from './operands';
import { SLICE, type Steps } from './steps';

/** Comparing how registers repeat takes quadratic time. */
const MAX_OPERANDS = 16;

/** Sets `twin` where an instruction matches the first of its form. `repeats` holds such pairs, one after the other. */
export function* findTwins(repeats: readonly Instruction[]): Steps {
  const virtualIndices = new Map<Instruction, number[] | undefined>();
  for (let index = 0; index < repeats.length; index += 2) {
    const instruction = repeats[index] as Instruction;
    const model = repeats[index + 1] as Instruction;
    if (!virtualIndices.has(model))
      virtualIndices.set(model, mayHaveTwins(model) ? virtualIndicesOf(model) : undefined);
    const indices = instruction.bundle === undefined ? virtualIndices.get(model) : undefined;
    if (indices !== undefined && haveLikeRegisters(instruction, model, indices)) instruction.twin = model;
    if (index % (8 * SLICE) === 0) yield;
  }
}

function virtualIndicesOf({ operands }: Instruction): number[] {
  return operands
    .filter((operand) => operand.kind === 'register' && operand.register.virtual)
    .map(({ index }) => index);
}

/** What holds for a PHI, or in a bundle, depends on the neighbours. */
function mayHaveTwins({ bundle, syntax, isPhi, operands }: Instruction): boolean {
  return bundle === undefined && syntax?.brace === undefined && !isPhi && operands.length <= MAX_OPERANDS;
}

function haveLikeRegisters(a: Instruction, b: Instruction, indices: readonly number[]): boolean {
  const ours = a.operands as readonly RegisterOperand[];
  const theirs = b.operands as readonly RegisterOperand[];
  for (let position = 0; position < indices.length; position++) {
    const index = indices[position] as number;
    const own = (ours[index] as RegisterOperand).register;
    const other = (theirs[index] as RegisterOperand).register;
    if (!own.virtual || !other.virtual || own.className !== other.className || own.type !== other.type) return false;
    for (let earlier = 0; earlier < position; earlier++) {
      const at = indices[earlier] as number;
      if ((ours[at]?.register === own) !== (theirs[at]?.register === other)) return false;
    }
  }
  return true;
}
