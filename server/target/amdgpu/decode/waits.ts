import { decodeCounts, OLD_COUNTER_NAMES, waitOpcode } from '../counters';
import { dependencyFields, fieldValue } from '../dependency-waits';
import { bitField, type Site } from './decoder';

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
  const awaited = dependencyFields(subtarget).filter((field) => fieldValue(value, field) !== fieldValue(-1, field));
  return awaited.map((field) => `depctr_${field}(${fieldValue(value, field)})`).join(' ') || 'no wait';
}

export function decodeCounter(value: number, { opcode }: Site): string {
  return `${counterName(opcode.canonical)}(${bitField(value, 0, 16)})`;
}

function counterName(opcodeName: string): string {
  return (opcodeName.split('_')[2] ?? '').toLowerCase();
}
