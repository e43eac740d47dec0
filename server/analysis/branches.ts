// Where a block goes, for the AMDGPU endings that llc can analyse.
import type { Block, MachineFunction } from '../ir/function';
import type { Instruction } from '../ir/instruction';
import type { BlockOperand } from '../ir/operands';

const MASK_OPERATION = /^S_\w+_term$/;
const CONDITIONAL_BRANCH = /^S_CBRANCH_(?:SCC[01]|VCCN?Z|EXECN?Z)$/;

export interface Ending {
  /** The operands of no, one or two branches. */
  readonly targets: readonly BlockOperand[];
  /** Whether control can run past the block's end. */
  readonly fallsThrough: boolean;
  /** The block that it then runs into; absent after the last one. */
  readonly next: Block | undefined;
}

/** Nothing for any other ending, such as `SI_IF` or a return, and for one that cannot be read. */
export function analyzeEnding(fn: MachineFunction, block: Block): Ending | undefined {
  const branches = analyzedBranches(fn, block);
  if (branches === undefined) return undefined;
  const targets = branches.map((branch) => branch.operand(0));
  if (!targets.every(isResolvedBlock)) return undefined;
  const fallsThrough = !branches.some(isJump);
  return { targets, fallsThrough, next: fallsThrough ? fn.blocks[block.index + 1] : undefined };
}

/** The branches of such an ending, whatever their operands are. */
export function analyzedBranches(fn: MachineFunction, block: Block): Instruction[] | undefined {
  const terminators = fn.target.architecture === 'amdgpu' ? terminatorsOf(block) : undefined;
  if (terminators === undefined) return undefined;
  const firstBranch = terminators.findIndex(({ opcode }) => !MASK_OPERATION.test(opcode.name));
  if (firstBranch < 0) return [];
  const first = terminators[firstBranch] as Instruction;
  const second = terminators[firstBranch + 1];
  if (isJump(first)) return [first];
  if (!CONDITIONAL_BRANCH.test(first.opcode.name)) return undefined;
  if (second === undefined) return [first];
  return isJump(second) ? [first, second] : undefined;
}

/** The blocks that an ending goes to but that are no successors. A block without a branch may leave out the next. */
export function missingTargets(block: Block, { targets, next }: Ending): Block[] {
  if (targets.length === 0) return [];
  const reached = targets.map((target) => target.block).concat(next);
  return [...new Set(reached)].filter((target) => target !== undefined).filter((to) => !block.successors.includes(to));
}

/** The successors that an ending never goes to. Exceptions and inline assembly make edges of their own. */
export function unexpectedSuccessors(block: Block, { targets, next }: Ending): Block[] {
  return block.successors.filter(
    (successor) =>
      successor !== next && !targets.some((target) => target.block === successor) && !isEnteredIndirectly(successor),
  );
}

export function isEnteredIndirectly(block: Block): boolean {
  return block.hasAttribute('landing-pad') || block.hasAttribute('inlineasm-br-indirect-target');
}

/** Nothing if a bundle, a broken line or a misplaced instruction obscures them. */
function terminatorsOf(block: Block): Instruction[] | undefined {
  const terminators: Instruction[] = [];
  for (let instruction = block.first; instruction !== undefined; instruction = instruction.next) {
    if (instruction.opcode.is.terminator) {
      if (instruction.isBundled || instruction.isBroken) return undefined;
      terminators.push(instruction);
    } else if (terminators.length > 0 || (instruction.isBroken && mayBeTerminator(instruction))) {
      return undefined;
    }
  }
  return terminators;
}

function mayBeTerminator({ opcode, next }: Instruction): boolean {
  return !opcode.known && (next === undefined || next.opcode.is.terminator);
}

function isJump(instruction: Instruction): boolean {
  return instruction.opcode.name === 'S_BRANCH';
}

function isResolvedBlock(operand: ReturnType<Instruction['operand']>): operand is BlockOperand {
  return operand?.kind === 'block' && operand.block !== undefined;
}
