import type { Instruction } from '../../ir/instruction';
import { MemoryFlag, type MemoryOperand } from '../../syntax/body/nodes';
import type { Span } from '../../syntax/span';
import type { Rule, RuleContext } from '../rule';
import { bitsOf, isKeyOf, stated, TYPE_RULES_SINCE, typedOperand, typeOf } from './types';

const ORDERINGS_CHECKED_SINCE = 15;

type Access = 'load' | 'store';

/** What each memory operand of an opcode does. */
const ACCESSES: Readonly<Record<string, readonly Access[]>> = {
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
    const extending = opcode.name.endsWith('EXTLOAD');
    if (extending && context.target.release < TYPE_RULES_SINCE) return;
    const [first] = memory;
    if (first === undefined || memory.length !== accesses.length) {
      const wanted =
        accesses.length === 1 ? `one memory operand, a ${accesses[0]}` : 'two memory operands, a store and then a load';
      const message = `${opcode.name} needs ${wanted}; it has ${memory.length || 'none'}`;
      context.report(spanOf(instruction, memory[accesses.length]), message);
    } else if (!extending && opcode.name !== 'G_LOAD' && opcode.name !== 'G_STORE') {
      checkBlockAccesses(context, instruction, accesses);
    } else if (hasValidSize(context, instruction, first, extending)) {
      checkOrdering(context, instruction, first);
    }
  },
};

/** Each memory operand of `G_MEMCPY` and its like describes the pointer at the same position. */
function checkBlockAccesses(context: RuleContext, instruction: Instruction, accesses: readonly Access[]): void {
  for (const [index, memory] of instruction.memory.entries()) {
    const access = accesses[index];
    const direction = memory.flags & (MemoryFlag.Load | MemoryFlag.Store);
    if (direction !== (access === 'load' ? MemoryFlag.Load : MemoryFlag.Store)) {
      return context.report(
        spanOf(instruction, memory),
        `this memory operand of ${instruction.opcode.name} must be a ${access} alone`,
      );
    }
    const pointer = typedOperand(instruction, index);
    const addressSpace = memory.pointer === undefined ? (memory.addressSpace ?? 0) : undefined;
    if (pointer !== undefined && addressSpace !== undefined && typeOf(pointer).addressSpace !== addressSpace) {
      return context.report(
        spanOf(instruction, memory),
        `this ${access} is in address space ${addressSpace}, but ${stated(pointer)}`,
      );
    }
  }
}

function hasValidSize(
  context: RuleContext,
  instruction: Instruction,
  { size, source }: MemoryOperand,
  extending: boolean,
): boolean {
  const { release } = context.target;
  const value = typedOperand(instruction, 0);
  if (value === undefined || source === undefined || release < TYPE_RULES_SINCE) return true;
  if (typeOf(value).scalable || (typeof size === 'object' && size.scalable)) return true;
  const accessed = size === undefined ? Infinity : typeof size === 'number' ? size * 8 : bitsOf(context, size);
  const held = bitsOf(context, typeOf(value));
  if (!(extending ? accessed >= held : wholeBytes(accessed) > wholeBytes(held))) return true;
  const limit = extending ? 'must access fewer bits than its result has' : 'cannot access more than its value holds';
  const given = size === undefined ? 'this size is unknown' : `this is ${accessed} bits`;
  context.report(
    instruction.spanOf(source.size),
    `${instruction.opcode.name} ${limit}: ${given}, and ${stated(value)}`,
    { culprit: value.virtualRegister },
  );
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
