// A dump spells out the numbers that describe the operands of `INLINEASM`.
import type { Instruction } from '../../ir/instruction';
import { RegisterFlag, type OperandSyntax } from '../../syntax/body/nodes';
import { INLINE_ASM_FLAGS, kindNamed, memoryConstraints, wordOf } from '../../target/inline-asm';

const GROUP = /^\$\d+:\[([\w-]+)(?::(\w+))?(?: tiedto:\$(\d+))?/;

export function inlineAsmNumber(instruction: Instruction, node: OperandSyntax): number {
  const text = instruction.textOf(node);
  const [, kind, constraint = '', tiedTo] = GROUP.exec(text) ?? [];
  if (kind === undefined)
    return Object.entries(INLINE_ASM_FLAGS).reduce(
      (sum, [word, bit]) => sum + (text.includes(`[${word}]`) ? bit : 0),
      0,
    );

  const { target } = instruction.block.fn;
  const id =
    kind === 'mem'
      ? memoryConstraints(target).indexOf(constraint)
      : (target.registerClass(constraint.toLowerCase())?.id ?? -1);
  const isTied = tiedTo !== undefined;
  const count = memberCount(instruction, node);
  return wordOf({ kind: kindNamed(kind), count, isTied, data: isTied ? Number(tiedTo) : id + 1, isFoldable: false });
}

/** The last group may be followed by the instruction's own implicit operands. */
function memberCount({ syntax }: Instruction, node: OperandSyntax): number {
  const following = syntax?.operands.slice(syntax.operands.indexOf(node) + 1) ?? [];
  const next = following.findIndex(({ kind }) => kind === 'inlineAsmWords' || kind === 'metadata');
  if (next >= 0) return next;
  const isImplicit = (each: OperandSyntax): boolean =>
    each.kind === 'register' && (each.flags & RegisterFlag.Implicit) !== 0;
  return Math.max(1, following.filter((each) => !isImplicit(each)).length);
}
