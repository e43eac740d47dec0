// The operand of `S_DELAY_ALU`: what the next instruction waits for, and what one a little later does.
import { bitField } from './decoder';

/** `VALU` and `TRANS32` count instructions of their kind backwards; `SALU` counts cycles. */
export interface Dependency {
  readonly kind: 'VALU' | 'TRANS32' | 'SALU' | 'FMA';
  readonly count: number;
  /** How many instructions lie between the delay and the one that waits. */
  readonly skip: number;
}

const DELAYS = [
  ...['NO_DEP', 'VALU_DEP_1', 'VALU_DEP_2', 'VALU_DEP_3', 'VALU_DEP_4', 'TRANS32_DEP_1', 'TRANS32_DEP_2'],
  ...['TRANS32_DEP_3', 'FMA_ACCUM_CYCLE_1', 'SALU_CYCLE_1', 'SALU_CYCLE_2', 'SALU_CYCLE_3'],
];
const SKIPS = ['SAME', 'NEXT', 'SKIP_1', 'SKIP_2', 'SKIP_3', 'SKIP_4'];
/** What MIR's words add to the number that follows them. */
const BASES: Readonly<Record<string, number>> = { VALU_DEP_: 0, TRANS32_DEP_: 4, SALU_CYCLE_: 8, NEXT: 1, SKIP_: 1 };
const DELAY = String.raw`(?:NONE|(VALU_DEP_|TRANS32_DEP_|SALU_CYCLE_)(\d+))`;
const SKIP = String.raw`(?:SAME|(NEXT|SKIP_(?=\d))((?<=_)\d+)?)?`;
/** llc ignores whatever follows the second delay. */
const SYMBOLIC = new RegExp(String.raw`^\.id0_${DELAY}(?:$|_skip_${SKIP}_id1_${DELAY})`);
const SKIP_SHIFT = 4;
const SECOND_SHIFT = 7;

export function decodeAluDelay(value: number): string | undefined {
  const [first, skip, second] = fieldsOf(value);
  const fields = [
    ['instid0', DELAYS, first],
    ['instskip', SKIPS, skip],
    ['instid1', DELAYS, second],
  ] as const;
  if (fields.some(([, names, index]) => index >= names.length)) return undefined;
  const given = fields.filter(([, , index]) => index !== 0);
  return given.map(([field, names, index]) => `${field}(${names[index]})`).join(' | ') || 'no delay';
}

/** The value of an operand such as `.id0_VALU_DEP_1_skip_NEXT_id1_SALU_CYCLE_1`, if llc reads it. */
export function symbolicAluDelay(text: string): number | undefined {
  const match = SYMBOLIC.exec(text);
  if (match === null) return undefined;
  const field = (group: number): number => (BASES[match[group] ?? ''] ?? 0) + Number(match[group + 1] ?? 0);
  return field(1) | (field(3) << SKIP_SHIFT) | (field(5) << SECOND_SHIFT);
}

export function aluDependencies(value: number): Dependency[] {
  const [first, skip, second] = fieldsOf(value);
  return [dependency(first, 0), dependency(second, skip)].flatMap((each) => each ?? []);
}

function dependency(field: number, skip: number): Dependency | undefined {
  const [, kind, count] = /^([^_]+)_.*_(\d)$/.exec(DELAYS[field] ?? '') ?? [];
  return kind === undefined ? undefined : { kind: kind as Dependency['kind'], count: Number(count), skip };
}

function fieldsOf(value: number): [first: number, skip: number, second: number] {
  return [bitField(value, 0, 4), bitField(value, SKIP_SHIFT, 3), bitField(value, SECOND_SHIFT, 4)];
}
