import type { Instruction } from '../../ir/instruction';
import { MemoryFlag, type MemoryOperand } from '../../syntax/body/nodes';
import type { Span } from '../../syntax/span';
import type { Rule, RuleContext } from '../rule';
import { bitsOf, isKeyOf, stated, TYPE_RULES_SINCE, typedOperand, typeOf } from './types';

const ORDERINGS_CHECKED_SINCE = 15;
/** From this release on, memory operands have types, so that an extending load may start from part of a byte. */
const BIT_SIZES_SINCE = 13;

/** What each memory operand of an opcode does. */
const ACCESSES: Readonly<Record<string, readonly ('load' | 'store')[]>> = {
  G_LOAD: ['load'],
  G_SEXTLOAD: ['load'],
  G_ZEXTLOAD: ['load'],
  G_STORE: ['store'],
  G_MEMCPY: ['store', 'load'],
  G_MEMCPY_INLINE: ['store', 'load'],
  G_MEMMOVE: ['store', 'load'],
  G_MEMSET: ['store'],
  G_BZERO: ['store'],
};

export const genericAccess: Rule = {
  code: 'generic-access',
  severity: 'error',
  stage: 'verifier',
  local: true,
  docs: {
    what: 'A generic load, store or copy lacks its memory operand, or has one that does not fit.',
    why: 'Only the memory operand says how much is accessed. That is at most the size of the value, and less for an extending load. A load cannot release, nor a store acquire.',
    bad: 'liveins: $vgpr0_vgpr1\n%0:_(p1) = COPY $vgpr0_vgpr1\n%1:_(s32) = G_LOAD %0 :: (load «(s64)», addrspace 1)',
    good: 'liveins: $vgpr0_vgpr1\n%0:_(p1) = COPY $vgpr0_vgpr1\n%1:_(s32) = G_LOAD %0 :: (load (s32), addrspace 1)',
  },
  appliesTo: isKeyOf(ACCESSES),
  checkInstruction(context, instruction) {
    const { opcode, memory } = instruction;
    const accesses = ACCESSES[opcode.canonical] ?? [];
    const [first] = memory;
    if (first === undefined || memory.length !== accesses.length) {
      const wanted =
        accesses.length === 1 ? `one memory operand, a ${accesses[0]}` : 'two memory operands, a store and then a load';
      return context.report(
        spanOf(instruction, memory[accesses.length]),
        `${opcode.name} needs ${wanted}; it has ${memory.length || 'none'}`,
      );
    }
    if (opcode.name.endsWith('LOAD') || opcode.name === 'G_STORE') {
      if (hasValidSize(context, instruction, first)) checkOrdering(context, instruction, first);
      return;
    }
    for (const [index, access] of accesses.entries()) {
      const direction = (memory[index]?.flags ?? 0) & (MemoryFlag.Load | MemoryFlag.Store);
      if (direction === (access === 'load' ? MemoryFlag.Load : MemoryFlag.Store)) continue;
      return context.report(
        spanOf(instruction, memory[index]),
        `this memory operand of ${opcode.name} must be a ${access} alone`,
      );
    }
  },
};

function hasValidSize(context: RuleContext, instruction: Instruction, { size, source }: MemoryOperand): boolean {
  const { release } = context.target;
  const value = typedOperand(instruction, 0);
  if (value === undefined || size === undefined || source === undefined || release < TYPE_RULES_SINCE) return true;
  if (typeOf(value).scalable || (typeof size !== 'number' && size.scalable)) return true;
  const { name } = instruction.opcode;
  const accessed = typeof size === 'number' ? size * 8 : bitsOf(context, size);
  const held = bitsOf(context, typeOf(value));
  const extending = name.endsWith('EXTLOAD');
  const fault = extending
    ? (release >= BIT_SIZES_SINCE ? accessed : wholeBytes(accessed)) >= held
    : wholeBytes(accessed) > wholeBytes(held);
  if (!fault) return true;
  const limit = extending ? 'must access fewer bits than its result has' : 'cannot access more than its value holds';
  context.report(instruction.spanOf(source.size), `${name} ${limit}: this is ${accessed} bits, and ${stated(value)}`);
  return false;
}

function checkOrdering(context: RuleContext, instruction: Instruction, memory: MemoryOperand): void {
  const { ordering } = memory;
  const stores = instruction.opcode.name === 'G_STORE';
  if (ordering !== 'acq_rel' && ordering !== (stores ? 'acquire' : 'release')) return;
  if (context.target.release < ORDERINGS_CHECKED_SINCE) return;
  const fault = stores ? 'a store can be `release`' : 'a load can be `acquire`';
  context.report(spanOf(instruction, memory), `${fault} or \`seq_cst\`, but not \`${ordering}\``);
}

function wholeBytes(bits: number): number {
  return Math.ceil(bits / 8) * 8;
}

function spanOf(instruction: Instruction, memory: MemoryOperand | undefined): Span {
  return memory?.source === undefined ? instruction.opcodeSpan : instruction.spanOf(memory.source);
}
