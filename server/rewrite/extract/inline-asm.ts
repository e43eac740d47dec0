// A dump spells out the numbers that describe the operands of `INLINEASM`.
import type { Instruction } from '../../ir/instruction';
import { RegisterFlag, type OperandSyntax } from '../../syntax/body/nodes';
import { memoryConstraints } from '../../target/amdgpu/decode/inline-asm';
import { INLINE_ASM_FLAGS } from '../../target/inline-asm-flags';

/** By `InlineAsm::Kind`. */
const KINDS = ['', 'reguse', 'regdef', 'regdef-ec', 'clobber', 'imm', 'mem', 'func'];
const GROUP = /^\$\d+:\[([\w-]+)(?::(\w+))?(?: tiedto:\$(\d+))?/;
const COUNT_UNIT = 8;
const DATA_UNIT = 2 ** 16;
const TIED = 2 ** 31;

export function inlineAsmNumber(instruction: Instruction, node: OperandSyntax): number {
  const text = instruction.textOf(node);
  const [, kind, constraint = '', tiedTo] = GROUP.exec(text) ?? [];
  if (kind === undefined)
    return Object.entries(INLINE_ASM_FLAGS).reduce(
      (sum, [word, bit]) => sum + (text.includes(`[${word}]`) ? bit : 0),
      0,
    );

  const base = KINDS.indexOf(kind) + COUNT_UNIT * memberCount(instruction, node);
  if (tiedTo !== undefined) return base + TIED + DATA_UNIT * Number(tiedTo);
  const { target } = instruction.block.fn;
  if (kind === 'mem') return base + DATA_UNIT * (memoryConstraints(target).indexOf(constraint) + 1);
  const registerClass = target.registerClass(constraint.toLowerCase());
  return base + DATA_UNIT * (registerClass === undefined ? 0 : registerClass.id + 1);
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
