import type { PhysicalRegister, RegisterClass, Subtarget, Target } from '../model';

export const DWORD_BITS = 32;
export const DWORD_BYTES = 4;
export const HALF_BITS = 16;

/** A register that every release has, such as `exec`, `vcc` or `m0`. */
export function specialRegister(target: Target, name: string): PhysicalRegister {
  const register = target.register(name);
  if (register === undefined) throw new Error(`the tables of LLVM ${target.release} have no $${name}`);
  return register;
}

/** The condition mask at the subtarget's wave size. */
export function vccRegister(subtarget: Subtarget): PhysicalRegister {
  return specialRegister(subtarget.target, subtarget.waveSize === 32 ? 'vcc_lo' : 'vcc');
}

export function needsAlignedTuples(subtarget: Subtarget): boolean {
  return subtarget.has('gfx90a-insts') || subtarget.has('gfx1250-insts');
}

/** The class for a new vector register, aligned where the subtarget needs that. */
export function vectorClass(
  subtarget: Subtarget,
  file: 'vgpr' | 'agpr' | 'av',
  bits: number,
): RegisterClass | undefined {
  if (bits <= DWORD_BITS) return subtarget.target.registerClass(`${file}_${bits}`);
  const stem = { vgpr: 'vreg', agpr: 'areg', av: 'av' }[file];
  return subtarget.target.registerClass(`${stem}_${bits}${needsAlignedTuples(subtarget) ? '_align2' : ''}`);
}
