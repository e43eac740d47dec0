// The counters of outstanding accesses, under gfx12's names, and how wait instructions hold their counts.
import type { Opcode, Subtarget } from '../model';
import { perOpcode } from '../per-opcode';
import { bitField } from './decode/decoder';

/** In the order in which llc writes their waits. */
export const COUNTERS = ['load', 'ds', 'exp', 'store', 'sample', 'bvh', 'km', 'x'] as const;
export type Counter = (typeof COUNTERS)[number];

/** For each counter that is waited for, how many accesses may stay outstanding. */
export type Counts = Partial<Record<Counter, number>>;

export interface WaitOpcode {
  /** `packed` is `S_WAITCNT`, `pair` has `ds` as its second counter, and `idle` waits for everything. */
  readonly form: 'packed' | 'pair' | 'single' | 'idle';
  readonly counters: readonly Counter[];
  /** Whether `si-insert-waitcnts` may drop it. */
  readonly soft: boolean;
}

/** A counter and the runs of bits that hold it, lowest first. */
type Field = readonly [counter: Counter, ...runs: (readonly [shift: number, width: number])[]];

export const OLD_COUNTER_NAMES: Readonly<Partial<Record<Counter, string>>> = {
  load: 'vmcnt',
  ds: 'lgkmcnt',
  store: 'vscnt',
};
const PART_OF: Readonly<Partial<Record<Counter, Counter>>> = { sample: 'load', bvh: 'load', km: 'ds' };
const SINGLE_WAITS: ReadonlyMap<string, Counter> = new Map([
  ...COUNTERS.map((counter) => [singleWaitName(counter), counter] as const),
  ['S_WAITCNT_VMCNT', 'load'],
  ['S_WAITCNT_LGKMCNT', 'ds'],
  ['S_WAITCNT_EXPCNT', 'exp'],
  ['S_WAITCNT_VSCNT', 'store'],
]);

export function hasSplitCounters({ generation }: Subtarget): boolean {
  return generation >= 12;
}

/** Before gfx12, three of the counters are part of others. */
export function counterOn(subtarget: Subtarget, counter: Counter): Counter {
  return hasSplitCounters(subtarget) ? counter : (PART_OF[counter] ?? counter);
}

export function maximumOf({ generation }: Subtarget, counter: Counter): number {
  if (counter === 'exp' || counter === 'bvh') return 7;
  if (counter === 'km') return 31;
  if (counter === 'load') return generation >= 9 ? 63 : 15;
  if (counter === 'ds') return generation >= 10 ? 63 : 15;
  return generation >= 10 ? 63 : 0;
}

/** As the assembler calls it. */
export function counterName(subtarget: Subtarget, counter: Counter): string {
  return (hasSplitCounters(subtarget) ? undefined : OLD_COUNTER_NAMES[counter]) ?? `${counter}cnt`;
}

/** Such as `vmcnt(1) lgkmcnt(0)`. */
export function describeCounts(subtarget: Subtarget, counts: Counts): string {
  const named = awaitedCounters(subtarget, counts).sort((a, b) => Number(a === 'ds') - Number(b === 'ds'));
  return named.map((counter) => `${counterName(subtarget, counter)}(${counts[counter]})`).join(' ');
}

/** A count at its counter's maximum waits for nothing. */
export function awaitedCounters(subtarget: Subtarget, counts: Counts): Counter[] {
  return COUNTERS.filter((counter) => (counts[counter] ?? Infinity) < maximumOf(subtarget, counter));
}

/** Merges `more` into `counts`; the lower count wins. */
export function tighten(counts: Counts, more: Counts): Counts {
  for (const counter of COUNTERS) {
    const count = more[counter];
    if (count !== undefined && count < (counts[counter] ?? Infinity)) counts[counter] = count;
  }
  return counts;
}

export function zeroOn(counters: readonly Counter[]): Counts {
  return Object.fromEntries(counters.map((counter) => [counter, 0]));
}

/** The wait of gfx12 for one counter. */
export function singleWaitName(counter: Counter): string {
  return `S_WAIT_${counter.toUpperCase()}CNT`;
}

export const waitOpcode = perOpcode(({ canonical }: Opcode): WaitOpcode | undefined => {
  const name = canonical.replace(/_soft$/, '');
  const soft = name !== canonical;
  if (name === 'S_WAITCNT') return { form: 'packed', counters: ['load', 'exp', 'ds'], soft };
  if (name === 'S_WAIT_LOADCNT_DSCNT') return { form: 'pair', counters: ['load', 'ds'], soft };
  if (name === 'S_WAIT_STORECNT_DSCNT') return { form: 'pair', counters: ['store', 'ds'], soft };
  if (name === 'S_WAIT_IDLE') return { form: 'idle', counters: COUNTERS, soft };
  const counter = SINGLE_WAITS.get(name);
  return counter && { form: 'single', counters: [counter], soft };
});

/** A field of all ones gives the counter's maximum. */
export function decodeCounts(wait: WaitOpcode, value: number, subtarget: Subtarget): Counts {
  if (wait.form === 'idle') return zeroOn(COUNTERS);
  const counts: Counts = {};
  for (const [counter, ...runs] of fieldsOf(wait, subtarget))
    counts[counter] = runs.reduceRight((high, [shift, width]) => (high << width) | bitField(value, shift, width), 0);
  return counts;
}

export function encodeCounts(wait: WaitOpcode, counts: Counts, subtarget: Subtarget): number {
  let value = 0;
  for (const [counter, ...runs] of fieldsOf(wait, subtarget)) {
    let rest = counts[counter] ?? -1;
    for (const [shift, width] of runs) {
      value |= bitField(rest, 0, width) << shift;
      rest >>= width;
    }
  }
  return value;
}

function fieldsOf({ form, counters }: WaitOpcode, { generation }: Subtarget): Field[] {
  const first = counters[0] as Counter;
  if (form === 'single') return [[first, [0, 16]]];
  if (form === 'pair')
    return [
      [first, [8, 6]],
      ['ds', [0, 6]],
    ];
  if (generation >= 11)
    return [
      ['load', [10, 6]],
      ['exp', [0, 3]],
      ['ds', [4, 6]],
    ];
  return [
    ['load', [0, 4], [14, generation >= 9 ? 2 : 0]],
    ['exp', [4, 3]],
    ['ds', [8, generation >= 10 ? 6 : 4]],
  ];
}
