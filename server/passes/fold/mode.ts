// Writes of `$mode`, after which an output modifier may not do what the instruction that it replaces did.
import type { Block } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { isDef } from '../../ir/operands';
import { hwregOf } from '../../target/amdgpu/hwreg';
import type { Folder } from './folder';
import { knownValue } from './moves';
import { blocker, type Blocker } from '../blocker';

/** The bits of the MODE register that make the hardware ignore `omod`. */
export const ModeRegisterBit = { Fp32OutputDenormals: 5, Fp64Fp16OutputDenormals: 7, Ieee: 9 } as const;

const HW_REG_MODE = 1;

/** The bits that an instruction writes, and what it writes there if that is known. */
interface ModeWrite {
  readonly offset: number;
  readonly width: number;
  readonly value: bigint | undefined;
}

export function writesMode(instruction: Instruction): boolean {
  return modeWrite(instruction) !== undefined;
}

/** A write on the way from `producer` to `user`, which makes the two run in different modes. */
export function findModeChange({ facts }: Folder, producer: Instruction, user: Instruction): Blocker | undefined {
  const writer = findReaching(user, facts.modeWriters, (earlier) => earlier === producer);
  return (
    writer &&
    blocker('mode-changes', writer, (lineOf) => `line ${lineOf(writer)} writes $mode after ${producer.opcode.name}`)
  );
}

/** A write that may leave one of `bits` set at `producer`, though the function starts with them clear. */
export function findModeOverride(
  { facts }: Folder,
  producer: Instruction,
  bits: readonly number[],
): Blocker | undefined {
  for (const bit of bits) {
    const setters = facts.modeWriters.filter((writer) => effectOn(bit, writer) === 'may set');
    const writer = findReaching(producer, setters, (earlier) => effectOn(bit, earlier) === 'clears');
    if (writer === undefined) continue;
    const what = bit === ModeRegisterBit.Ieee ? 'IEEE mode' : 'output denormals';
    return blocker(
      'mode-changes',
      writer,
      (lineOf) => `line ${lineOf(writer)} may turn on ${what}, and the hardware then ignores omod`,
    );
  }
  return undefined;
}

function effectOn(bit: number, instruction: Instruction): 'none' | 'clears' | 'may set' {
  const write = modeWrite(instruction);
  if (write === undefined || bit < write.offset || bit >= write.offset + write.width) return 'none';
  return write.value !== undefined && ((write.value >> BigInt(bit - write.offset)) & 1n) === 0n ? 'clears' : 'may set';
}

/** Older releases have no `$mode`, so the opcode comes first. A call keeps the mode, whatever its mask says. */
function modeWrite(instruction: Instruction): ModeWrite | undefined {
  const { canonical } = instruction.opcode;
  if (canonical === 'S_ROUND_MODE') return { offset: 0, width: 4, value: instruction.immediate(0) };
  if (canonical === 'S_DENORM_MODE') return { offset: 4, width: 4, value: instruction.immediate(0) };
  const field = canonical.startsWith('S_SETREG') ? instruction.immediate(1) : undefined;
  if (field !== undefined) {
    const { id, offset, width } = hwregOf(Number(field));
    return id === HW_REG_MODE ? { offset, width, value: knownValue(instruction.operand(0)) } : undefined;
  }
  const definesMode = instruction.operands.some(
    (operand) => isDef(operand) && operand.physicalRegister?.name === 'mode',
  );
  return definesMode && canonical !== 'BUNDLE' ? { offset: 0, width: 32, value: undefined } : undefined;
}

/** One of `wanted` from which a path leads to `to` without passing an instruction that `ends` it. */
function findReaching(
  to: Instruction,
  wanted: readonly Instruction[],
  ends: (earlier: Instruction) => boolean,
): Instruction | undefined {
  if (wanted.length === 0) return undefined;
  const targets = new Set(wanted);
  const seen = new Set<Block>();
  const pending = [{ block: to.block, last: to.previous }];
  for (const { block, last } of pending) {
    let earlier = last;
    for (; earlier !== undefined && !ends(earlier); earlier = earlier.previous)
      if (targets.has(earlier)) return earlier;
    if (earlier !== undefined) continue;
    for (const predecessor of block.predecessors) {
      if (!seen.has(predecessor)) pending.push({ block: predecessor, last: predecessor.last });
      seen.add(predecessor);
    }
  }
  return undefined;
}
