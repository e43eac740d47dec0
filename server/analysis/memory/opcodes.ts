// What an AMDGPU memory opcode's traits and name tell about its access.
import { DWORD_BYTES } from '../../target/amdgpu/registers';
import type { Opcode } from '../../target/model';
import { perOpcode } from '../../target/per-opcode';

/** The offsets of an ST64 opcode count this many elements. */
export const ST64_STRIDE = 64;

export type Encoding = 'ds' | 'buffer' | 'scalar' | 'flat' | 'global' | 'scratch' | 'image' | 'other';

interface MemoryOpcode {
  readonly encoding: Encoding;
  /** The bytes that one lane reads or writes, where the name fixes that. */
  readonly bytes: number | undefined;
  /** Whether it copies between memory and LDS, with no data register. */
  readonly ldsDma: boolean;
  /** Whether it is a DS opcode that accesses two places, at `offset0` and `offset1`. */
  readonly twoOffsets: boolean;
  readonly st64: boolean;
  /** What a buffer opcode's `vaddr` means, such as `OFFEN`; else empty. */
  readonly addressing: string;
}

const LOAD_OR_STORE = /^(?:S_(?:BUFFER_|SCRATCH_)?|BUFFER_|FLAT_|GLOBAL_|SCRATCH_)(?:LOAD|STORE)_([A-Z\d]+)/;
const DS_READ_OR_WRITE = /^DS_(?:READ|WRITE)(2(?:ST64)?)?_[BIU](\d+)/;
const LDS_DMA = /^(?:BUFFER|GLOBAL|SCRATCH|CLUSTER)_(?:LOAD|STORE)\w*_LDS/;

export const memoryOpcode = perOpcode(describe);

function describe(opcode: Opcode): MemoryOpcode {
  const name = opcode.canonical;
  const ldsDma = LDS_DMA.test(name);
  return {
    encoding: encodingOf(opcode),
    bytes: ldsDma || name.includes('_TFE') ? undefined : bytesOf(name),
    ldsDma,
    twoOffsets: opcode.is.DS && opcode.slotIndex('offset0') >= 0,
    st64: name.includes('ST64'),
    addressing: /_(OFFEN|IDXEN|BOTHEN|ADDR64)/.exec(name)?.[1] ?? '',
  };
}

function encodingOf({ is, canonical, image }: Opcode): Encoding {
  if (is.DS) return 'ds';
  if (is.MUBUF || is.MTBUF) return 'buffer';
  if (is.SMRD) return 'scalar';
  if (image !== undefined) return 'image';
  if (!is.FLAT) return 'other';
  if (is.flatScratch || canonical.startsWith('SCRATCH_')) return 'scratch';
  return is.flatGlobal || canonical.startsWith('GLOBAL_') ? 'global' : 'flat';
}

function bytesOf(name: string): number | undefined {
  const [, twice, dsBits] = DS_READ_OR_WRITE.exec(name) ?? [];
  if (dsBits !== undefined) return (Number(dsBits) / 8) * (twice === undefined ? 1 : 2);
  const size = LOAD_OR_STORE.exec(name)?.[1] ?? '';
  if (/^(?:[US]?BYTE|[IU]8)$/.test(size)) return 1;
  if (/^(?:[US]?SHORT|[IU]16)$/.test(size)) return 2;
  const dwords = /^DWORD(?:X(\d+))?$/.exec(size);
  return dwords === null ? undefined : Number(dwords[1] ?? 1) * DWORD_BYTES;
}
