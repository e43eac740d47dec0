// Spares most instructions the search for a fold: one needs one of a few opcodes, there or behind an operand.
import type { Instruction } from '../../ir/instruction';
import type { Operand, RegisterOperand } from '../../ir/operands';
import { SLICE, type Steps } from '../../ir/steps';
import { perOpcode } from '../../target/per-opcode';
import { isLiteral } from '../common/legality';
import { isSelectOrMask } from './constants';
import { isLaneRead } from './copies';
import type { Folder } from './folder';
import { isCopy, isSequence, passesValuesOn, soleResult, sourceOf } from './moves';
import { mayBeOutputModifier } from './output-modifiers';
import { refusesLiterals } from './placement';

const mayFoldAway = perOpcode(
  (opcode) => opcode.canonical === 'PHI' || isSelectOrMask(opcode) || mayBeOutputModifier(opcode),
);

/** In order, the instructions at which a survey may find something, and those of `others`. */
export function* findProspects(folder: Folder, others: Iterable<Instruction>): Steps<Instruction[]> {
  const prospects = new Set(others);
  let work = 0;
  for (const { template, members } of folder.copy.fn.families) {
    if (mayFoldAway(template.opcode)) for (const member of members) prospects.add(member);
    if (!passesValuesOn(template.opcode)) continue;
    for (const move of members) {
      addMove(folder, move, prospects);
      if (++work % SLICE === 0) yield;
    }
  }
  return [...prospects].sort((a, b) => a.id - b.id);
}

/** Adds a move, copy or sequence and its users, as far as they have anything to gain. */
function addMove(folder: Folder, move: Instruction, prospects: Set<Instruction>): void {
  const source = sourceOf(move);
  const result = source?.result ?? soleResult(move);
  const constant = source?.value.kind === 'immediate' ? source.value : undefined;
  if (constant === undefined || result?.isUsed === false || move.family.template.mentions.length > 1)
    prospects.add(move);
  const mayCopySplat = source === undefined && isCopy(move) && move.register(1)?.register.virtual === true;
  if (source === undefined && !isSequence(move) && !mayCopySplat) return;
  for (let use = result?.uses.first; use !== undefined; use = use.next) {
    if (constant === undefined || !isHopeless(folder, use, constant)) prospects.add(use.parent);
  }
}

function isHopeless(folder: Folder, use: RegisterOperand, constant: Operand): boolean {
  const { slot, subReg, parent } = use;
  const isSource = subReg === undefined && slot?.kind === 'source' && !isLaneRead(use);
  return isSource && refusesLiterals(folder, parent.opcode) && isLiteral(folder.subtarget, constant, slot);
}
