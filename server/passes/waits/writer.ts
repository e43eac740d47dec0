// Turns counts into wait instructions, reusing those that stand there: llc's WaitcntGenerator.
import type { WorkingCopy } from '../../ir/edit/working-copy';
import type { Block } from '../../ir/function';
import { debugLocationOf, type Instruction } from '../../ir/instruction';
import type { Operand } from '../../ir/operands';
import { RegisterFlag } from '../../syntax/body/nodes';
import {
  awaitedCounters,
  COUNTERS,
  decodeCounts,
  encodeCounts,
  hasSplitCounters,
  singleWaitName,
  tighten,
  waitOpcode,
} from '../../target/amdgpu/counters';
import type { Counts, WaitOpcode } from '../../target/amdgpu/counters';
import type { Subtarget } from '../../target/model';
import { nullOperand } from '../common/registers';
import { requiredOpcode } from '../common/required-opcode';

/** Where waits go: before an instruction, or at the end of a block. */
export interface Place {
  readonly block: Block;
  readonly before: Instruction | undefined;
}

const OLD_WAITS = ['S_WAITCNT', 'S_WAITCNT_VSCNT'];
const SPLIT_WAITS = ['S_WAIT_LOADCNT_DSCNT', 'S_WAIT_STORECNT_DSCNT', ...COUNTERS.map(singleWaitName)];

/** Whether the pass reads and rewrites it as a wait. It gives no credit for the others. */
export function isManagedWait(instruction: Instruction, subtarget: Subtarget): boolean {
  if (instruction.syntax?.brace !== undefined || waitOpcode(instruction.opcode) === undefined) return false;
  return waitNames(subtarget).includes(hardName(instruction));
}

export function writtenCounts(wait: Instruction, subtarget: Subtarget): Counts {
  return decodeCounts(waitOpcode(wait.opcode) as WaitOpcode, wait.field('simm16'), subtarget);
}

/**
 * Makes the waits at a place say `counts`. Those of `group` stand there already: each is reused or erased. Gives the
 * counts in the order in which llc applies them.
 */
export function writeWaits(copy: WorkingCopy, place: Place, group: readonly Instruction[], counts: Counts): Counts[] {
  const { subtarget } = copy;
  const unplaced = { ...counts };
  const placed: Counts[] = [];
  /** Takes the counts that an opcode would hold, if it is the right one for them. */
  const take = (wait: WaitOpcode): Counts | undefined => {
    const held = wait.counters.filter((counter) => unplaced[counter] !== undefined);
    if (held.length < (wait.form === 'pair' ? wait.counters.length : 1)) return undefined;
    const taken = Object.fromEntries(held.map((counter) => [counter, unplaced[counter]]));
    for (const counter of held) unplaced[counter] = undefined;
    placed.push(taken);
    return taken;
  };

  const kept = new Set<Instruction>();
  let toBePaired: WaitOpcode['counters'] | undefined;
  for (const name of group.length > 0 ? waitNames(subtarget) : []) {
    const old = group.find((wait) => hardName(wait) === name);
    const wait = old && waitOpcode(old.opcode);
    if (old === undefined || wait === undefined) continue;
    if (wait.form === 'single') toBePaired ??= hasSplitCounters(subtarget) ? pairOf(unplaced) : [];
    const taken = wait.counters.some((counter) => toBePaired?.includes(counter)) ? undefined : take(wait);
    if (taken === undefined) continue;
    kept.add(old);
    rewrite(copy, old, encodeCounts(wait, taken, subtarget));
  }
  for (const old of group) if (!kept.has(old)) copy.erase(old);

  const { before } = place;
  const ownWait = before?.opcode.is.VINTERP === true ? before.operand('waitexp') : undefined;
  if (ownWait?.kind === 'immediate' && unplaced.exp !== undefined) {
    if (unplaced.exp < ownWait.value) copy.replaceOperand(ownWait, unplaced.exp);
    placed.push({ exp: unplaced.exp });
    delete unplaced.exp;
  }
  for (const name of waitNames(subtarget)) {
    const opcode = copy.target.canonicalOpcode(name);
    const wait = opcode && waitOpcode(opcode);
    const taken = wait && take(wait);
    if (wait === undefined || taken === undefined) continue;
    const value = encodeCounts(wait, taken, subtarget);
    insertAt(
      copy,
      place,
      name,
      name === 'S_WAITCNT_VSCNT' ? [nullOperand(copy.target, RegisterFlag.Undef), value] : [value],
    );
  }
  return placed;
}

/** Waits for `counts` before an instruction, by tightening the hard waits directly above it if there are any. */
export function addWait(copy: WorkingCopy, before: Instruction, counts: Counts): void {
  const { subtarget } = copy;
  const group: Instruction[] = [];
  const merged = { ...counts };
  for (let wait = before.previous; wait !== undefined && wait.bundle === before.bundle; wait = wait.previous) {
    if (!isManagedWait(wait, subtarget) || waitOpcode(wait.opcode)?.soft === true) break;
    const written = writtenCounts(wait, subtarget);
    if (awaitedCounters(subtarget, written).length === 0) break;
    group.unshift(wait);
    tighten(merged, written);
  }
  writeWaits(copy, { block: before.block, before }, group, merged);
}

/** It gets the location of the instruction that it stands before, unless `notes` are given. */
export function insertAt(
  copy: WorkingCopy,
  { block, before }: Place,
  name: string,
  operands: readonly (Operand | number)[],
  notes = before === undefined ? [] : debugLocationOf(before),
): Instruction {
  const made = copy.create(requiredOpcode(copy.target, name), operands, { notes });
  return copy.insertAt(block, before, made);
}

function waitNames(subtarget: Subtarget): readonly string[] {
  return hasSplitCounters(subtarget) ? SPLIT_WAITS : OLD_WAITS;
}

function hardName({ opcode }: Instruction): string {
  return opcode.canonical.replace(/_soft$/, '');
}

/** The counters that one new instruction will hold together. */
function pairOf(counts: Counts): WaitOpcode['counters'] {
  const partner = (['load', 'store'] as const).find((counter) => counts[counter] !== undefined);
  return counts.ds === undefined || partner === undefined ? [] : [partner, 'ds'];
}

function rewrite(copy: WorkingCopy, wait: Instruction, value: number): void {
  const name = hardName(wait);
  if (name !== wait.opcode.canonical) copy.update(wait, { opcode: requiredOpcode(copy.target, name) });
  const operand = wait.operand('simm16');
  if (operand !== undefined && wait.field('simm16') !== value) copy.replaceOperand(operand, value);
}
