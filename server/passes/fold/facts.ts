import { LoopForest, type Loop } from '../../analysis/loops';
import { isSsa } from '../../analysis/properties';
import type { Block, MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { perFunction } from '../../ir/per-function';
import { writesMode } from './mode';

/** Branches that some lanes may take while others go on. */
const DIVERGENT_BRANCH = /^(?:SI_(?:LOOP|WATERFALL_LOOP|IF|ELSE|NON_UNIFORM_BRCOND_PSEUDO)|S_CBRANCH_EXECN?Z)$/;

/** A loop that lanes may leave on different trips, by the branch `exit`. */
interface DivergentLoop {
  readonly loop: Loop;
  readonly exit: Instruction;
}

/** What no fold changes about a function, each worked out when first needed. */
export class FunctionFacts {
  readonly loops: LoopForest;
  private ssa: boolean | undefined;
  private writers: readonly Instruction[] | undefined;
  private divergentLoops: Map<Loop, DivergentLoop> | undefined;

  static readonly of = perFunction((fn) => new FunctionFacts(fn));

  private constructor(private readonly fn: MachineFunction) {
    this.loops = new LoopForest(fn);
  }

  /** The blocks in which the pass looks for work, in its order. A snippet may be entered anywhere. */
  get scannedBlocks(): readonly Block[] {
    return this.fn.isSnippet ? this.fn.blocks : this.loops.preorder;
  }

  isScanned(block: Block): boolean {
    return this.fn.isSnippet || this.loops.isReachable(block);
  }

  get isSsa(): boolean {
    return (this.ssa ??= isSsa(this.fn));
  }

  get modeWriters(): readonly Instruction[] {
    return (this.writers ??= this.fn.instructions.filter(writesMode));
  }

  /** The innermost divergent loop that is `loop` or holds it. */
  divergentLoop(loop: Loop | undefined): DivergentLoop | undefined {
    return loop && (this.divergentLoops ??= this.findDivergentLoops()).get(loop);
  }

  private findDivergentLoops(): Map<Loop, DivergentLoop> {
    const { loops } = this;
    const found = new Map<Loop, DivergentLoop>();
    for (const block of loops.preorder) {
      const exit = divergentBranch(block);
      if (exit === undefined) continue;
      for (const successor of block.successors) {
        for (let loop = loops.loopOf(block); loop !== undefined && !loops.holds(loop, successor); loop = loop.parent) {
          found.set(loop, { loop, exit });
        }
      }
    }
    // The preorder has a loop's header before those of the loops in it.
    for (const block of loops.preorder) {
      const loop = loops.loopOf(block);
      const outer = loop?.parent && found.get(loop.parent);
      if (loop !== undefined && outer !== undefined && !found.has(loop)) found.set(loop, outer);
    }
    return found;
  }
}

function divergentBranch(block: Block): Instruction | undefined {
  for (let branch = block.last; branch?.opcode.is.terminator === true; branch = branch.previous) {
    if (DIVERGENT_BRANCH.test(branch.opcode.canonical)) return branch;
  }
  return undefined;
}
