// One wait ahead of a loop can spare one in every round: llc's getPreheaderFlushFlags.
import { reversePostorder } from '../../analysis/control-flow';
import { Dominators } from '../../analysis/dominators';
import { isVectorMemory, registersOf } from '../../analysis/waits/events';
import type { Block, MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { isVector } from '../../ir/operands';
import { perCfg } from '../../ir/per-function';
import { hasSplitCounters, type Counter } from '../../target/amdgpu/counters';
import type { Brackets } from './brackets';
import { unitsOf } from './marks';

const VECTOR_COUNTERS: readonly Counter[] = ['load', 'sample', 'bvh'];

const dominatorsOf = perCfg((fn) => new Dominators(fn));
const ranksOf = perCfg((fn) => new Map(reversePostorder(fn).map((block, rank) => [block, rank])));

/** The counters to empty at the end of a block; none unless it is a preheader. */
export function countersToFlush(block: Block, state: Brackets): Counter[] {
  const { fn } = block;
  const { subtarget } = fn;
  const loop = [...VECTOR_COUNTERS, 'ds' as const].some((counter) => state.of[counter].depth > 0)
    ? loopAfter(block)
    : [];
  const used = new Set<number>();
  const loaded = new Set<number>();
  const readFromLds = new Set<number>();
  let [loads, stores, ldsIsBusy] = [false, false, false];
  for (const instruction of loop.flatMap((each) => each.instructions())) {
    const { is } = instruction.opcode;
    if (is.debug || instruction.bundle !== undefined) continue;
    const isAccess = isVectorMemory(instruction);
    loads ||= isAccess && is.mayLoad;
    stores ||= isAccess && is.mayStore;
    const uses = vectorUnits(fn, instruction, false);
    ldsIsBusy ||= (is.DS && is.mayStore) || uses.some((unit) => readFromLds.has(unit));
    for (const unit of uses) used.add(unit);
    if (!is.mayLoad || !(isAccess || is.DS)) continue;
    for (const unit of vectorUnits(fn, instruction, true)) (is.DS ? readFromLds : loaded).add(unit);
  }

  const units = [...used];
  const isLoading = (unit: number): boolean => VECTOR_COUNTERS.some((each) => state.of[each].ageOf(unit) !== undefined);
  const gains = loads ? subtarget.has('vmem-write-vgpr-in-order') : stores && !subtarget.has('vscnt');
  const flushesVector = gains && units.some(isLoading) && !units.some((unit) => loaded.has(unit));
  const flushesLds =
    hasSplitCounters(subtarget) &&
    !ldsIsBusy &&
    units.some((unit) => state.of.ds.ageOf(unit) !== undefined && !isLoading(unit));
  return [...(flushesVector ? VECTOR_COUNTERS : []), ...(flushesLds ? ['ds' as const] : [])];
}

/** The natural loop whose preheader the block is, in reverse postorder; else no blocks. */
function loopAfter(preheader: Block): Block[] {
  const { fn, successors } = preheader;
  const [header] = successors;
  if (header === undefined || successors.length > 1 || header.predecessors.length < 2) return [];
  const dominators = dominatorsOf(fn);
  const latches = header.predecessors.filter((block) => dominators.dominates(header, block));
  if (latches.includes(preheader) || latches.length !== header.predecessors.length - 1) return [];
  const ranks = ranksOf(fn);
  const loop = new Set([header, ...latches]);
  for (const block of loop) {
    for (const predecessor of block === header ? [] : block.predecessors)
      if (ranks.has(predecessor)) loop.add(predecessor);
  }
  return [...loop].sort((a, b) => (ranks.get(a) as number) - (ranks.get(b) as number));
}

function vectorUnits(fn: MachineFunction, { operands }: Instruction, defined: boolean): number[] {
  const registers = registersOf(operands).filter((operand) => operand.isDef === defined && isVector(operand));
  return registers.flatMap((operand) => unitsOf(operand, fn.subtarget));
}
