import { LoopForest, type Loop } from '../../analysis/loops';
import type { Block, MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';

/** Branches that some lanes may take while others go on. */
const DIVERGENT_BRANCH = /^(?:SI_(?:LOOP|WATERFALL_LOOP|IF|ELSE|NON_UNIFORM_BRCOND_PSEUDO)|S_CBRANCH_EXECN?Z)$/;

const known = new WeakMap<MachineFunction, FunctionFacts>();

/** What no fold changes about a function, each worked out when first needed. */
export class FunctionFacts {
  readonly loops: LoopForest;
  private ssa: boolean | undefined;
  private divergentExits: Map<Loop, Instruction> | undefined;

  static of(fn: MachineFunction): FunctionFacts {
    const facts = known.get(fn) ?? new FunctionFacts(fn);
    known.set(fn, facts);
    return facts;
  }

  private constructor(private readonly fn: MachineFunction) {
    this.loops = new LoopForest(fn);
  }

  /** The blocks in which the pass looks for work, in its order. A snippet may be entered anywhere. */
  get scannedBlocks(): readonly Block[] {
    return this.fn.partial ? this.fn.blocks : this.loops.preorder;
  }

  isScanned(block: Block): boolean {
    return this.fn.partial || this.loops.isReachable(block);
  }

  get isSsa(): boolean {
    return (this.ssa ??=
      this.fn.property('isSSA') !== false &&
      [...this.fn.registers.values()].every(({ defs }) => defs.count <= 1 && defs.first?.subReg === undefined));
  }

  /** A branch by which lanes leave the loop on different trips. */
  divergentExit(loop: Loop): Instruction | undefined {
    return (this.divergentExits ??= this.findDivergentExits()).get(loop);
  }

  private findDivergentExits(): Map<Loop, Instruction> {
    const exits = new Map<Loop, Instruction>();
    for (const block of this.loops.preorder) {
      for (let branch = block.last; branch?.opcode.is.terminator === true; branch = branch.previous) {
        if (!DIVERGENT_BRANCH.test(branch.opcode.canonical)) continue;
        for (const successor of block.successors) {
          for (const loop of this.loops.loopsLeft(block, successor)) exits.set(loop, branch);
        }
      }
    }
    return exits;
  }
}
