// What an immediate means, in the assembler's words where it has some.
import type { Opcode, Subtarget } from '../../model';
import { decodeAluDelay } from './alu-delay';
import { decodeCachePolicy } from './cache-policy';
import type { Decoder } from './decoder';
import { decodeFenceOrdering, decodeFenceScope } from './fence';
import { decodeBufferFormat, decodeChannels, decodeDimension, decodeExportTarget, decodePairOffset } from './memory';
import { decodeDpp8, decodeDppControl, decodeFetchInactive, decodeLaneGroups, decodeSwizzle } from './lanes';
import { decodeBitField, decodeHardwareRegister, decodeIndexMode, decodeMessage } from './scalar';
import { decodeSchedulingBarrier, decodeSchedulingGroup } from './scheduling';
import {
  decodeOutputModifier,
  decodeSdwaSelector,
  decodeSdwaUnused,
  decodeSourceBits,
  decodeSourceModifiers,
} from './sources';
import { decodeCounter, decodeDependencyWait, decodeWaitCounts } from './waits';

export { decodeInlineAsmOperand } from './inline-asm';

/** For opcodes whose last operand means something of their own. */
const BY_OPCODE: readonly (readonly [RegExp, Decoder])[] = [
  [/^S_WAITCNT(?:_soft)?$/, decodeWaitCounts],
  [/^S_WAITCNT_DEPCTR/, decodeDependencyWait],
  [/^S_WAIT_(?:LOAD|STORE)CNT_DSCNT/, decodeWaitCounts],
  [/^S_WAIT(?:CNT)?_[A-Z]+CNT/, decodeCounter],
  [/^S_DELAY_ALU/, decodeAluDelay],
  [/^S_[GS]ETREG_/, decodeHardwareRegister],
  [/^S_SENDMSG/, decodeMessage],
  [/^S_SET_GPR_IDX_(?:ON|MODE)/, decodeIndexMode],
  [/^S_BFE_[IU](?:32|64)$/, decodeBitField],
  [/^SCHED_BARRIER$/, decodeSchedulingBarrier],
  [/^ATOMIC_FENCE$/, decodeFenceScope],
  [/^S_NOP$/, (value) => (value < 0 ? undefined : `${value + 1} wait state${value === 0 ? '' : 's'}`)],
];

const BY_OPERAND: readonly (readonly [RegExp, Decoder])[] = [
  [/^cpol$/, decodeCachePolicy],
  [/^v?src\d[XY]?_modifiers$/, decodeSourceModifiers],
  [/^omod$/, decodeOutputModifier],
  [/^(?:op_sel|op_sel_hi|neg_lo|neg_hi)$/, decodeSourceBits],
  [/^(?:dst|src\d)_sel$/, decodeSdwaSelector],
  [/^dst_unused$/, decodeSdwaUnused],
  [/^dpp_ctrl$/, decodeDppControl],
  [/^dpp8$/, decodeDpp8],
  [/^(?:row|bank)_mask$/, decodeLaneGroups],
  [/^fi$/, decodeFetchInactive],
  [/^(?:dmask|en)$/, decodeChannels],
  [/^dim$/, decodeDimension],
  [/^format$/, decodeBufferFormat],
  [/^tgt$/, decodeExportTarget],
  [/^offset[01]$/, decodePairOffset],
  [/^offset$/, (value, site) => (site.opcode.canonical === 'DS_SWIZZLE_B32' ? decodeSwizzle(value, site) : undefined)],
  [/^ordering$/, decodeFenceOrdering],
  [
    /^(?:mask|size|sync_id)$/,
    (value, site) => (site.opcode.canonical === 'SCHED_GROUP_BARRIER' ? decodeSchedulingGroup(value, site) : undefined),
  ],
  [/^attrchan$/, (value) => (value >= 0 && value < 4 ? `channel ${'xyzw'[value]}` : undefined)],
  [
    /^(?:clamp|gds|glc|slc|dlc|swz|tfe|lwe|unorm|da|d16|a16|vm|compr|high|bound_ctrl)$/,
    (value, { name }) => (value === 0 ? `no ${name}` : name),
  ],
];

/** Plain text for the immediate at `slotIndex`; nothing where it is just a number. */
export function decodeImmediate(
  opcode: Opcode,
  slotIndex: number,
  value: bigint,
  subtarget: Subtarget,
): string | undefined {
  const slot = opcode.slots[slotIndex];
  if (slot === undefined || subtarget.target.architecture !== 'amdgpu') return undefined;
  if (value < -(2n ** 31n) || value >= 2n ** 32n) return undefined;
  const name = slot.name ?? '';
  const decoder =
    (slotIndex === opcode.slots.length - 1 ? find(BY_OPCODE, opcode.canonical) : undefined) ?? find(BY_OPERAND, name);
  return decoder?.(Number(value), { opcode, slotIndex, name, subtarget });
}

function find(decoders: typeof BY_OPCODE, name: string): Decoder | undefined {
  return decoders.find(([pattern]) => pattern.test(name))?.[1];
}
