import type { Block, MachineFunction } from '../ir/function';
import { perCfg } from '../ir/per-function';
import { analyzeEnding, missingTargets, unexpectedSuccessors } from './branches';

/** The blocks that the entry reaches, each before its successors but for those that close a loop. */
export const reversePostorder = perCfg((fn): readonly Block[] =>
  reversePostorderFrom(fn, fn.blocks.slice(0, 1), 'successors'),
);

/** The same along either kind of edge, from roots of which none reaches another. */
export function reversePostorderFrom(
  fn: MachineFunction,
  roots: readonly Block[],
  edges: 'successors' | 'predecessors',
): Block[] {
  const postorder: Block[] = [];
  const path = [...roots];
  // For each block that has been entered, one more than the number of edges that it has tried.
  const progress = new Uint32Array(fn.blocks.length);
  for (const { index } of roots) progress[index] = 1;
  for (let block = path.at(-1); block !== undefined; block = path.at(-1)) {
    const next = block[edges][(progress[block.index] as number)++ - 1];
    if (next === undefined) {
      postorder.push(block);
      path.pop();
    } else if (progress[next.index] === 0) {
      progress[next.index] = 1;
      path.push(next);
    }
  }
  return postorder.reverse();
}

/** Whether the edges are surely those that the author means: no label, list or branch has a fault. */
export function hasSoundEdges(fn: MachineFunction): boolean {
  // A line that has neither a label's shape nor an opcode may be a misspelt label or list.
  if (fn.select(({ known }) => !known).some(({ syntax }) => syntax?.problem !== undefined)) return false;
  return fn.blocks.every((block) => hasSoundLabel(fn, block) && hasSoundExits(fn, block));
}

function hasSoundLabel(fn: MachineFunction, block: Block): boolean {
  return block.label?.problem === undefined && fn.blocksByNumber.get(block.number ?? -1) === block;
}

function hasSoundExits(fn: MachineFunction, block: Block): boolean {
  if (!hasReadableExits(fn, block)) return false;
  const ending = analyzeEnding(fn, block);
  return (
    ending === undefined ||
    (missingTargets(block, ending).length === 0 && unexpectedSuccessors(block, ending).length === 0)
  );
}

/** Whether everything that a block's successors come from could be read and resolved. */
export function hasReadableExits(fn: MachineFunction, block: Block): boolean {
  if (block.successorLists.length > 0) {
    return block.successorLists.every(
      ({ statement }) =>
        statement.problem === undefined && statement.items.every(({ id }) => fn.blocksByNumber.has(id.value)),
    );
  }
  if (block.last?.isBroken === true && block !== fn.blocks.at(-1)) return false;
  for (
    let last = block.last;
    last !== undefined && (last.isBroken || last.opcode.is.terminator);
    last = last.previous
  ) {
    if (last.syntax?.problem !== undefined) return false;
    if (last.operands.some((operand) => operand.kind === 'block' && operand.block === undefined)) return false;
  }
  return true;
}
