// Spares most instructions the search for a fold: one needs one of a few opcodes, there or behind an operand.
import type { Instruction } from '../../ir/instruction';
import { SLICE, type Steps } from '../../ir/steps';
import type { MentionTemplate } from '../../ir/template';
import { NO_MENTION } from '../../ir/virtual-register';
import { perOpcode } from '../../target/per-opcode';
import { isLiteralValue } from '../common/legality';
import { isSelectOrMask } from './constants';
import { isLaneRead } from './copies';
import type { Folder } from './folder';
import { isCopy, isSequence, passesValuesOn, sourceOf } from './moves';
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

/** Adds a move, copy or sequence and its users, as far as they have anything to gain. For a constant it makes no operands. */
function addMove(folder: Folder, move: Instruction, prospects: Set<Instruction>): void {
  const { fn, template } = move.family;
  const constant = move.explicitCount === 2 && template.mentions.length === 1 ? move.immediate(1) : undefined;
  const result = move.virtualRegisterAt(0);
  if (constant === undefined || result?.isUsed !== true) prospects.add(move);
  if (result?.firstDefinition !== move || (constant === undefined && !mayGiveValue(move))) return;
  const { mentions } = fn;
  for (let mention = result.lastMention; mention !== NO_MENTION; mention = mentions.before(mention)) {
    const user = mentions.instructionAt(mention);
    const use = mentions.templateAt(mention);
    if (use.role === 'use' && (constant === undefined || !isHopeless(folder, user, use, constant))) prospects.add(user);
  }
}

function mayGiveValue(move: Instruction): boolean {
  // A copy of a sequence may pass a splat on.
  return isSequence(move) || (isCopy(move) && move.virtualRegisterAt(1) !== undefined) || sourceOf(move) !== undefined;
}

function isHopeless(
  folder: Folder,
  parent: Instruction,
  { index, subReg }: MentionTemplate,
  constant: bigint,
): boolean {
  const slot = index < parent.explicitCount ? parent.opcode.slots[index] : undefined;
  const isSource = subReg === undefined && slot?.kind === 'source' && !isLaneRead({ parent, index });
  return isSource && refusesLiterals(folder, parent.opcode) && isLiteralValue(folder.subtarget, constant, slot);
}
