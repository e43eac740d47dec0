// What a wait is for, and which wait finishes an access. Hovers and `explain` give the same sentences.
import { counted } from '../../shared/counted';
import type { Access } from '../analysis/waits/access';
import { countsOf } from '../analysis/waits/counts';
import { counterFacts, mayBeInLds } from '../analysis/waits/events';
import { waitFlowOf, type WaitFlow } from '../analysis/waits/flow';
import type { InFlight } from '../analysis/waits/in-flight';
import { distancesFrom, firstNeed } from '../analysis/waits/paths';
import { needPhrase } from '../analysis/waits/wording';
import type { Instruction } from '../ir/instruction';
import type { Steps } from '../ir/steps';
import type { LineOf } from '../passes/blocker';
import { isNoCode } from '../target/amdgpu/opcode-classes';
import { awaitedCounters, counterName, waitOpcode, type Counter, type Counts } from '../target/amdgpu/counters';

/** Each needs a search of its own. Of more, the youngest are listed, since they decide the count. */
const MOST_LISTED = 16;

export function* explainWaits(instruction: Instruction, lineOf: LineOf): Steps<string[]> {
  const { fn } = instruction.block;
  if (fn.target.architecture !== 'amdgpu' || instruction.isBroken) return [];
  const counts = countsOf(instruction, fn.subtarget);
  if (counts === undefined && counterFacts(instruction.opcode).family === undefined) return [];
  const flow = yield* waitFlowOf(fn);
  const sentences =
    counts === undefined
      ? explainAccess(instruction, flow, lineOf)
      : yield* explainWait(instruction, counts, flow.before(instruction), lineOf);
  return fn.context.guessed && sentences.length > 0 ? [`assuming ${fn.subtarget.label}:`, ...sentences] : sentences;
}

function* explainWait(wait: Instruction, counts: Counts, state: InFlight | undefined, lineOf: LineOf): Steps<string[]> {
  if (state === undefined) return ['no path from the entry reaches this wait'];
  const { subtarget } = wait.block.fn;
  const left = state.copy();
  const finished = left.wait(counts).toSorted((a, b) => (state.ages.get(b) as number) - (state.ages.get(a) as number));
  const sentences: string[] = [];
  let isNeeded = false;
  for (const counter of awaitedCounters(subtarget, counts)) {
    const label = `\`${counterName(subtarget, counter)}(${counts[counter]})\``;
    const own = finished.filter((access) => access.counter === counter);
    const known = own.filter(({ instruction }) => instruction !== undefined);
    // The translation of an address, or the reading of data, ends long before the access does.
    const effect = counter === 'x' || known.some(({ kind }) => kind === 'data') ? 'frees the sources of' : 'finishes';
    if (known.length < own.length)
      sentences.push(`${label} finishes whatever ${known.length > 0 ? 'else ' : ''}may be outstanding`);
    const unlisted = known.splice(0, known.length - MOST_LISTED);
    if (unlisted.length > 0) sentences.push(`${label} ${effect} the older ${accessesAt(unlisted, lineOf)}`);
    for (const access of known) {
      const need = firstNeed(wait, access, subtarget);
      const purpose = need && `: ${placeOf(need.instruction, lineOf)} ${needPhrase(need)}`;
      sentences.push(`${label} ${effect} ${placeOf(access.instruction as Instruction, lineOf)}${purpose ?? ''}`);
      isNeeded ||= need !== undefined;
      yield;
    }
    isNeeded ||= unlisted.some((access) => firstNeed(wait, access, subtarget) !== undefined);
    if (own.length === 0) sentences.push(`${label} ${idleness(state, counter, counts[counter] as number)}`);
  }
  if (sentences.length === 0) return ['it waits for no counter'];
  const staying = [...left.ages.keys()].filter(({ instruction, counter }) => instruction && counter !== 'x');
  if (staying.length > 0) sentences.push(`still in flight: ${stayingPhrase(staying, wait, lineOf)}`);
  return isNeeded || finished.length === 0 ? sentences : sentences.concat(otherGround(wait, finished) ?? []);
}

function idleness(state: InFlight, counter: Counter, count: number): string {
  if (state.on(counter).some(({ ordered }) => !ordered))
    return 'surely finishes nothing: what is outstanding may finish in any order';
  return state.depths[counter] > count && state.on(counter).length > 0
    ? 'finishes no access on every path'
    : 'finishes nothing';
}

function stayingPhrase(staying: readonly Access[], { block: { fn } }: Instruction, lineOf: LineOf): string {
  const on = (counter: Counter): string => {
    const accesses = staying.filter((access) => access.counter === counter);
    return `on ${counterName(fn.subtarget, counter)}, the ${accessesAt(accesses, lineOf)}`;
  };
  return [...new Set(staying.map(({ counter }) => counter))].map(on).join('; ');
}

/** Why llc may write a wait that no register needs. */
function otherGround(wait: Instruction, finished: readonly Access[]): string | undefined {
  const { fn } = wait.block;
  const isPassed = ({ opcode }: Instruction): boolean => isNoCode(opcode) || waitOpcode(opcode) !== undefined;
  let [previous, next] = [wait.previous, wait.next];
  while (previous !== undefined && isPassed(previous)) previous = previous.previous;
  while (next !== undefined && isPassed(next)) next = next.next;
  const name = next?.opcode.canonical ?? '';
  const finishes = (test: (access: Access) => boolean): boolean => finished.some(test);

  if (previous === undefined && wait.block === fn.blocks[0])
    return 'by the calling convention, a function waits on entry for what its caller has started';
  if (next?.opcode.is.return === true && !name.startsWith('S_ENDPGM'))
    return 'by the calling convention, a function waits before it returns';
  // A load in inline assembly, say, has a register that is not known.
  if (finishes(({ instruction, counter }) => instruction === undefined && counter !== 'store')) return undefined;
  if (name.startsWith('S_BARRIER')) return 'no register needs it: it finishes the accesses ahead of the barrier';
  if (/^(?:BUFFER_(?:WBINVL1\w*|GL[01]_INV|INV\w*)|GLOBAL_INV)$/.test(name))
    return 'no register needs it: it finishes the accesses before the cache is invalidated';
  if (name.startsWith('S_SENDMSG')) return 'no register needs it: it finishes the accesses ahead of the message';
  if ([previous, next].some((each) => each && counterFacts(each.opcode).alwaysGds))
    return 'no register needs it: this GDS instruction must not overlap others';
  if (name.startsWith('S_CBRANCH_VCC') && fn.subtarget.generation <= 7 && finishes(({ kind }) => kind === 'scalar'))
    return 'no register needs it: on this processor a scalar load may corrupt `vccz`';
  const readsLds = next?.memory.some((memory) => mayBeInLds(memory, fn)) === true;
  if (readsLds && finishes(({ instruction }) => instruction !== undefined && counterFacts(instruction.opcode).dma))
    return 'no register needs it: the next access may touch LDS that is still being copied to';
  if (next?.opcode.is.mayStore === true && finishes(({ kind }) => kind === 'scalar'))
    return 'no register needs it: the next store may change what a scalar load reads';
  if (fn.subtarget.has('precise-memory')) return 'no register needs it: `precise-memory` waits after every access';
  return 'no register needs it, but it may order memory, as a fence does';
}

function explainAccess(instruction: Instruction, flow: WaitFlow, lineOf: LineOf): string[] {
  const { subtarget } = instruction.block.fn;
  const sentences: string[] = [];
  let distanceTo: ((to: Instruction) => number) | undefined;
  for (const access of flow.accessesOf(instruction)) {
    const counter = counterName(subtarget, access.counter);
    const waits = flow.finishes.filter(({ accesses }) => accesses.includes(access)).map(({ by }) => by);
    for (const wait of waits.slice(0, MOST_LISTED)) {
      const between = counted((distanceTo ??= distancesFrom(instruction))(wait), 'instruction');
      const isStraight = wait.block === instruction.block && wait.id > instruction.id;
      const effect = access.holds.length > 0 ? 'frees its sources' : 'finishes it';
      sentences.push(
        `on ${counter}, ${placeOf(wait, lineOf)} ${effect}, with ${isStraight ? '' : 'at least '}${between} between`,
      );
    }
  }
  return sentences;
}

function placeOf(instruction: Instruction, lineOf: LineOf): string {
  return `\`${instruction.opcode.name}\` on line ${lineOf(instruction)}`;
}

/** Such as "accesses on lines 7, 9". */
function accessesAt(accesses: readonly Access[], lineOf: LineOf): string {
  const lines = accesses.map(({ instruction }) => lineOf(instruction as Instruction)).sort((a, b) => a - b);
  const more = lines.length > MOST_LISTED ? ` and ${lines.length - MOST_LISTED} more` : '';
  return `${lines.length === 1 ? 'access on line' : 'accesses on lines'} ${lines.slice(0, MOST_LISTED).join(', ')}${more}`;
}
