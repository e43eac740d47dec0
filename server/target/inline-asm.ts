// The numbers among the operands of `INLINEASM`: its flags, and a word before each group of operands.
import type { Target } from './model';

/** The bits of the flags operand of `INLINEASM`, by the words that trunk writes for them. */
export const INLINE_ASM_FLAGS = {
  sideeffect: 1,
  alignstack: 2,
  inteldialect: 4,
  mayload: 8,
  maystore: 16,
  isconvergent: 32,
  unwind: 64,
} as const;

/** The text and the flags come before it. */
export const FIRST_GROUP = 2;

export interface Group {
  readonly kind: (typeof KINDS)[number];
  /** Of the operands that follow the word. */
  readonly count: number;
  readonly isTied: boolean;
  /** The group that it is tied to, or else the number of its class or memory constraint, counted from 1. */
  readonly data: number;
  readonly isFoldable: boolean;
}

/** By `InlineAsm::Kind`. */
const KINDS = [undefined, 'reguse', 'regdef', 'regdef-ec', 'clobber', 'imm', 'mem', 'func'] as const;
const COUNT_UNIT = 2 ** 3;
const DATA_UNIT = 2 ** 16;
const FOLDABLE = 2 ** 30;
const TIED = 2 ** 31;
const MEMORY_CONSTRAINTS = 'es i k m o v A Q R S T Um Un Uq Us Ut Uv Uy X Z ZB ZC Zy p ZQ ZR ZS ZT'.split(' ');
const CONSTRAINT_K_SINCE = 16;

export function groupOf(value: bigint): Group {
  const word = Number(BigInt.asUintN(32, value));
  return {
    kind: KINDS[word % COUNT_UNIT],
    count: Math.floor((word % DATA_UNIT) / COUNT_UNIT),
    isTied: word >= TIED,
    data: Math.floor((word % FOLDABLE) / DATA_UNIT),
    isFoldable: word % TIED >= FOLDABLE,
  };
}

export function wordOf({ kind, count, isTied, data, isFoldable }: Group): number {
  return (
    KINDS.indexOf(kind) + COUNT_UNIT * count + DATA_UNIT * data + (isFoldable ? FOLDABLE : 0) + (isTied ? TIED : 0)
  );
}

export function kindNamed(name: string): Group['kind'] {
  return KINDS.find((kind) => kind === name);
}

export function hasMemoryConstraint({ kind }: Group): boolean {
  return kind === 'mem' || kind === 'func';
}

/** In the order of their numbers, which start at 1. */
export function memoryConstraints({ release }: Target): string[] {
  return MEMORY_CONSTRAINTS.filter((name) => name !== 'k' || release >= CONSTRAINT_K_SINCE);
}
