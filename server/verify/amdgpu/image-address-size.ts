import { counted } from '../../../shared/counted';
import type { Instruction } from '../../ir/instruction';
import { IMAGE_DIMENSIONS, type ImageDimension } from '../../target/amdgpu/image-dimensions';
import { DWORD_BITS } from '../../target/amdgpu/registers';
import type { ImageInfo, Subtarget } from '../../target/model';
import type { Rule } from '../rule';
import { slotLabel } from '../wording';

/** LLVM 11 and 12 round 16-bit gradients in their own way, and earlier releases ignore 16-bit addresses. */
const HALF_ADDRESSES_SETTLED_SINCE = 13;
/** An address in one tuple is padded to the next size that the release has opcodes for. */
const EXACT_TUPLE_DWORDS = [
  { since: 16, dwords: 12 },
  { since: 13, dwords: 8 },
  { since: 8, dwords: 4 },
];

export const imageAddressSize: Rule = {
  code: 'image-address-size',
  severity: 'error',
  stage: 'verifier',
  architecture: 'amdgpu',
  local: true,
  restsOnTables: true,
  perSubtarget: true,
  docs: {
    what: 'The `dim` of an image instruction is out of range, or needs another number of address dwords than it has.',
    why: 'The address holds the extra arguments of the operation, then the gradients and coordinates of the dimension, then any level of detail. `a16` packs them in pairs.',
    bad: 'liveins: $vgpr0\n%0:sgpr_256 = IMPLICIT_DEF\n%1:vgpr_32 = IMAGE_LOAD_V1_V1_gfx10 $vgpr0, %0, 1, «1», 0, 0, 0, 0, 0, 0, 0, implicit $exec :: (load (s32))',
    good: 'liveins: $vgpr0_vgpr1\n%0:sgpr_256 = IMPLICIT_DEF\n%1:vgpr_32 = IMAGE_LOAD_V1_V2_gfx10 $vgpr0_vgpr1, %0, 1, 1, 0, 0, 0, 0, 0, 0, 0, implicit $exec :: (load (s32))',
    options: { mcpu: 'gfx1010' },
  },
  appliesTo: (opcode) => opcode.image !== undefined && opcode.slotIndex('dim') >= 0,
  checkInstruction(context, instruction) {
    const { subtarget, target } = context;
    const { opcode } = instruction;
    const { image } = opcode;
    const operand = instruction.operand('dim');
    if (operand?.kind !== 'immediate' || image === undefined) return;
    const dimension = IMAGE_DIMENSIONS[Number(BigInt.asUintN(8, operand.value))];
    if (dimension === undefined) {
      return context.report(
        operand.span,
        `${slotLabel(operand)} is 0 (1D) to 7 (2D_MSAA_ARRAY); it is ${operand.value}`,
      );
    }

    const a16 = subtarget.has('r128-a16')
      ? instruction.field('r128') !== 0
      : subtarget.has('a16') && instruction.field('a16') !== 0;
    if ((a16 || image.g16) && target.release < HALF_ADDRESSES_SETTLED_SINCE) return;
    const needed = neededDwords(image, dimension, a16, subtarget);
    const first = opcode.slotIndex('vaddr0');
    const count = Math.max(opcode.slotIndex('srsrc'), opcode.slotIndex('rsrc')) - first;
    const last = dwordsAt(instruction, first + count - 1, subtarget);
    if (first < 0 || last === undefined) return;
    const given = count - 1 + last;
    if (given === (count > 1 ? needed : padded(needed, target.release))) return;
    // llc counts a last tuple as one dword unless the address outgrows the separate registers.
    if (count > 1 && count === needed) return;

    const fitting = image.variant(image.encoding, image.dataDwords, needed);
    context.report(
      operand.span,
      `with \`dim\` ${dimension.name}${a16 ? ' and `a16`' : ''}, ${image.operation} takes ${counted(needed, 'address dword')}; ` +
        `${opcode.name} has ${given}${fitting === undefined || fitting === opcode ? '' : `, ${fitting.name} would fit`}`,
    );
  },
};

function neededDwords(image: ImageInfo, dimension: ImageDimension, a16: boolean, subtarget: Subtarget): number {
  const components = (image.coordinates ? dimension.coordinates : 0) + Number(image.lodOrClampOrMip);
  const dwords = image.extraArguments + (a16 ? Math.ceil(components / 2) : components);
  if (!image.gradients) return dwords;
  const halves = image.g16 || (a16 && !subtarget.has('g16'));
  // The horizontal and the vertical gradients are packed apart.
  return dwords + (halves ? 2 * Math.ceil(dimension.gradients / 4) : dimension.gradients);
}

function padded(dwords: number, release: number): number {
  for (const exact of EXACT_TUPLE_DWORDS) {
    if (release >= exact.since) return dwords <= exact.dwords ? dwords : 2 ** Math.ceil(Math.log2(dwords));
  }
  return dwords;
}

function dwordsAt({ opcode }: Instruction, index: number, subtarget: Subtarget): number | undefined {
  const slot = opcode.slots[index];
  const bits = slot && subtarget.slotClass(slot)?.bits;
  return bits && bits / DWORD_BITS;
}
