import { INLINE_ASM_FLAGS } from '../../inline-asm-flags';
import type { Target } from '../../model';
import { bitField, flagNames } from './decoder';

const FLAGS_INDEX = 1;
const KINDS = [undefined, 'reguse', 'regdef', 'regdef-ec', 'clobber', 'imm', 'mem', 'func'];
const MEMORY_CONSTRAINTS = 'es i k m o v A Q R S T Um Un Uq Us Ut Uv Uy X Z ZB ZC Zy p ZQ ZR ZS ZT'.split(' ');
const CONSTRAINT_K_SINCE = 16;

/**
 * The words for operand `index` of an `INLINEASM`, if it holds the flags or describes a group of operands.
 * `values` has an entry for each operand: its value if it is an immediate. Works for every architecture.
 */
export function decodeInlineAsmOperand(
  values: readonly (bigint | undefined)[],
  index: number,
  target: Target,
): string | undefined {
  if (values[index] === undefined) return undefined;
  const word = (at: number): number => Number(BigInt.asUintN(32, values[at] ?? 0n));
  if (index === FLAGS_INDEX) {
    const dialect = word(index) & INLINE_ASM_FLAGS.inteldialect ? [] : ['attdialect'];
    return flagNames(word(index), INLINE_ASM_FLAGS).concat(dialect).join(' ');
  }
  let group = FLAGS_INDEX + 1;
  while (group < index && values[group] !== undefined) group += 1 + operandCount(word(group));
  return group === index ? describeGroup(word(index), target) : undefined;
}

/** In the order of their numbers, which start at 1. */
export function memoryConstraints({ release }: Target): string[] {
  return MEMORY_CONSTRAINTS.filter((name) => name !== 'k' || release >= CONSTRAINT_K_SINCE);
}

function describeGroup(word: number, target: Target): string | undefined {
  const kind = KINDS[bitField(word, 0, 3)];
  const count = operandCount(word);
  return (
    kind && `${kind}${constraintOf(word, kind, target)}, for the next ${count === 1 ? 'operand' : `${count} operands`}`
  );
}

function constraintOf(word: number, kind: string, target: Target): string {
  const data = bitField(word, 16, 15);
  if (bitField(word, 31, 1) === 1) return ` tiedto:$${data}`;
  if (data === 0) return '';
  if (kind === 'mem' || kind === 'func') return `:${memoryConstraints(target)[data - 1] ?? data}`;
  const id = bitField(word, 16, 14) - 1;
  const name = target.registerClasses().find((registerClass) => registerClass.id === id)?.name ?? `class ${id}`;
  return `${id < 0 ? '' : `:${name}`}${bitField(word, 30, 1) === 1 ? ' foldable' : ''}`;
}

function operandCount(word: number): number {
  return bitField(word, 3, 13);
}
