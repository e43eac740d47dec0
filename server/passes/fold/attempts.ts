// What the pass could do at each instruction, each fold tried alone, and why it does not do the rest.
import type { WorkingCopy } from '../../ir/edit/working-copy';
import type { Instruction } from '../../ir/instruction';
import type { Operand, RegisterOperand } from '../../ir/operands';
import { operandName } from '../../ir/print';
import { SLICE, type Steps } from '../../ir/steps';
import type { Span } from '../../syntax/span';
import type { Attempt, NearMiss, Opportunity } from '../pass';
import { movePhiToAgprs } from './agpr-phis';
import { copyToAgprSequence, keepSequenceInAgprs, loadIntoAgprs } from './agpr-sequences';
import { foldConstants, foldMask, foldSelect } from './constants';
import { eraseIfUnused, isUnused, M0Tracker, repeatedM0Writes } from './dead-moves';
import { Folder } from './folder';
import { vectoriseFrameAddress } from './frame-indices';
import { isCopy, isSequence, movedValue, producerOf, sourceOf, type Source } from './moves';
import { blocker, isRewrite, type Blocker, type Rewrite } from './outcome';
import { foldClamp, foldScale } from './output-modifiers';
import { alreadyQueued } from './queue';
import { forEachSite, SiteFinder, type Site } from './sites';
import { changeAndTidy, foldSite, unreachable } from './step';

/** A move may have thousands of uses. Each has its own action, and this many are listed at the move too. */
const MAX_USES_LISTED = 16;

export function* survey(copy: WorkingCopy): Steps<Opportunity[]> {
  const folder = new Folder(copy, 'step');
  const sites = new SiteFinder(folder);
  const found: Opportunity[] = [];
  const repeats = yield* repeatedM0Writes(folder);
  let work = 0;
  for (const instruction of copy.fn.instructions) {
    if (++work % SLICE === 0) yield;
    const removal = findRemoval(folder, instruction, repeats.get(instruction));
    if (removal !== undefined) found.push(removal);
    else collect(folder, sites, instruction, found, undefined);
  }
  return found;
}

export function examine(copy: WorkingCopy, instruction: Instruction): Attempt[] {
  const folder = new Folder(copy, 'step');
  const m0 = new M0Tracker(folder);
  for (let earlier = instruction.block.first; earlier && earlier !== instruction; earlier = earlier.next)
    m0.next(earlier);
  const removal = findRemoval(folder, instruction, m0.next(instruction));
  if (removal !== undefined) return [removal];

  const found: Opportunity[] = [];
  const misses: NearMiss[] = [];
  collect(folder, new SiteFinder(folder), instruction, found, misses);
  // This changes only register classes, which is too little to point out unasked.
  const load = loadIntoAgprs(folder, instruction);
  if (load !== undefined) found.push(rewriteOpportunity(instruction, load, loadIntoAgprs));
  return [...found, ...attemptsOfMove(folder, instruction), ...misses];
}

/** The folds into one instruction. Reasons are gathered only if `misses` is given. */
function collect(
  folder: Folder,
  sites: SiteFinder,
  instruction: Instruction,
  found: Opportunity[],
  misses: NearMiss[] | undefined,
): void {
  if (instruction.opcode.is.debug) return;
  const outcome = findRewrite(folder, instruction);
  if (isRewrite(outcome)) {
    found.push(rewriteOpportunity(instruction, outcome, findRewrite));
    return;
  }
  if (outcome !== undefined)
    misses?.push(nearMiss(outcome, instruction.opcodeSpan, instruction.opcode.name, 'its input'));
  // A sequence's inputs are folded into the uses of its result.
  if (isSequence(instruction)) return;
  for (const use of instruction.operands) {
    if (use.kind !== 'register' || use.isDef || !use.register.virtual) continue;
    const site = sites.find(use) ?? (misses && findRedefinedMove(use));
    if (site === undefined) continue;
    const refusal = 'reason' in site ? site : trySite(folder, site);
    if (refusal === undefined) found.push(siteOpportunity(site as Site));
    else misses?.push(nearMiss(refusal, use.span, operandName(use), instruction.opcode.name));
  }
}

/** The rewrite of an instruction as a whole. */
function findRewrite(folder: Folder, instruction: Instruction): Rewrite | Blocker | undefined {
  if (instruction.bundle !== undefined || !folder.facts.isScanned(instruction.block)) return undefined;
  if (isSequence(instruction)) return keepSequenceInAgprs(folder, instruction);
  if (instruction.isPhi) return movePhiToAgprs(folder, instruction);
  const source = sourceOf(instruction);
  if (source !== undefined) return copyToAgprSequence(folder, instruction) ?? vectoriseFrameAddress(folder, source);
  const { is } = instruction.opcode;
  if (!is.VALU && !is.SALU) return undefined;
  return (
    (readsMovedImmediate(instruction) ? foldConstants(folder, instruction) : undefined) ??
    foldSelect(folder, instruction) ??
    foldMask(folder, instruction) ??
    foldScale(folder, instruction) ??
    foldClamp(folder, instruction)
  );
}

/** The pass evaluates an instruction only when it folds an immediate there. */
function readsMovedImmediate({ operands }: Instruction): boolean {
  return operands.some(
    (operand) =>
      operand.kind === 'register' &&
      !operand.isDef &&
      sourceOf(producerOf(operand.register))?.value.kind === 'immediate',
  );
}

function trySite(folder: Folder, site: Site): Blocker | undefined {
  return folder.copy.trial(() => foldSite(folder, site));
}

function findRedefinedMove({ virtualRegister: register }: RegisterOperand): Blocker | undefined {
  const [first, last] = [register?.defs.first, register?.defs.last];
  if (first === undefined || last === undefined || first === last || movedValue(first.parent) === undefined) {
    return undefined;
  }
  return blocker('redefined', last, (lineOf) => `line ${lineOf(last)} writes %${register?.name} too`);
}

/** The folds of a move's value into its uses. */
function attemptsOfMove(folder: Folder, move: Instruction): Attempt[] {
  const result = move.register(0);
  const value = movedValue(move);
  if (result === undefined || value === undefined) return [];
  const miss = (refusal: Blocker, into: string): NearMiss => nearMiss(refusal, result.span, operandName(value), into);
  const source = sourceOf(move);
  if (source === undefined) {
    const refusal = findPhysicalRegister(result, value) ?? findRedefinedMove(result);
    return refusal === undefined ? [] : [miss(refusal, 'its uses')];
  }
  if (!folder.facts.isScanned(move.block)) return [miss(unreachable(move), 'its uses')];

  const seen = new Set<RegisterOperand | Instruction>();
  return listedSites(folder, source).flatMap((site): Attempt[] => {
    const { use } = site;
    const user = use.parent;
    const refusal = seen.has(use) ? alreadyQueued(site.through ?? use) : trySite(folder, site);
    seen.add(use);
    const rewrite = site.through === undefined && !isCopy(user) ? findRewrite(folder, user) : undefined;
    if (!isRewrite(rewrite)) return [refusal === undefined ? siteOpportunity(site) : miss(refusal, user.opcode.name)];
    const isListed = seen.has(user);
    seen.add(user);
    return isListed ? [] : [rewriteOpportunity(user, rewrite, findRewrite)];
  });
}

function listedSites(folder: Folder, source: Source): Site[] {
  const sites: Site[] = [];
  forEachSite(folder, source, (site) => sites.length < MAX_USES_LISTED && sites.push(site));
  return sites;
}

function findPhysicalRegister(result: RegisterOperand, value: Operand): Blocker | undefined {
  const physical = [result, value].find((operand) => operand.kind === 'register' && !operand.register.virtual);
  return (
    physical &&
    blocker('physical-register', physical, () => `${operandName(physical)} is a physical register, which may change`)
  );
}

/** `repeated` is the earlier write of `$m0` that the instruction repeats. */
function findRemoval(folder: Folder, move: Instruction, repeated: Instruction | undefined): Opportunity | undefined {
  if (repeated === undefined && !(isUnused(folder, move) && sourceOf(move) !== undefined)) return undefined;
  if (!folder.facts.isScanned(move.block)) return undefined;
  const name = operandName(move.operands[0] as Operand);
  return {
    kind: 'opportunity',
    code: 'dead-move',
    span: move.span,
    message: repeated ? `${name} already holds this value` : `${name} is never read`,
    related: repeated && [{ ...repeated.span, message: `${name} gets it here` }],
    title: `Remove the ${repeated ? 'repeated' : 'unused'} move to ${name}`,
    apply: (copy) => (repeated ? copy.erase(move) : eraseIfUnused(new Folder(copy, 'step'), move)),
  };
}

function siteOpportunity(site: Site): Opportunity {
  const { source, use } = site;
  const value = operandName(site.value ?? source.value);
  const { name } = use.parent.opcode;
  const { start, end } = source.move.span;
  return {
    kind: 'opportunity',
    code: 'missed-fold',
    span: use.span,
    message: `\`${name}\` can read \`${value}\` in place of \`${operandName(use)}\``,
    related: [{ start, end, message: 'the move that it comes from' }],
    title: `Fold ${value} into ${name}`,
    apply(copy) {
      const folder = new Folder(copy, 'step');
      changeAndTidy(folder, use.parent, () => foldSite(folder, site));
    },
  };
}

/** A rewrite belongs to the copy in which it was found, so `find` finds it again in the one to change. */
function rewriteOpportunity(instruction: Instruction, rewrite: Rewrite, find: typeof findRewrite): Opportunity {
  return {
    kind: 'opportunity',
    code: 'missed-fold',
    span: instruction.opcodeSpan,
    message: rewrite.message,
    title: `Fold ${rewrite.subject}`,
    apply(copy) {
      const folder = new Folder(copy, 'step');
      const outcome = find(folder, instruction);
      if (isRewrite(outcome)) changeAndTidy(folder, instruction, outcome.perform);
    },
  };
}

function nearMiss(refusal: Blocker, span: Span, subject: string, into: string): NearMiss {
  return {
    kind: 'blocked',
    reason: refusal.reason,
    span,
    culprit: refusal.culprit?.span,
    title: `Fold ${subject} into ${into}`,
    explain: (lineOf) => `${subject} is not folded into ${into}: ${refusal.describe(lineOf)}`,
  };
}
