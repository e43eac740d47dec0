// Operands of buffer, image, LDS and export instructions.
import { counted } from '../../../../shared/counted';
import { IMAGE_DIMENSIONS } from '../image-dimensions';
import { bitField, type Site } from './decoder';

const NORMALIZED = ['UNORM', 'SNORM'];
const INTEGERS = ['UINT', 'SINT'];
const FIXED = [...NORMALIZED, 'USCALED', 'SSCALED', ...INTEGERS];
const ANY = [...FIXED, 'FLOAT'];
const WIDE = [...INTEGERS, 'FLOAT'];

/**
 * The data formats in the order of their numbers before gfx10. From gfx10 on, one number counts through them and the
 * number formats that each has: those of gfx10, then those of gfx11 where they differ.
 */
const DATA_FORMATS: readonly (readonly [name: string, gfx10: string[], gfx11?: string[]])[] = [
  ['INVALID', ['']],
  ['8', FIXED],
  ['16', ANY],
  ['8_8', FIXED],
  ['32', WIDE],
  ['16_16', ANY],
  ['10_11_11', ANY, ['FLOAT']],
  ['11_11_10', ANY, ['FLOAT']],
  ['10_10_10_2', FIXED, [...NORMALIZED, ...INTEGERS]],
  ['2_10_10_10', FIXED],
  ['8_8_8_8', FIXED],
  ['32_32', WIDE],
  ['16_16_16_16', ANY],
  ['32_32_32', WIDE],
  ['32_32_32_32', WIDE],
  ['RESERVED_15', []],
];

/** A name, the value of its first target, how many there are, and the generations that have them. */
const EXPORT_TARGETS: readonly (readonly [name: string, first: number, count: number, from: number, to: number])[] = [
  ['mrt', 0, 8, 6, Infinity],
  ['mrtz', 8, 1, 6, Infinity],
  ['null', 9, 1, 6, 10],
  ['pos', 12, 4, 6, 9],
  ['pos', 12, 5, 10, Infinity],
  ['prim', 20, 1, 10, Infinity],
  ['dual_src_blend', 21, 2, 11, Infinity],
  ['param', 32, 32, 6, 10],
];

const PAIRED_ACCESS = /^DS_(?:READ|WRITE|WRXCHG)2(ST64)?(?:_RTN)?_B(32|64)/;

export function decodeBufferFormat(value: number, { subtarget: { generation } }: Site): string | undefined {
  if (value < 0 || value > 0x7f) return undefined;
  if (generation < 10) {
    const numberFormats = [...FIXED, generation < 8 ? 'SNORM_OGL' : 'RESERVED_6', 'FLOAT'];
    return `format:[BUF_DATA_FORMAT_${DATA_FORMATS[bitField(value, 0, 4)]?.[0]},BUF_NUM_FORMAT_${numberFormats[bitField(value, 4, 3)]}]`;
  }
  const name = DATA_FORMATS.flatMap(([data, gfx10, gfx11 = gfx10]) =>
    (generation === 10 ? gfx10 : gfx11).map((number) => (number === '' ? data : `${data}_${number}`)),
  )[value];
  return name && `format:[BUF_FMT_${name}]`;
}

export function decodeChannels(value: number, { opcode, name }: Site): string {
  const channels = [...'xyzw'].filter((_, index) => bitField(value, index, 1) === 1);
  const mask = `${name}:0x${bitField(value, 0, 4).toString(16)}`;
  if (opcode.image?.atomic === true) return `${mask}, ${counted(channels.length, 'dword')} of data`;
  if (channels.length === 0) return `${mask}, no channel`;
  return `${mask}, ${opcode.is.gather4 ? 'gathers ' : ''}channel${channels.length > 1 ? 's' : ''} ${channels.join(' ')}`;
}

export function decodeDimension(value: number): string | undefined {
  const dimension = IMAGE_DIMENSIONS[value];
  return dimension && `dim:SQ_RSRC_IMG_${dimension.name}`;
}

export function decodeExportTarget(value: number, { subtarget: { generation } }: Site): string | undefined {
  for (const [name, first, count, from, to] of EXPORT_TARGETS) {
    if (value < first || value >= first + count || generation < from || generation > to) continue;
    return count === 1 ? name : name + (value - first);
  }
  return undefined;
}

/** The offsets of `DS_READ2` and its like count elements, or runs of 64 of them. */
export function decodePairOffset(value: number, { opcode }: Site): string | undefined {
  const [, strided, bits] = PAIRED_ACCESS.exec(opcode.canonical) ?? [];
  if (bits === undefined) return undefined;
  const unit = (Number(bits) / 8) * (strided === undefined ? 1 : 64);
  const count = bitField(value, 0, 8);
  return `${count * unit} bytes (${count} × ${unit})`;
}
