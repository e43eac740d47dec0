// Sizes, alignments and address spaces of memory operands, with the defaults that llc's parser gives them.
import type { MachineFunction } from '../../ir/function';
import { MemoryFlag, type MemoryOperand, type MemoryPointer } from '../../syntax/body/nodes';
import { scalarType, typeBits } from '../../syntax/body/types';
import { firstType } from '../../syntax/module/types';
import { constantTokens } from './ir-text';

export const AddressSpace = { Flat: 0, Global: 1, Region: 2, Local: 3, Constant: 4, Private: 5 } as const;

const ADDRESS_SPACE_NAMES = [
  ...['flat', 'global', 'region (GDS)', 'local (LDS)', 'constant', 'private (scratch)', '32-bit constant'],
  ...['buffer fat pointer', 'buffer resource', 'buffer strided pointer'],
];
/** Before this release, `align` states the alignment of the pointer without its offset. */
const BASEALIGN_SINCE = 12;

/** Such as `3, local (LDS)`. */
export function describeAddressSpace(addressSpace: number): string {
  const name = ADDRESS_SPACE_NAMES[addressSpace];
  return name === undefined ? String(addressSpace) : `${addressSpace}, ${name}`;
}

export function memoryBytes({ size }: MemoryOperand, fn: MachineFunction): number | undefined {
  if (typeof size !== 'object') return size;
  if (size.scalable) return undefined;
  return Math.ceil((size.scalarBits || typeBits(size, (space) => fn.context.pointerBits(space))) / 8);
}

/** Whether other accesses must keep their order with it. */
export function isOrdered({ flags, ordering }: MemoryOperand): boolean {
  return (flags & MemoryFlag.Volatile) !== 0 || (ordering !== undefined && ordering !== 'unordered');
}

/** The alignment of the pointer without its offset. */
function baseAlignment(memory: MemoryOperand, fn: MachineFunction): number {
  return memory.baseAlign ?? memory.align ?? 2 ** Math.ceil(Math.log2(memoryBytes(memory, fn) || 1));
}

/** The alignment of the first byte accessed. */
export function alignment(memory: MemoryOperand, fn: MachineFunction): number {
  const lowestBit = (memory.offset & -memory.offset) >>> 0;
  return Math.min(baseAlignment(memory, fn), lowestBit || Infinity);
}

/** As stated, else that of the pointer; undefined if the IR outline cannot tell. */
export function addressSpaceOf({ addressSpace, pointer }: MemoryOperand, fn: MachineFunction): number | undefined {
  return addressSpace ?? (pointer === undefined ? AddressSpace.Flat : pointerAddressSpace(pointer, fn));
}

/** The same operand with another size, spelled as its own was. Its alignment is written out where llc would print it. */
export function resized(memory: MemoryOperand, bytes: number | undefined, fn: MachineFunction): MemoryOperand {
  const base = baseAlignment(memory, fn);
  const align = fn.target.release < BASEALIGN_SINCE ? base : alignment(memory, fn);
  return {
    ...memory,
    size: bytes !== undefined && typeof memory.size === 'object' ? scalarType(bytes * 8) : bytes,
    align: align === bytes ? undefined : align,
    baseAlign: base === align ? undefined : base,
    source: undefined,
  };
}

/** Whether two operands say the same, however they are spelled. */
export function sameMemoryOperand(a: MemoryOperand, b: MemoryOperand, fn: MachineFunction): boolean {
  return (
    a.pointer?.text === b.pointer?.text &&
    a.offset === b.offset &&
    sameFlags(a, b) &&
    memoryBytes(a, fn) === memoryBytes(b, fn) &&
    alignment(a, fn) === alignment(b, fn) &&
    addressSpaceOf(a, fn) === addressSpaceOf(b, fn) &&
    a.metadata.length === b.metadata.length &&
    sharedMetadata(a, b).length === a.metadata.length
  );
}

export function sameFlags(a: MemoryOperand, b: MemoryOperand): boolean {
  const { length } = a.targetFlags;
  return a.flags === b.flags && length === b.targetFlags.length && length === sharedTargetFlags(a, b).length;
}

export function sharedTargetFlags(a: MemoryOperand, b: MemoryOperand): MemoryOperand['targetFlags'] {
  return a.targetFlags.filter(({ text }) => b.targetFlags.some((flag) => flag.text === text));
}

export function sharedMetadata(a: MemoryOperand, b: MemoryOperand): MemoryOperand['metadata'] {
  return a.metadata.filter(({ keyword, node }) =>
    b.metadata.some((other) => other.keyword === keyword && other.node.value === node.value),
  );
}

function pointerAddressSpace(pointer: MemoryPointer, { context }: MachineFunction): number | undefined {
  switch (pointer.kind) {
    case 'irValue':
      return context.irFunction?.value(pointer.name.text, pointer.name.numbered)?.addressSpace;
    case 'global':
      return context.file.module?.globals.get(pointer.name.text)?.addressSpace;
    case 'irConstant':
      return firstType(constantTokens(pointer)).addressSpace;
    case 'stack':
    case 'fixedStack':
    case 'stackArea':
      return AddressSpace.Private;
    case 'custom':
    case 'unknownAddress':
      return AddressSpace.Flat;
    default:
      return AddressSpace.Constant;
  }
}
