// The fold of a move's value into the operands that read it: all at once in llc's run, one at a time as a quick fix.
import type { Instruction } from '../../ir/instruction';
import { sameValue, type Operand, type RegisterOperand } from '../../ir/operands';
import { operandName } from '../../ir/print';
import { NONE } from '../../syntax/lists';
import type { Attempt, NearMiss, Opportunity } from '../attempt';
import { blocker, type Blocker } from '../blocker';
import type { Step } from '../stepped-pass';
import { copyToAgprSequence } from './agpr-sequences';
import { foldConstants } from './constants';
import { Folder } from './folder';
import { vectoriseFrameAddress } from './frame-indices';
import { isCopy, isSequence, movedValue, sourceOf, type Source } from './moves';
import { missedFold, perform } from './peephole';
import { alreadyQueued, FoldQueue } from './queue';
import { findWrongPart, forEachSite, sitesOf, type Site } from './sites';
import { visit } from './visit';

/** A move may have thousands of uses. Each has its own action, and this many are listed at the move too. */
const MAX_USES_LISTED = 16;

/** llc's `tryFoldFoldableCopy`. At a move, a use is shown with what one of the `peepholes` makes of it, if any. */
export function foldIntoUses(peepholes: readonly Step<Folder>[]): Step<Folder> {
  return {
    appliesTo: (opcode) => !opcode.is.debug,
    run(folder, instruction) {
      dropScalarHalf(folder, instruction);
      const source = sourceOf(instruction);
      if (source !== undefined) foldSource(folder, source);
      return true;
    },
    attempt(folder, instruction) {
      // A sequence's inputs are folded into the uses of its result.
      const own = isSequence(instruction) ? NONE : attemptsOfOperands(folder, instruction);
      return folder.purpose === 'examine' ? [...own, ...attemptsOfMove(folder, instruction, peepholes)] : own;
    },
  };
}

/** An earlier pass of llc writes `lo16` on a copy between two 32-bit SGPRs, where it means the whole register. */
function dropScalarHalf({ copy }: Folder, instruction: Instruction): void {
  const input = isCopy(instruction) && instruction.bundle === undefined ? instruction.register(1) : undefined;
  if (input?.subReg?.name !== 'lo16') return;
  const isScalar = ({ virtualRegister }: RegisterOperand): boolean => virtualRegister?.className === 'sreg_32';
  if (isScalar(input) && isScalar(instruction.operands[0] as RegisterOperand))
    copy.updateOperand(input, { subReg: null });
}

function foldSource(folder: Folder, source: Source): void {
  const { move, result, value } = source;
  if (perform(copyToAgprSequence(folder, move))) return;
  if (value.kind === 'immediate') {
    for (const user of new Set(result.uses.toArray().map((use) => use.parent))) perform(foldConstants(folder, user));
  }
  const queue = new FoldQueue();
  forEachSite(folder, source, (site) => visit(folder, queue, site));
  queue.apply(folder);
  for (const user of queue.receivers) perform(foldConstants(folder, user));
  folder.eraseIfUnused(move);
  if (move.inBlock && queue.isIdle) perform(vectoriseFrameAddress(folder, source));
}

/** Folds a value into one use. After a blocker the caller has to roll back. */
function foldSite(folder: Folder, site: Site): Blocker | undefined {
  const { move } = site.source;
  if (!folder.facts.isScanned(move.block)) return unreachable(move);
  const queue = new FoldQueue();
  for (const use of inseparableUses(site.use)) {
    const refusal = visit(folder, queue, { ...site, use });
    if (refusal !== undefined) return refusal;
  }
  const failure = queue.apply(folder);
  if (failure !== undefined) return failure;
  for (const user of queue.receivers) if (user.inBlock) perform(foldConstants(folder, user));
  return undefined;
}

/** The first source of `V_DIV_SCALE` has to stay the same as one of the other two. */
function inseparableUses(use: RegisterOperand): RegisterOperand[] {
  const user = use.parent;
  if (!user.opcode.canonical.startsWith('V_DIV_SCALE')) return [use];
  return user.operands.filter((operand) => operand.kind === 'register').filter((operand) => sameValue(operand, use));
}

function trySite(folder: Folder, site: Site): Blocker | undefined {
  return folder.copy.trial(() => foldSite(folder, site));
}

function attemptsOfOperands(folder: Folder, instruction: Instruction): readonly Attempt[] {
  const sites = sitesOf(folder.copy.fn);
  const explains = folder.purpose === 'examine';
  let attempts: readonly Attempt[] = NONE;
  for (const use of sites.size > 0 || explains ? instruction.operands : NONE) {
    if (use.kind !== 'register' || use.isDef || !use.register.virtual) continue;
    const site = sites.get(use);
    if (site === undefined && !explains) continue;
    const refusal = site ? trySite(folder, site) : (findWrongPart(folder, use) ?? findRedefinedMove(use));
    if (site !== undefined && refusal === undefined) attempts = [...attempts, opportunityAt(site)];
    else if (refusal !== undefined && explains)
      attempts = [...attempts, missedFold(refusal, use.span, operandName(use), instruction.opcode.name)];
  }
  return attempts;
}

function attemptsOfMove(folder: Folder, move: Instruction, peepholes: readonly Step<Folder>[]): Attempt[] {
  const result = move.register(0);
  const value = movedValue(move);
  if (result === undefined || value === undefined) return [];
  const miss = (refusal: Blocker, into: string): NearMiss => missedFold(refusal, result.span, operandName(value), into);
  const source = sourceOf(move);
  if (source === undefined) {
    const refusal = findPhysicalRegister(result, value) ?? findRedefinedMove(result);
    return refusal === undefined ? [] : [miss(refusal, 'its uses')];
  }
  if (!folder.facts.isScanned(move.block)) return [miss(unreachable(move), 'its uses')];

  const sites: Site[] = [];
  forEachSite(folder, source, (site) => sites.length < MAX_USES_LISTED && sites.push(site));
  const seen = new Set<RegisterOperand | Instruction>();
  return sites.flatMap((site): Attempt[] => {
    const { use } = site;
    const user = use.parent;
    const refusal = seen.has(use) ? alreadyQueued(site.through ?? use) : trySite(folder, site);
    seen.add(use);
    const whole = site.through === undefined && !isCopy(user) ? replacementOf(folder, user, peepholes) : undefined;
    if (whole === undefined) return [refusal === undefined ? opportunityAt(site) : miss(refusal, user.opcode.name)];
    const isListed = seen.has(user);
    seen.add(user);
    return isListed ? [] : [whole];
  });
}

function replacementOf(folder: Folder, user: Instruction, peepholes: readonly Step<Folder>[]): Attempt | undefined {
  return peepholes
    .flatMap((step) => (step.appliesTo(user.opcode) ? step.attempt(folder, user) : NONE))
    .find((attempt) => attempt.kind === 'opportunity' && attempt.replaces === true);
}

function opportunityAt(site: Site): Opportunity {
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
    apply: (copy) => Folder.fix(copy, use.parent, (folder) => foldSite(folder, site)),
  };
}

function unreachable(move: Instruction): Blocker {
  return blocker('unreachable', move, () => `no path from the entry reaches ${move.block.name}, which holds the move`);
}

function findRedefinedMove({ virtualRegister: register }: RegisterOperand): Blocker | undefined {
  const [first, last] = [register?.defs.first, register?.defs.last];
  if (first === undefined || last === undefined || first === last || movedValue(first.parent) === undefined) {
    return undefined;
  }
  return blocker('redefined', last, (lineOf) => `line ${lineOf(last)} writes %${register?.name} too`);
}

function findPhysicalRegister(result: RegisterOperand, value: Operand): Blocker | undefined {
  const physical = [result, value].find((operand) => operand.kind === 'register' && !operand.register.virtual);
  return (
    physical &&
    blocker('physical-register', physical, () => `${operandName(physical)} is a physical register, which may change`)
  );
}
