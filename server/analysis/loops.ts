// The depth-first order of a function's blocks, and how its loops nest.
import type { Block, MachineFunction } from '../ir/function';

export interface Loop {
  readonly header: Block;
  parent: Loop | undefined;
  /** It and the loops in it have the `size` numbers from `number` on. */
  number: number;
  size: number;
}

export class LoopForest {
  /** The reachable blocks in depth-first preorder, successors taken as listed. */
  readonly preorder: Block[] = [];
  /** By block index: its position in the preorder or -1, and the position after its last descendant. */
  private readonly entered: Int32Array;
  private readonly left: Int32Array;
  private innermost: (Loop | undefined)[] | undefined;

  constructor(fn: MachineFunction) {
    this.entered = new Int32Array(fn.blocks.length).fill(-1);
    this.left = new Int32Array(fn.blocks.length);
    if (fn.blocks[0] !== undefined) this.search(fn.blocks[0]);
  }

  isReachable(block: Block): boolean {
    return this.position(block) >= 0;
  }

  /** The innermost loop that holds the block. */
  loopOf(block: Block): Loop | undefined {
    return (this.innermost ??= this.findLoops())[block.index];
  }

  holds(loop: Loop, block: Block): boolean {
    const number = this.loopOf(block)?.number ?? -1;
    return number >= loop.number && number < loop.number + loop.size;
  }

  private position(block: Block): number {
    return this.entered[block.index] as number;
  }

  private search(entry: Block): void {
    const path = [{ block: entry, next: 0 }];
    this.entered[entry.index] = this.preorder.push(entry) - 1;
    for (let top = path.at(-1); top !== undefined; top = path.at(-1)) {
      const successor = top.block.successors[top.next++];
      if (successor === undefined) {
        this.left[top.block.index] = this.preorder.length;
        path.pop();
      } else if (!this.isReachable(successor)) {
        this.entered[successor.index] = this.preorder.push(successor) - 1;
        path.push({ block: successor, next: 0 });
      }
    }
  }

  /** Inner loops are found first, and each then stands for all its blocks. */
  private findLoops(): (Loop | undefined)[] {
    const innermost = new Array<Loop | undefined>(this.entered.length).fill(undefined);
    const enclosing = new Map<Block, Block>();
    const loops: Loop[] = [];
    for (const header of this.preorder.toReversed()) {
      const isBelow = (block: Block): boolean =>
        this.position(block) >= this.position(header) && this.position(block) < (this.left[header.index] as number);
      const pending = header.predecessors.filter(isBelow);
      if (pending.length === 0) continue;
      const loop: Loop = { header, parent: undefined, number: 0, size: 1 };
      loops.push(loop);
      innermost[header.index] = loop;
      for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
        const block = outermostHeader(enclosing, next);
        if (block === header) continue;
        enclosing.set(block, header);
        const inner = innermost[block.index];
        if (inner === undefined) innermost[block.index] = loop;
        else inner.parent = loop;
        for (const predecessor of block.predecessors) if (isBelow(predecessor)) pending.push(predecessor);
      }
    }
    numberLoops(loops);
    return innermost;
  }
}

/** `loops` has each loop before its parent. */
function numberLoops(loops: readonly Loop[]): void {
  let total = 0;
  for (const loop of loops) {
    loop.number = loop.parent?.size ?? total;
    if (loop.parent === undefined) total += loop.size;
    else loop.parent.size += loop.size;
  }
  for (const loop of loops.toReversed()) loop.number += loop.parent?.number ?? 0;
}

function outermostHeader(enclosing: Map<Block, Block>, block: Block): Block {
  let root = block;
  while (enclosing.has(root)) root = enclosing.get(root) as Block;
  for (let step = block; step !== root;) {
    const next = enclosing.get(step) as Block;
    enclosing.set(step, root);
    step = next;
  }
  return root;
}
