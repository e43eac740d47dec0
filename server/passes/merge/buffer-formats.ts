// The `format` operand of typed buffer accesses, for the formats whose components are all of one size.

export interface BufferFormat {
  readonly componentBytes: number;
  /** The hardware's number for UNORM, SNORM, USCALED, SSCALED, UINT, SINT or FLOAT. */
  readonly numericType: number;
}

interface Row {
  readonly componentBytes: number;
  readonly numericTypes: readonly number[];
  /** For one to four components: the data format up to gfx9, later the first of a range with one for each type. */
  readonly gfx6: readonly (number | undefined)[];
  readonly gfx10: readonly (number | undefined)[];
  readonly gfx11: readonly (number | undefined)[];
}

const NONE = undefined;
const ROWS: readonly Row[] = [
  {
    componentBytes: 1,
    numericTypes: [0, 1, 2, 3, 4, 5],
    gfx6: [1, 3, NONE, 10],
    gfx10: [1, 14, NONE, 56],
    gfx11: [1, 14, NONE, 42],
  },
  {
    componentBytes: 2,
    numericTypes: [0, 1, 2, 3, 4, 5, 7],
    gfx6: [2, 5, NONE, 12],
    gfx10: [7, 23, NONE, 65],
    gfx11: [7, 23, NONE, 51],
  },
  {
    componentBytes: 4,
    numericTypes: [4, 5, 7],
    gfx6: [4, 11, 13, 14],
    gfx10: [20, 62, 72, 75],
    gfx11: [20, 48, 58, 61],
  },
];
const COMPONENT_COUNTS = [1, 2, 3, 4];
const NUMERIC_TYPE_SHIFT = 4;

const formatsByGeneration = new Map<number, ReadonlyMap<number | undefined, BufferFormat>>();

export function decodeFormat(value: number, generation: number): BufferFormat | undefined {
  const formats = formatsByGeneration.get(generation) ?? allFormats(generation);
  formatsByGeneration.set(generation, formats);
  return formats.get(value);
}

function allFormats(generation: number): Map<number | undefined, BufferFormat> {
  const formats = new Map<number | undefined, BufferFormat>();
  for (const row of ROWS) {
    for (const numericType of row.numericTypes) {
      const format = { componentBytes: row.componentBytes, numericType };
      for (const count of COMPONENT_COUNTS) formats.set(encode(row, numericType, count, generation), format);
    }
  }
  return formats;
}

export function encodeFormat(format: BufferFormat, components: number, generation: number): number | undefined {
  const row = ROWS.find(({ componentBytes }) => componentBytes === format.componentBytes);
  return row && encode(row, format.numericType, components, generation);
}

function encode(row: Row, numericType: number, components: number, generation: number): number | undefined {
  const first = (generation >= 11 ? row.gfx11 : generation === 10 ? row.gfx10 : row.gfx6)[components - 1];
  if (first === undefined) return undefined;
  return first + (generation >= 10 ? row.numericTypes.indexOf(numericType) : numericType << NUMERIC_TYPE_SHIFT);
}
