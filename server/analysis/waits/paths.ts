// Searches onward from one instruction, for a hover.
import type { Block } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { isNoCode } from '../../target/amdgpu/opcode-classes';
import type { Subtarget } from '../../target/model';
import { Dataflow } from '../dataflow';
import { needOf, type Access, type Need } from './access';

/** The first instruction after a wait that would meet the access without it, in the nearest block that has one. */
export function firstNeed(wait: Instruction, access: Access, subtarget: Subtarget): Need | undefined {
  if (access.writes.length + access.holds.length === 0) return undefined;
  const entered = new Set<Block>();
  const starts: [Block, Instruction | undefined][] = [[wait.block, wait.next]];
  for (const [block, first] of starts) {
    let each = first;
    for (; each !== undefined; each = each.next) {
      const need = needOf(each, access, subtarget);
      if (need !== undefined) return need;
      // From there on, the register belongs to the next round's access.
      if (each === access.instruction) break;
    }
    for (const successor of each === undefined ? block.successors : []) {
      if (!entered.has(successor)) starts.push([successor, successor.first]);
      entered.add(successor);
    }
  }
  return undefined;
}

/** Tells the fewest instructions that run between `from` and a later one. */
export function distancesFrom(from: Instruction): (to: Instruction) => number {
  const { fn } = from.block;
  const toStart = new Map<Block, number>();
  const dataflow = new Dataflow(fn, 'forward');
  dataflow.enqueue(from.block);
  dataflow.solve({
    transfer: (block) =>
      block === from.block ? countBetween(from.next) : (toStart.get(block) as number) + countBetween(block.first),
    join(next, distance) {
      const isShorter = distance < (toStart.get(next) ?? Infinity);
      if (isShorter) toStart.set(next, distance);
      return isShorter;
    },
  });
  return (to) =>
    to.block === from.block && to.id > from.id
      ? countBetween(from.next, to)
      : (toStart.get(to.block) ?? Infinity) + countBetween(to.block.first, to);
}

function countBetween(first: Instruction | undefined, end?: Instruction): number {
  let count = 0;
  for (let each = first; each !== undefined && each !== end; each = each.next) {
    if (!isNoCode(each.opcode)) count++;
  }
  return count;
}
