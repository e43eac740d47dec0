import type { Opcode, Subtarget } from '../model';

/** The values that an encoding has room for. */
interface FieldRange {
  readonly min: number;
  readonly max: number;
}

const unsigned = (bits: number): FieldRange => ({ min: 0, max: 2 ** bits - 1 });
const signed = (bits: number): FieldRange => ({ min: -(2 ** (bits - 1)), max: 2 ** (bits - 1) - 1 });
/** For a field that llc fills with sign-extended constants, such as -1 for true. */
const eitherSign = (bits: number): FieldRange => ({ min: signed(bits).min, max: unsigned(bits).max });

const FLAGS = 'clamp gds glc slc dlc swz tfe lwe unorm da d16 a16 r128 vm compr high bound_ctrl'.split(' ');
const BY_NAME: ReadonlyMap<string | undefined, FieldRange> = new Map([
  ...FLAGS.map((name) => [name, eitherSign(1)] as const),
  ['omod', unsigned(2)],
  ['dst_unused', { min: 0, max: 2 }],
  ['attrchan', unsigned(2)],
  ['row_mask', unsigned(4)],
  ['bank_mask', unsigned(4)],
  ['dmask', unsigned(4)],
  ['en', unsigned(4)],
  ['tgt', unsigned(6)],
  ['format', unsigned(7)],
  ['offset0', eitherSign(8)],
  ['offset1', eitherSign(8)],
  ['simm16', eitherSign(16)],
  ['dpp8', unsigned(24)],
]);

/** The range of an immediate field other than a source, where it is known. */
export function fieldRange(opcode: Opcode, slotIndex: number, subtarget: Subtarget): FieldRange | undefined {
  const name = opcode.slots[slotIndex]?.name;
  return name === 'offset' ? offsetRange(opcode, subtarget) : BY_NAME.get(name);
}

function offsetRange({ is, name }: Opcode, { generation }: Subtarget): FieldRange | undefined {
  if (is.spill) return undefined;
  if (is.DS) return eitherSign(16);
  if (is.MUBUF || is.MTBUF) return unsigned(generation >= 12 ? 23 : 12);
  if (is.FLAT) return flatOffsetRange(generation, name.startsWith('FLAT_'));
  if (!is.SMRD) return undefined;
  if (generation < 8) return name.endsWith('_ci') ? eitherSign(32) : unsigned(8);
  return generation === 8 ? unsigned(20) : signed(generation >= 12 ? 24 : 21);
}

/** `flatSegment` tells `FLAT_*` from global and scratch accesses: it takes no negative offset before gfx12. */
export function flatOffsetRange(generation: number, flatSegment: boolean): FieldRange {
  if (generation >= 12) return signed(24);
  const bits = generation === 10 ? 12 : 13;
  return flatSegment ? unsigned(bits - 1) : signed(bits);
}
