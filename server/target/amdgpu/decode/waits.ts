import { decodeCounts, OLD_COUNTER_NAMES, waitOpcode } from '../counters';
import { bitField, type Site } from './decoder';

/** A counter's name and the runs of bits that hold it, lowest first. */
type Counter = readonly [name: string, ...runs: (readonly [shift: number, width: number])[]];

const DEPENDENCY_COUNTERS: readonly Counter[] = [
  ['depctr_hold_cnt', [7, 1]],
  ['depctr_sa_sdst', [0, 1]],
  ['depctr_va_vdst', [12, 4]],
  ['depctr_va_sdst', [9, 3]],
  ['depctr_va_ssrc', [8, 1]],
  ['depctr_va_vcc', [1, 1]],
  ['depctr_vm_vsrc', [2, 3]],
];

/** For the waits that pack several counts. `S_WAITCNT` keeps its old names on gfx12. */
export function decodeWaitCounts(value: number, { opcode, subtarget }: Site): string | undefined {
  const wait = waitOpcode(opcode);
  if (wait === undefined) return undefined;
  const [counts, limits] = [decodeCounts(wait, value, subtarget), decodeCounts(wait, -1, subtarget)];
  const nameOf = (counter: (typeof wait.counters)[number]): string =>
    (wait.form === 'packed' ? OLD_COUNTER_NAMES[counter] : undefined) ?? `${counter}cnt`;
  const awaited = wait.counters.filter((counter) => counts[counter] !== limits[counter]);
  return awaited.map((counter) => `${nameOf(counter)}(${counts[counter]})`).join(' ') || 'no wait';
}

export function decodeDependencyWait(value: number, { subtarget }: Site): string {
  const hasHoldCount = subtarget.generation >= 11 || subtarget.has('gfx10_b-encoding');
  return waits(value, DEPENDENCY_COUNTERS.slice(hasHoldCount ? 0 : 1));
}

export function decodeCounter(value: number, { opcode }: Site): string {
  return `${counterName(opcode.canonical)}(${bitField(value, 0, 16)})`;
}

/** A counter at its maximum is not waited for. */
function waits(value: number, counters: readonly Counter[]): string {
  const read = (bits: number, [, ...runs]: Counter): number =>
    runs.reduceRight((high, [shift, width]) => (high << width) | bitField(bits, shift, width), 0);
  const awaited = counters.filter((counter) => read(value, counter) !== read(-1, counter));
  return awaited.map((counter) => `${counter[0]}(${read(value, counter)})`).join(' ') || 'no wait';
}

function counterName(opcodeName: string): string {
  return (opcodeName.split('_')[2] ?? '').toLowerCase();
}
