// An image instruction whose separate address operands happen to be consecutive takes them as one tuple.
import type { WorkingCopy } from '../../ir/edit/working-copy';
import type { Instruction } from '../../ir/instruction';
import { RegisterOperand } from '../../ir/operands';
import { RegisterFlag } from '../../syntax/body/nodes';
import { DWORD_BITS } from '../../target/amdgpu/registers';
import type { ImageInfo, Opcode } from '../../target/model';
import { vgprsName } from '../common/registers';
import { isAllocated } from './facts';
import { blocked } from './reasons';
import { shrinker, shrunk, type Outcome } from './shrinker';

const TUPLE_ENCODINGS: Partial<Record<ImageInfo['encoding'], ImageInfo['encoding']>> = {
  gfx10nsa: 'gfx10',
  gfx11nsa: 'gfx11',
};
const MAX_ADDRESS_DWORDS = 16;
const GFX11_ADDRESS_OPERANDS = 5;
const VGPR_COUNT = 256;

/** llc's `shrinkMIMG`. */
export const shrinkMimg = shrinker(hasSeparateAddresses, shrinkImage);

function hasSeparateAddresses({ image }: Opcode): boolean {
  return image !== undefined && image.encoding in TUPLE_ENCODINGS;
}

function shrinkImage(copy: WorkingCopy, instruction: Instruction): Outcome {
  const { opcode, operands } = instruction;
  const start = opcode.slotIndex('vaddr0');
  const end = opcode.slotIndex('srsrc');
  const addresses = operands.slice(start, end).filter((operand) => operand.kind === 'register');
  const [head] = addresses;
  if (opcode.image === undefined || head === undefined || addresses.length !== end - start) return undefined;
  // llc leaves a long address in fewer operands alone, which only the 16-bit ray intersections have.
  if (addresses.length < Math.min(opcode.image.addressDwords, GFX11_ADDRESS_OPERANDS)) return undefined;
  if (!isAllocated(copy.fn) || head.register.virtual) return blocked('before-allocation', instruction);

  const first = head.register.hardwareIndex;
  let next = first;
  let flags = RegisterFlag.Killed | RegisterFlag.Undef;
  for (const address of addresses) {
    if (address.physicalRegister?.hardwareIndex !== next) return blocked('address-gap', address);
    next += (address.bits ?? 0) / DWORD_BITS;
    flags &= address.flags;
  }

  const short = tupleOpcode(opcode.image);
  const slot = short?.slots[start];
  const dwords = ((slot && copy.subtarget.slotClass(slot)?.bits) ?? 0) / DWORD_BITS;
  if (short === undefined || dwords === 0) return blocked('no-short-opcode', instruction);
  const tuple = copy.target.register(vgprsName(first, dwords));
  if (tuple === undefined || first + dwords > VGPR_COUNT) return blocked('address-past-last-vgpr', head);
  // A padded tuple covers registers that may hold something else.
  if (first + dwords > next) flags &= ~RegisterFlag.Killed;

  copy.setOperands(instruction, operands.toSpliced(start, end - start, new RegisterOperand(tuple, undefined, flags)));
  copy.update(instruction, { opcode: short });
  return shrunk(instruction);
}

/** Not every length has an opcode, so it is the shortest that holds the address. */
function tupleOpcode(image: ImageInfo): Opcode | undefined {
  const encoding = TUPLE_ENCODINGS[image.encoding];
  for (let dwords = image.addressDwords; encoding !== undefined && dwords <= MAX_ADDRESS_DWORDS; dwords++) {
    const opcode = image.variant(encoding, image.dataDwords, dwords);
    if (opcode !== undefined) return opcode;
  }
  return undefined;
}
