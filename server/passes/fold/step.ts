// One fold on its own, as a quick fix makes it.
import type { Instruction } from '../../ir/instruction';
import { sameValue, type RegisterOperand } from '../../ir/operands';
import { foldConstants } from './constants';
import { eraseIfUnused } from './dead-moves';
import type { Folder } from './folder';
import { producerOf, sourceOf } from './moves';
import { blocker, type Blocker } from './outcome';
import { FoldQueue } from './queue';
import type { Site } from './sites';
import { visit } from './visit';

/** Folds a value into one use. After a blocker the caller has to roll back. */
export function foldSite(folder: Folder, site: Site): Blocker | undefined {
  const { move } = site.source;
  if (!folder.facts.isScanned(move.block)) return unreachable(move);
  const queue = new FoldQueue();
  for (const use of inseparableUses(site.use)) {
    const refusal = visit(folder, queue, { ...site, use });
    if (refusal !== undefined) return refusal;
  }
  const failure = queue.apply(folder);
  if (failure !== undefined) return failure;
  for (const user of queue.receivers) if (user.inBlock) foldConstants(folder, user)?.perform();
  return undefined;
}

/** Makes a change to an instruction, and erases the moves that fed it if that leaves them unused. */
export function changeAndTidy(folder: Folder, instruction: Instruction, change: () => void): void {
  const feeders = instruction.operands.map((operand) =>
    operand.kind === 'register' && !operand.isDef ? sourceOf(producerOf(operand.register))?.move : undefined,
  );
  change();
  for (const move of feeders) if (move !== undefined) eraseIfUnused(folder, move);
  folder.finish();
}

export function unreachable(move: Instruction): Blocker {
  return blocker('unreachable', move, () => `no path from the entry reaches ${move.block.name}, which holds the move`);
}

/** The first source of `V_DIV_SCALE` has to stay the same as one of the other two. */
function inseparableUses(use: RegisterOperand): RegisterOperand[] {
  const user = use.parent;
  if (!user.opcode.canonical.startsWith('V_DIV_SCALE')) return [use];
  return user.operands.filter((operand) => operand.kind === 'register').filter((operand) => sameValue(operand, use));
}
