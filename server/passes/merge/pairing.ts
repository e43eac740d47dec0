// Whether two candidates with one address fit into one instruction, and into which. What lies between them is not
// looked at here.
import { offsetUnit } from '../../analysis/memory/location';
import { memoryOpcode } from '../../analysis/memory/opcodes';
import { alignment } from '../../analysis/memory/operands';
import { cachePolicy, SCALED_OFFSET } from '../../ir/cache-policy';
import type { MachineFunction } from '../../ir/function';
import type { Instruction } from '../../ir/instruction';
import { isDef, type RegisterOperand } from '../../ir/operands';
import type { MemoryOperand } from '../../syntax/body/nodes';
import { mayUseXnack } from '../../target/amdgpu/features';
import { DWORD_BITS, DWORD_BYTES, vectorClass } from '../../target/amdgpu/registers';
import type { Opcode, RegisterClass, Subtarget } from '../../target/model';
import type { Blocker } from '../blocker';
import { blocked, type OffsetFault } from './blockers';
import { encodeFormat } from './buffer-formats';
import { dataOperand, type Candidate, type Merge, type WideData } from './candidate';
import { encodeDsOffsets } from './ds-offsets';
import { nameAtWidth } from './families';
import { hasStrictTypedBounds } from './features';
import { joinedMemory, pairedMemory, soleMemory } from './memory-operands';

interface Pair {
  readonly earlier: Candidate;
  readonly later: Candidate;
  readonly lower: Candidate;
  readonly higher: Candidate;
  readonly width: number;
}

const SCALAR_CLASSES: Readonly<Record<number, string>> = {
  2: 'sreg_64_xexec',
  3: 'sgpr_96',
  4: 'sgpr_128',
  8: 'sgpr_256',
};
const MAX_VECTOR_WIDTH = 4;
const IMAGE_MODIFIERS = ['dim', 'unorm', 'da', 'r128', 'a16', 'd16'];

export function pair(earlier: Candidate, later: Candidate, fn: MachineFunction): Candidate | Blocker {
  const both = pairOf(earlier, later);
  return earlier.shape.kind === 'ds' ? pairDs(both, fn) : pairContiguous(both, fn);
}

function pairOf(earlier: Candidate, later: Candidate): Pair {
  const lower = earlier.offset <= later.offset ? earlier : later;
  return { earlier, later, lower, higher: lower === earlier ? later : earlier, width: earlier.width + later.width };
}

/** The class that a DS write's data register must have for a write2; nothing if it cannot be made a VGPR. */
export function write2DataClass(
  { virtualRegister, subReg }: RegisterOperand,
  subtarget: Subtarget,
): RegisterClass | undefined {
  const current = virtualRegister?.registerClass;
  if (current?.file !== 'av') return current?.file === 'agpr' ? undefined : current;
  const vgprs = vectorClass(subtarget, 'vgpr', subReg?.bits ?? current.bits);
  return vgprs && (subReg === undefined ? current.commonSubclass(vgprs) : current.subclassWithPartIn(subReg, vgprs));
}

function pairDs(both: Pair, fn: MachineFunction): Candidate | Blocker {
  const { earlier, later, lower, higher } = both;
  const { subtarget, target } = fn;
  const { store } = earlier.shape;
  const unfit = store
    ? [dataOperand(earlier), dataOperand(later)].find((data) => !fitsWrite2(data, subtarget))
    : undefined;
  if (unfit !== undefined) return blocked('ds-data', unfit);
  if (earlier.shape.subfamily !== later.shape.subfamily) return blocked('different-subfamily');

  const unit = earlier.width * DWORD_BYTES;
  if (lower.offset === higher.offset) return offsetBlocker('same-offset', both, unit);
  if (lower.offset % unit !== 0 || higher.offset % unit !== 0) return offsetBlocker('unaligned-offset', both, unit);
  const ds = encodeDsOffsets(lower.offset / unit, higher.offset / unit);
  if (ds === undefined) return offsetBlocker('too-far-apart', both, unit);
  const blocker = findLoss(earlier) ?? findLoss(later);
  if (blocker !== undefined) return blocker;

  const name = `DS_${store ? 'WRITE' : 'READ'}2${ds.st64 ? 'ST64' : ''}_B${unit * 8}${subtarget.generation >= 9 ? '_gfx9' : ''}`;
  const opcode = target.canonicalOpcode(name);
  const data = store ? undefined : wideData(both, subtarget);
  if (opcode === undefined || (!store && data === undefined)) return blocked('missing-opcode', name);
  return merged(both, opcode, pairedMemory(earlier, later, fn), { earlier, later, lower, data, ds, format: undefined });
}

function fitsWrite2(data: RegisterOperand, subtarget: Subtarget): boolean {
  // A snippet may not say what class a register has.
  return data.register.virtual && (data.registerClass === undefined || write2DataClass(data, subtarget) !== undefined);
}

function pairContiguous(both: Pair, fn: MachineFunction): Candidate | Blocker {
  const { earlier, later, lower, higher, width } = both;
  const { subtarget } = fn;
  if (earlier.shape.subfamily !== later.shape.subfamily) return blocked('different-subfamily');
  const blocker =
    (earlier.shape.kind === 'image' ? findImageBlocker(both, subtarget) : findRangeBlocker(both, subtarget)) ??
    findLoss(earlier) ??
    findLoss(later);
  if (blocker !== undefined) return blocker;
  if (earlier.shape.kind === 'typed' && hasStrictTypedBounds(fn)) return blocked('strict-bounds');

  const lowerMemory = soleMemory(lower, fn);
  const higherMemory = soleMemory(higher, fn);
  if (lowerMemory === undefined || higherMemory === undefined) {
    return blocked('several-memory-operands', (lowerMemory ? higher : lower).members[0]);
  }
  const opcode = wideOpcode(both, lowerMemory, fn);
  const slot = opcode?.slots[earlier.shape.data];
  const data = slot && subtarget.slotClass(slot)?.bits === width * DWORD_BITS ? wideData(both, subtarget) : undefined;
  if (opcode === undefined || data === undefined) {
    return blocked('missing-opcode', nameAtWidth(earlier.opcode, width));
  }
  const format = earlier.format && encodeFormat(earlier.format, formatComponents(both), subtarget.generation);
  const memory = [joinedMemory(lowerMemory, higherMemory, fn)];
  return merged(both, opcode, memory, { earlier, later, lower, data, ds: undefined, format });
}

function findRangeBlocker(both: Pair, subtarget: Subtarget): Blocker | undefined {
  const { earlier, later, lower, higher, width } = both;
  const scalar = earlier.shape.kind === 'scalar';
  const hasX3 = subtarget.has(scalar ? 'scalar-dwordx3-loads' : 'ci-insts');
  const exists = width === 3 ? hasX3 : scalar ? width in SCALAR_CLASSES : width <= MAX_VECTOR_WIDTH;
  if (!exists) return blocked('no-such-width', width);

  const { format } = lower;
  const unit = format?.componentBytes ?? DWORD_BYTES / offsetUnit(lower.opcode, subtarget);
  const fault = findOffsetFault(lower, higher, unit);
  if (fault !== undefined) return offsetBlocker(fault, both, unit);

  if (format?.componentBytes !== higher.format?.componentBytes || format?.numericType !== higher.format?.numericType) {
    return blocked('different-format');
  }
  const needed = Math.min(DWORD_BYTES, unit * formatComponents(both));
  if (format !== undefined && lower.offset % needed !== 0) return blocked('format-alignment', lower.offset, needed);

  const policy = cachePolicy(earlier.members[0]);
  if (policy !== cachePolicy(later.members[0])) return blocked('cache-policy');
  if (policy & SCALED_OFFSET) return blocked('scaled-offset');
  return scalar && lower.width < higher.width ? blocked('scalar-order') : undefined;
}

function findOffsetFault(lower: Candidate, higher: Candidate, unit: number): OffsetFault | undefined {
  if (lower.offset === higher.offset) return 'same-offset';
  if (lower.offset % unit !== 0 || higher.offset % unit !== 0) return 'unaligned-offset';
  if (lower.offset + lower.width * unit === higher.offset) return undefined;
  const [first, second] = (lower.offset | 0) < (higher.offset | 0) ? [lower, higher] : [higher, lower];
  const gap = (second.offset | 0) - (first.offset | 0) - first.width * unit;
  return gap === 0 ? 'offset-sign' : gap > 0 ? 'offset-gap' : 'offset-overlap';
}

function offsetBlocker(reason: OffsetFault, { lower, higher }: Pair, unit: number): Blocker {
  const [a, b] = [lower.offset | 0, higher.offset | 0];
  return blocked(reason, { low: Math.min(a, b), high: Math.max(a, b), unit });
}

/** No format has three components narrower than a dword. */
function formatComponents({ lower, width }: Pair): number {
  return width === 3 && lower.format?.componentBytes !== DWORD_BYTES ? 4 : width;
}

function findImageBlocker({ earlier, later, lower, higher }: Pair, subtarget: Subtarget): Blocker | undefined {
  const [first, second] = [earlier.members[0], later.members[0]];
  if (cachePolicy(first) !== cachePolicy(second)) return blocked('cache-policy');
  const status = [first, second].find(returnsStatus);
  if (status !== undefined) return blocked('status-result', status);
  const name = IMAGE_MODIFIERS.find((modifier) => first.immediate(modifier) !== second.immediate(modifier));
  if (name !== undefined) return blocked('image-modifier', name);
  const firstHigherChannel = higher.offset & -higher.offset;
  if (lower.width === 0 || lower.offset >= firstHigherChannel) return blocked('dmask', lower.offset, higher.offset);
  if (first.field('d16') !== 0 && !subtarget.has('unpacked-d16-vmem')) return blocked('packed-d16', first);
  const misfit = [earlier, later].find(({ opcode, width }) => opcode.image?.dataDwords !== width);
  return misfit && blocked('image-data-size', misfit.members[0]);
}

function returnsStatus(instruction: Instruction): boolean {
  return instruction.field('tfe') !== 0 || instruction.field('lwe') !== 0;
}

/** Finds something that an instruction does and the merged one would not. */
function findLoss({ members: [instruction], merge }: Candidate): Blocker | undefined {
  if (merge !== undefined) return undefined;
  if (instruction.field('gds') !== 0) return blocked('gds', instruction);
  if (returnsStatus(instruction)) return blocked('status-result', instruction);
  for (let index = instruction.explicitCount; index < instruction.operands.length; index++) {
    const operand = instruction.operands[index];
    if (isDef(operand)) return blocked('implicit-def', operand);
  }
  return undefined;
}

function wideOpcode(
  { earlier, later, width }: Pair,
  lowerMemory: MemoryOperand,
  fn: MachineFunction,
): Opcode | undefined {
  const { image } = earlier.opcode;
  if (image !== undefined) return image.variant(image.encoding, width, image.addressDwords);
  const name = nameAtWidth(memoryOpcode(later.opcode).encoding === 'flat' ? later.opcode : earlier.opcode, width);
  // llc asks only the earlier load, though the merged one starts where the lower does.
  const underAligned = (memory: MemoryOperand): boolean => alignment(memory, fn) < width * DWORD_BYTES;
  const clobbersEarly =
    earlier.shape.kind === 'scalar' &&
    mayUseXnack(fn.subtarget) &&
    (earlier.memory.length > 1 || earlier.memory.some(underAligned) || underAligned(lowerMemory));
  // Releases without the early-clobber opcodes guard against replay elsewhere.
  return (clobbersEarly ? fn.target.canonicalOpcode(`${name}_ec`) : undefined) ?? fn.target.canonicalOpcode(name);
}

function wideData({ earlier, lower, higher, width }: Pair, subtarget: Subtarget): WideData | undefined {
  const { target } = subtarget;
  const registerClass =
    earlier.shape.kind === 'scalar'
      ? target.registerClass(SCALAR_CLASSES[width] ?? '')
      : vectorClass(subtarget, dataOperand(earlier).file === 'agpr' ? 'agpr' : 'vgpr', width * DWORD_BITS);
  const lowerPart = target.subRegIndexAt(0, lower.width * DWORD_BITS);
  const higherPart = target.subRegIndexAt(lower.width * DWORD_BITS, higher.width * DWORD_BITS);
  if (registerClass === undefined || lowerPart === undefined || higherPart === undefined) return undefined;
  const hasParts = [lowerPart, higherPart].every((part) => registerClass.subclassWithSubReg(part) === registerClass);
  return hasParts ? { registerClass, lowerPart, higherPart } : undefined;
}

/** A load stands where the earlier one did, a store where the later one did. */
function merged(both: Pair, opcode: Opcode, memory: readonly MemoryOperand[], merge: Merge): Candidate {
  const { earlier, later, lower, higher, width } = both;
  const { shape, format } = earlier;
  return {
    shape,
    opcode,
    members: earlier.members.concat(later.members) as [Instruction, ...Instruction[]],
    position: (shape.store ? later : earlier).position,
    offset: shape.kind === 'image' ? lower.offset | higher.offset : lower.offset,
    width,
    format,
    memory,
    merge,
  };
}
