import {
  FIRST_GROUP,
  groupOf,
  hasMemoryConstraint,
  INLINE_ASM_FLAGS,
  memoryConstraints,
  type Group,
} from '../../inline-asm';
import type { Target } from '../../model';
import { flagNames } from './decoder';

const FLAGS_INDEX = 1;

/**
 * The words for operand `index` of an `INLINEASM`, if it holds the flags or describes a group of operands.
 * `values` has an entry for each operand: its value if it is an immediate. Works for every architecture.
 */
export function decodeInlineAsmOperand(
  values: readonly (bigint | undefined)[],
  index: number,
  target: Target,
): string | undefined {
  const value = values[index];
  if (value === undefined) return undefined;
  if (index === FLAGS_INDEX) {
    const flags = Number(BigInt.asUintN(32, value));
    const dialect = flags & INLINE_ASM_FLAGS.inteldialect ? [] : ['attdialect'];
    return flagNames(flags, INLINE_ASM_FLAGS).concat(dialect).join(' ');
  }
  let at = FIRST_GROUP;
  for (let word; at < index && (word = values[at]) !== undefined;) at += 1 + groupOf(word).count;
  return at === index ? describeGroup(groupOf(value), target) : undefined;
}

function describeGroup(group: Group, target: Target): string | undefined {
  const { kind, count } = group;
  return kind && `${kind}${constraintOf(group, target)}, for the next ${count === 1 ? 'operand' : `${count} operands`}`;
}

function constraintOf(group: Group, target: Target): string {
  const { isTied, data, isFoldable } = group;
  if (isTied) return ` tiedto:$${data}`;
  const foldable = isFoldable ? ' foldable' : '';
  if (data === 0) return foldable;
  if (hasMemoryConstraint(group)) return `:${memoryConstraints(target)[data - 1] ?? data}`;
  const id = data - 1;
  const name = target.registerClasses().find((registerClass) => registerClass.id === id)?.name ?? `class ${id}`;
  return `:${name}${foldable}`;
}
