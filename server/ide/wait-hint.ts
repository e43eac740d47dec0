import type { Instruction } from '../ir/instruction';
import type { Operand } from '../ir/operands';
import { waitOpcode } from '../target/amdgpu/counters';
import { decodeImmediate } from '../target/amdgpu/decode/index';

/** The immediate of a wait that packs several counts, and what it says. A single count speaks for itself. */
export function waitHint(instruction: Instruction): { readonly operand: Operand; readonly label: string } | undefined {
  const { opcode, block } = instruction;
  const form = waitOpcode(opcode)?.form;
  const packs = form === 'packed' || form === 'pair' || opcode.canonical === 'S_WAITCNT_DEPCTR';
  const operand = packs ? instruction.operand(0) : undefined;
  if (operand?.kind !== 'immediate') return undefined;
  const { subtarget, context } = block.fn;
  const label = decodeImmediate(opcode, 0, operand.value, subtarget);
  if (label === undefined) return undefined;
  return { operand, label: context.guessed && form === 'packed' ? `${label} if ${subtarget.label}` : label };
}
