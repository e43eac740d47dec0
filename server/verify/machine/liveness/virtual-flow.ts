// Carries the needs for virtual registers back across blocks, to find those that nothing meets.
import { BackwardFlow, FLOW_WIDTH } from '../../../analysis/backward-flow';
import type { Block } from '../../../ir/function';
import type { RegisterOperand } from '../../../ir/operands';
import { SharedSteps, type Steps } from '../../../ir/steps';
import type { VirtualRegister } from '../../../ir/virtual-register';
import type { RuleContext } from '../../rule';
import { edgesAreSound, oncePerRun } from '../facts';
import { SINCE } from '../since';
import { VirtualScan, type KilledRead, type Need } from './virtual-scan';

/** A read that some path from the function's start reaches without a def. */
export interface UndominatedRead {
  readonly read: RegisterOperand;
  /** A `dead` def on such a path. */
  readonly deadDef: RegisterOperand | undefined;
}

interface VirtualFaults {
  readonly killedReads: KilledRead[];
  /** Reads in another block than the kill, or in the next round of a loop. */
  readonly killedLiveOuts: KilledRead[];
  /** One for each register. */
  readonly undominatedReads: UndominatedRead[];
}

const shared = oncePerRun((context) => new SharedSteps(() => findFaults(context)));

export function virtualFaults(context: RuleContext): Steps<VirtualFaults> {
  return shared(context).get();
}

function* findFaults(context: RuleContext): Steps<VirtualFaults> {
  const { fn, target } = context;
  const scan = yield* new VirtualScan(context).run();
  const faults: VirtualFaults = { killedReads: scan.killedReads, killedLiveOuts: [], undominatedReads: [] };
  const registers = [...scan.needs.keys()].filter((register) => !scan.isLiveThroughout(register));
  if (registers.length === 0 || !edgesAreSound(context)) return faults;

  const followsPhis = target.release >= SINCE.phiInputsDominate;
  const needsOf = (register: VirtualRegister): Need[] =>
    (scan.needs.get(register) ?? []).filter(({ read }) => followsPhis || !read.parent.isPhi);
  const flow = new BackwardFlow(fn);
  for (let first = 0; first < registers.length; first += FLOW_WIDTH) {
    const round = registers.slice(first, first + FLOW_WIDTH);
    for (const [position, register] of round.entries()) {
      for (let effect = scan.lastEffect(register); effect !== undefined; effect = effect.earlier) {
        if (effect.live) flow.supply(effect.block, 1 << position);
      }
      for (const { read, block } of needsOf(register)) {
        if (read.parent.isPhi) flow.needAtEnd(block, 1 << position);
        else flow.needAtStart(block, 1 << position);
      }
    }
    flow.solve();
    for (const [position, register] of round.entries()) {
      const isUnmet = (block: Block): boolean => (flow.unmetAtEnd(block) & (1 << position)) !== 0;
      const readAfter = (block: Block): RegisterOperand | undefined =>
        firstReadAfter(block, needsOf(register), isUnmet);
      if (collectFault(faults, scan, register, fn.blocks[0] as Block, isUnmet, readAfter)) yield;
    }
    flow.reset();
    yield;
  }
  return faults;
}

/** Says whether the register has one. */
function collectFault(
  faults: VirtualFaults,
  scan: VirtualScan,
  register: VirtualRegister,
  entry: Block,
  isUnmet: (block: Block) => boolean,
  readAfter: (block: Block) => RegisterOperand | undefined,
): boolean {
  let deadDef: RegisterOperand | undefined;
  let kill: RegisterOperand | undefined;
  for (let effect = scan.lastEffect(register); effect !== undefined; effect = effect.earlier) {
    if (!isUnmet(effect.block)) continue;
    kill = effect.kill ?? kill;
    deadDef = effect.ender ?? deadDef;
  }
  if (kill === undefined && !isUnmet(entry)) return false;
  const read = readAfter((kill ?? deadDef)?.parent.block ?? entry);
  if (read === undefined) return false;
  if (kill !== undefined) faults.killedLiveOuts.push({ read, kill });
  else faults.undominatedReads.push({ read, deadDef });
  return true;
}

/** The nearest read that the end of `start` leads to through blocks that do not supply the register. */
function firstReadAfter(
  start: Block,
  needs: readonly Need[],
  isUnmet: (block: Block) => boolean,
): RegisterOperand | undefined {
  if (needs.length === 1) return needs[0]?.read;
  const atEnd = new Map(needs.filter(({ read }) => read.parent.isPhi).map(({ block, read }) => [block, read]));
  const atStart = new Map(needs.filter(({ read }) => !read.parent.isPhi).map(({ block, read }) => [block, read]));
  const reached = new Set([start]);
  for (const block of reached) {
    if (atEnd.has(block)) return atEnd.get(block);
    for (const successor of block.successors) {
      if (atStart.has(successor)) return atStart.get(successor);
      if (isUnmet(successor)) reached.add(successor);
    }
  }
  return undefined;
}
