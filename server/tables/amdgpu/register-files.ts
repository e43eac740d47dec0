import type { RegisterFile } from '../../target/model';
import type { DumpedRegister } from '../dump';

/** The bits above these say which file a register is in. */
const INDEX_MASK = 0xff;

export function registerFile(name: string, classNames: readonly string[]): RegisterFile {
  if (/^vgpr\d/.test(name)) return 'vgpr';
  if (/^agpr\d/.test(name)) return 'agpr';
  const isScalar = /^(sgpr|ttmp|vcc|exec|m0)/.test(name) || classNames.some((one) => /^sreg_(\d|lo16)/.test(one));
  return isScalar ? 'sgpr' : 'other';
}

export function classFile(name: string, memberFiles: ReadonlySet<RegisterFile>): RegisterFile {
  // It has no members, since no register of it survives instruction selection.
  if (name === 'vreg_1') return 'vgpr';
  if (memberFiles.has('vgpr')) return memberFiles.has('sgpr') ? 'vs' : memberFiles.has('agpr') ? 'av' : 'vgpr';
  if (memberFiles.has('agpr')) return 'agpr';
  return memberFiles.has('sgpr') ? 'sgpr' : 'other';
}

export function hardwareIndex({ name, encoding }: DumpedRegister): number {
  const number = /^(?:[sva]gpr|ttmp)(\d+)/.exec(name)?.[1];
  return number === undefined ? encoding & INDEX_MASK : Number(number);
}
