// llc's SIInsertWaitcnts. docs/finished-code.md lists where it differs on purpose.
import { reversePostorder } from '../../analysis/control-flow';
import { counterFacts, registersOf } from '../../analysis/waits/events';
import type { WorkingCopy } from '../../ir/edit/working-copy';
import type { Block, MachineFunction } from '../../ir/function';
import { debugLocationOf, type Instruction } from '../../ir/instruction';
import { registerDef, RegisterOperand } from '../../ir/operands';
import {
  COUNTERS,
  hasSplitCounters,
  tighten,
  waitOpcode,
  type Counter,
  type Counts,
} from '../../target/amdgpu/counters';
import { specialRegister } from '../../target/amdgpu/registers';
import { isOptnone, type Pass } from '../pass';
import { hasCaller, insertEntryWaits, releaseVgprs, writeBackScalarStores } from './boundaries';
import { Brackets } from './brackets';
import { recordEvents } from './marks';
import { countersToFlush } from './preheaders';
import { endsProgram, hasVcczBug, readsVccz, Requests } from './requests';
import { insertAt, isManagedWait, writeWaits, writtenCounts, type Place } from './writer';

const OTHER_MODES = ['amdgpu-expert-scheduling-mode', 'amdgpu-expand-waitcnt-profiling'];

export const insertWaitcnts: Pass = {
  name: 'si-insert-waitcnts',
  declines({ context }: MachineFunction) {
    const mode = OTHER_MODES.find((name) => (context.irFunction?.attributes.get(name) ?? 'false') !== 'false');
    return mode && `the function has "${mode}", for which llc writes other waits`;
  },
  run: (copy) => new WaitInserter(copy).run(),
};

class WaitInserter {
  private readonly requests: Requests;
  private readonly flushes = new Map<Block, readonly Counter[]>();
  /** The soft counts that stood at each place. A later visit may bring an access that an earlier one did not see. */
  private readonly softCounts = new Map<Instruction | Block, Counts>();
  /** For each end of the program, whether stores are outstanding there, and none of them to scratch. */
  private readonly ends = new Map<Instruction, boolean>();

  constructor(private readonly copy: WorkingCopy) {
    this.requests = new Requests(copy.fn);
  }

  /** Each visit edits its block, so the result rests on llc's own order: whole sweeps, not a worklist. */
  run(): void {
    const { copy } = this;
    const { fn, subtarget } = copy;
    const order = reversePostorder(fn);
    const [entry] = order;
    if (entry === undefined) return;
    const entering = new Map<Block, Brackets>();
    if (hasCaller(fn)) {
      insertEntryWaits(copy, entry);
      const initial = new Brackets(subtarget);
      initial.assumeStores();
      entering.set(entry, initial);
    }
    for (const due = new Set(order); due.size > 0;) {
      for (const block of order) {
        if (!due.delete(block)) continue;
        const state = entering.get(block)?.copy() ?? new Brackets(subtarget);
        this.visit(block, state);
        for (const successor of state.hasPending ? block.successors : []) {
          const known = entering.get(successor);
          if (known === undefined) entering.set(successor, state.copy());
          if (known === undefined || known.merge(state)) due.add(successor);
        }
      }
    }
    writeBackScalarStores(copy);
    releaseVgprs(copy, this.ends);
  }

  private visit(block: Block, state: Brackets): void {
    const { subtarget } = this.copy;
    const terminator = block.instructions().find(({ opcode }) => opcode.is.terminator);
    const exit = terminator?.bundle ?? terminator;
    let group: Instruction[] = [];
    let vcczIsStale = true;
    for (let each = block.first; each !== undefined; each = each.next) {
      if (isManagedWait(each, subtarget) || each.opcode.canonical === 'S_WAITCNT_lds_direct') {
        group.push(each);
        continue;
      }
      if (each.opcode.is.meta) continue;
      const place = { block, before: each };
      const flush = each === exit ? this.flushAt(block, state) : {};
      if (endsProgram(each)) this.ends.set(each, state.of.store.depth > 0 && !state.has('store', 'scratch'));
      this.settle(place, group, tighten(this.requests.before(each, state), flush), state);
      group = [];
      if (subtarget.generation < 10) vcczIsStale = this.refreshVccz(place, vcczIsStale, state);
      recordEvents(each, state, subtarget);
      this.follow(each, state);
    }
    this.settle({ block, before: undefined }, group, exit === undefined ? this.flushAt(block, state) : {}, state);
  }

  /** Merges what is asked for at a place with the waits that stand there. */
  private settle(place: Place, group: readonly Instruction[], asked: Counts, state: Brackets): void {
    const { copy } = this;
    const { subtarget } = copy;
    const key = place.before ?? place.block;
    const soft = this.softCounts.get(key) ?? {};
    if (group.length === 0 && !this.softCounts.has(key)) return this.write(place, [], asked, state);

    const hard: Counts = {};
    const kept: Instruction[] = [];
    const splits = hasSplitCounters(subtarget);
    for (const wait of group) {
      const shape = waitOpcode(wait.opcode);
      const isSoft = shape?.soft === true && !isOptnone(copy.fn);
      if (shape !== undefined) tighten(isSoft ? soft : hard, writtenCounts(wait, subtarget));
      else if (!splits) state.need(asked, 'load', 'dma');
      // Before gfx12 the first wait that is wanted so far stays, which need not be the first of the group.
      const wanted = tighten(tighten(state.simplify({ ...soft }), hard), asked);
      if (shape?.counters.some((counter) => splits || wanted[counter] !== undefined) === true) kept.push(wait);
      else copy.erase(wait);
    }
    this.softCounts.set(key, soft);
    const optional = tighten(asked, soft);
    this.write(place, kept, tighten(state.simplify(optional, tighten({ ...optional }, hard)), hard), state);
  }

  private write(place: Place, group: readonly Instruction[], counts: Counts, state: Brackets): void {
    if (group.length === 0 && COUNTERS.every((counter) => counts[counter] === undefined)) return;
    for (const placed of writeWaits(this.copy, place, group, counts)) state.applyAll(placed);
  }

  /** A preheader decides on its first visit, for good. */
  private flushAt(block: Block, state: Brackets): Counts {
    const counters = this.flushes.get(block) ?? countersToFlush(block, state);
    this.flushes.set(block, counters);
    return Object.fromEntries(counters.filter((each) => state.of[each].kinds.size > 0).map((each) => [each, 0]));
  }

  /** Before gfx10 only a write to all of `$vcc` sets the flag that branches test. Says whether it is stale afterwards. */
  private refreshVccz(place: Place & { readonly before: Instruction }, isStale: boolean, state: Brackets): boolean {
    const { copy } = this;
    const { operands, opcode } = place.before;
    if (isStale && readsVccz(place.before)) {
      const vcc = specialRegister(copy.target, 'vcc');
      insertAt(copy, place, 'S_MOV_B64', [registerDef(vcc), new RegisterOperand(vcc)]);
      return false;
    }
    const defines = (name: string): boolean =>
      registersOf(operands).some(({ isDef, physicalRegister }) => isDef && physicalRegister?.name === name);
    const hasBug = hasVcczBug(copy.subtarget);
    if (defines('vcc_lo') || defines('vcc_hi') || (hasBug && opcode.is.SMRD)) return true;
    return defines('vcc') ? hasBug && state.has('ds', 'scalar') : isStale;
  }

  /** llc's insertForcedWaitAfter. */
  private follow(instruction: Instruction, state: Brackets): void {
    const place = { block: instruction.block, before: instruction.next };
    const endsNext = counterFacts(instruction.opcode).alwaysGds && isFollowedByEnd(instruction);
    this.write(place, [], this.requests.after(instruction, state), state);
    if (endsNext) insertAt(this.copy, place, 'S_NOP', [0], debugLocationOf(instruction));
  }
}

/** In the order of the text, whatever the edges. */
function isFollowedByEnd({ block, next }: Instruction): boolean {
  const { blocks } = block.fn;
  for (let index = block.index, each = next; index < blocks.length; each = blocks[++index]?.first) {
    while (each?.opcode.is.meta === true) each = each.next;
    if (each !== undefined) return each.opcode.canonical === 'S_ENDPGM';
  }
  return false;
}
