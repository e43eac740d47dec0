// The whole pass, in llc's order: one sweep, so a second run can find more.
import type { Block } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import type { RegisterOperand } from '../../ir/operands';
import { movePhiToAgprs, shareAgprPhiInputs } from './agpr-phis';
import { copyToAgprSequence, keepSequenceInAgprs, loadIntoAgprs } from './agpr-sequences';
import { foldConstants, foldMask, foldSelect } from './constants';
import { eraseIfUnused, M0Tracker } from './dead-moves';
import type { Folder } from './folder';
import { vectoriseFrameAddress } from './frame-indices';
import { isCopy, sourceOf, type Source } from './moves';
import { isRewrite } from './outcome';
import { foldClamp, foldScale } from './output-modifiers';
import { FoldQueue } from './queue';
import { forEachSite } from './sites';
import { visit } from './visit';

/** None of these applies to a move, and at most one to any instruction. */
const PEEPHOLES = [foldMask, keepSequenceInAgprs, movePhiToAgprs, loadIntoAgprs, foldScale, foldClamp];

export function sweep(folder: Folder): void {
  for (const block of folder.facts.scannedBlocks) {
    sweepBlock(folder, block);
    shareAgprPhiInputs(folder, block);
  }
  folder.finish();
}

function sweepBlock(folder: Folder, block: Block): void {
  const m0 = new M0Tracker(folder);
  let next = block.first;
  while (next !== undefined) {
    const instruction = next;
    next = instruction.next;
    if (!instruction.inBlock) continue;
    if (m0.next(instruction) !== undefined) folder.copy.erase(instruction);
    else if (instruction.bundle === undefined) handle(folder, instruction);
  }
}

function handle(folder: Folder, instruction: Instruction): void {
  foldSelect(folder, instruction)?.perform();
  dropScalarHalf(folder, instruction);
  const source = sourceOf(instruction);
  if (source !== undefined) {
    foldSource(folder, source);
    return;
  }
  for (const peephole of PEEPHOLES) {
    const outcome = peephole(folder, instruction);
    if (!isRewrite(outcome)) continue;
    outcome.perform();
    return;
  }
}

function foldSource(folder: Folder, source: Source): void {
  const { move, result, value } = source;
  const sequence = copyToAgprSequence(folder, move);
  if (sequence !== undefined) {
    sequence.perform();
    return;
  }
  if (value.kind === 'immediate') {
    for (const user of new Set(result.uses.toArray().map((use) => use.parent))) foldConstants(folder, user)?.perform();
  }
  const queue = new FoldQueue();
  forEachSite(folder, source, (site) => visit(folder, queue, site));
  queue.apply(folder);
  for (const user of queue.receivers) foldConstants(folder, user)?.perform();
  eraseIfUnused(folder, move);
  if (move.inBlock && queue.isIdle) vectoriseFrameAddress(folder, source)?.perform();
}

/** An earlier pass of llc writes `lo16` on a copy between two 32-bit SGPRs, where it means the whole register. */
function dropScalarHalf({ copy }: Folder, instruction: Instruction): void {
  const input = isCopy(instruction) ? instruction.register(1) : undefined;
  if (input?.subReg?.name !== 'lo16') return;
  const isScalar = ({ virtualRegister }: RegisterOperand): boolean => virtualRegister?.className === 'sreg_32';
  if (isScalar(input) && isScalar(instruction.operands[0] as RegisterOperand))
    copy.updateOperand(input, { subReg: null });
}
