// The opcodes that can merge, and what each becomes when it grows.
import { imageAddressNames } from '../../analysis/memory/location';
import { DWORD_BITS } from '../../target/amdgpu/registers';
import type { Opcode } from '../../target/model';
import { perOpcode } from '../../target/per-opcode';

export interface Shape {
  readonly kind: 'ds' | 'scalar' | 'buffer' | 'typed' | 'image' | 'flat';
  /** Accesses of one family and one address are sorted together; only those of one `subfamily` merge. */
  readonly family: string;
  readonly subfamily: string;
  readonly store: boolean;
  /** In dwords or components. An image's is in its `dmask` instead. */
  readonly width: number;
  /** Operand positions. */
  readonly data: number;
  readonly address: readonly number[];
}

const DS = /^DS_(READ|WRITE)_B(32|64)(?:_gfx9)?$/;
const SCALAR = /^(S_(?:BUFFER_)?LOAD)_DWORD(?:X([2348]))?(_(?:SGPR_)?IMM)(?:_ec)?$/;
const BUFFER_MODE = '((?:_VBUFFER)?_(?:OFFSET|OFFEN|IDXEN|BOTHEN)(?:_exact)?)';
const BUFFER = new RegExp(`^(BUFFER_(?:LOAD|STORE))_DWORD(?:X([234]))?${BUFFER_MODE}$`);
const TYPED = new RegExp(`^(TBUFFER_(?:LOAD|STORE))_FORMAT_(X|XY|XYZ|XYZW)${BUFFER_MODE}$`);
const FLAT = /^(GLOBAL|FLAT)_(LOAD|STORE)_DWORD(?:X([234]))?(_SADDR)?$/;
const BUFFER_ADDRESS = ['vaddr', 'srsrc', 'soffset'];

/** Nothing for an opcode that never merges. */
export const shapeOf = perOpcode((opcode) => (opcode.is.mayLoad || opcode.is.mayStore ? classify(opcode) : undefined));

/** LLVM 22's name for a scalar, buffer or flat opcode at another width, without any `_ec`. */
export function nameAtWidth({ canonical }: Opcode, width: number): string {
  return canonical
    .replace(/_DWORD(?:X\d+)?/, width === 1 ? '_DWORD' : `_DWORDX${width}`)
    .replace(/_FORMAT_[XYZW]+/, `_FORMAT_${'XYZW'.slice(0, width)}`)
    .replace(/_ec$/, '');
}

function classify(opcode: Opcode): Shape | undefined {
  const name = opcode.canonical;
  const store = opcode.is.mayStore;
  const shape = (
    kind: Shape['kind'],
    [family, subfamily = family]: readonly [string, string?],
    width: number,
    data: string,
    address: readonly string[],
  ): Shape => ({
    kind,
    family,
    subfamily,
    store,
    width,
    data: opcode.slotIndex(data),
    address: address.map((operand) => opcode.slotIndex(operand)).filter((index) => index >= 0),
  });

  const [, dsDirection, bits] = DS.exec(name) ?? [];
  if (dsDirection)
    return shape('ds', [`DS_${dsDirection}`, name], Number(bits) / DWORD_BITS, store ? 'data0' : 'vdst', ['addr']);

  const [, scalar, scalarWidth = 1, offsets] = SCALAR.exec(name) ?? [];
  if (scalar === 'S_LOAD' && offsets === '_SGPR_IMM') return undefined;
  if (scalar) return shape('scalar', [scalar + offsets], Number(scalarWidth), 'sdst', ['sbase', 'soffset']);

  const [, buffer, bufferWidth = 1, mode] = BUFFER.exec(name) ?? [];
  if (buffer) return shape('buffer', [buffer, mode], Number(bufferWidth), 'vdata', BUFFER_ADDRESS);

  const [, typed, components = '', typedMode = ''] = TYPED.exec(name) ?? [];
  if (store && /IDXEN|BOTHEN/.test(typedMode)) return undefined;
  if (typed) return shape('typed', [typed, typedMode], components.length, 'vdata', BUFFER_ADDRESS);

  const [, segment, direction, flatWidth = 1, saddr] = FLAT.exec(name) ?? [];
  const flatFamily = saddr ? `${segment}_${direction}${saddr}` : `FLAT_${direction}`;
  if (segment) return shape('flat', [flatFamily], Number(flatWidth), store ? 'vdata' : 'vdst', ['saddr', 'vaddr']);

  const { image } = opcode;
  const coordinates = imageAddressNames(opcode);
  if (image === undefined || store || opcode.is.gather4 || /BVH|_GET_/.test(name)) return undefined;
  if (coordinates.length === 0 || opcode.slotIndex('vdata') < 0) return undefined;
  return shape('image', ['IMAGE', image.operation], 0, 'vdata', [...coordinates, 'srsrc', 'rsrc', 'ssamp', 'samp']);
}
