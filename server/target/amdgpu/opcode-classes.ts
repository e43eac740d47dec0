import type { Opcode } from '../model';

/** LLVM's `isVMEM`, with the flat encodings. */
export function isVmem({ is }: Opcode): boolean {
  return is.FLAT || is.MUBUF || is.MTBUF || is.MIMG || is.VIMAGE || is.VSAMPLE;
}

/** Whether the hardware never sees it: a meta instruction, or the header of a bundle. */
export function isNoCode({ is, canonical }: Opcode): boolean {
  return is.meta || canonical === 'BUNDLE';
}
