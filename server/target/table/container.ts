// The file that holds a table: a header, then named sections that are decoded only when asked for.

export const MAGIC = 'MIRTABLE';
/** Raise it with any change to the container or to the rows of `format.ts`. */
export const FORMAT_VERSION = 1;
/** The magic, the format version and the length of the directory. */
export const HEADER_BYTES = MAGIC.length + 8;
/** A list of lines records where every so many of them start. */
export const LINES_PER_BLOCK = 16;

/** From a section's name to its start, counted from the end of the directory, and its length. */
export type Directory = Record<string, readonly [start: number, length: number]>;

/** A buffer, or a file that is read piece by piece. */
export interface Bytes {
  readonly length: number;
  subarray(start: number, end: number): Buffer;
}

export class Container {
  private readonly directory: Directory;
  private readonly bodyStart: number;

  /** `path` only names the file in errors. */
  constructor(
    private readonly bytes: Bytes,
    path: string,
  ) {
    const header = bytes.subarray(0, HEADER_BYTES);
    if (bytes.length < HEADER_BYTES || header.toString('latin1', 0, MAGIC.length) !== MAGIC)
      throw new Error(`${path} is not a table made for mir-lsp`);
    const version = header.readUInt32LE(MAGIC.length);
    if (version !== FORMAT_VERSION)
      throw new Error(
        `${path} has table format ${version}, but this mir-lsp reads format ${FORMAT_VERSION}; remake it`,
      );
    this.bodyStart = HEADER_BYTES + header.readUInt32LE(MAGIC.length + 4);
    if (this.bodyStart > bytes.length) throw new Error(`${path} is cut short`);
    this.directory = JSON.parse(bytes.subarray(HEADER_BYTES, this.bodyStart).toString()) as Directory;
    if (Object.values(this.directory).some((place) => this.bodyStart + place[0] + place[1] > bytes.length))
      throw new Error(`${path} is cut short`);
  }

  has(name: string): boolean {
    return name in this.directory;
  }

  json(name: string): unknown {
    return JSON.parse(this.read(name).toString());
  }

  numbers(name: string): Uint16Array {
    const { buffer, byteOffset, length } = this.read(name);
    return new Uint16Array(buffer, byteOffset, length / Uint16Array.BYTES_PER_ELEMENT);
  }

  lines(name: string): Lines {
    const { buffer, byteOffset, length } = this.read(`${name}.blocks`);
    const index = new Uint32Array(buffer, byteOffset, length / Uint32Array.BYTES_PER_ELEMENT);
    return new Lines(this.section(name), item(index, 0), index.subarray(1));
  }

  /** Lines of JSON, each decoded once. */
  rows<Row, Value>(name: string, decode: (row: Row, position: number) => Value): (position: number) => Value {
    const lines = this.lines(name);
    const values = new Array<Value | undefined>(lines.count);
    return (position) => (values[position] ??= decode(JSON.parse(lines.at(position)) as Row, position));
  }

  /** A row for each of many entries, where equal rows are stored and decoded once. */
  column<Row, Value>(name: string, decode: (row: Row) => Value): (entry: number) => Value {
    const positions = this.numbers(`${name}.positions`);
    const rowAt = this.rows(name, decode);
    return (entry) => rowAt(item(positions, entry));
  }

  private read(name: string): Buffer {
    const section = this.section(name);
    return section.subarray(0, section.length);
  }

  private section(name: string): Bytes {
    const place = this.directory[name];
    if (place === undefined) throw new Error(`the table has no section "${name}"`);
    const first = this.bodyStart + place[0];
    return { length: place[1], subarray: (start, end) => this.bytes.subarray(first + start, first + end) };
  }
}

export class Lines {
  private decoded: readonly string[] | undefined;
  private readonly blocks = new Map<number, readonly string[]>();

  constructor(
    private readonly text: Bytes,
    readonly count: number,
    private readonly blockStarts: Uint32Array,
  ) {}

  at(position: number): string {
    return item(this.block(Math.floor(position / LINES_PER_BLOCK)), position % LINES_PER_BLOCK);
  }

  all(): readonly string[] {
    return (this.decoded ??= this.text.subarray(0, this.text.length).toString().split('\n', this.count));
  }

  /** In sorted lines, the position of the first that is not before `line`. */
  lowerBound(line: string): number {
    return partitionPoint(this.count, (position) => this.at(position) < line);
  }

  /** In sorted lines, the position of `line`, or -1. */
  find(line: string): number {
    const position = this.lowerBound(line);
    return position < this.count && this.at(position) === line ? position : -1;
  }

  private block(index: number): readonly string[] {
    let lines = this.blocks.get(index);
    if (lines === undefined) {
      const end = this.blockStarts[index + 1] ?? this.text.length;
      lines = this.text.subarray(item(this.blockStarts, index), end).toString().split('\n');
      this.blocks.set(index, lines);
    }
    return lines;
  }
}

/** The first of `count` positions for which `isBefore` fails. */
export function partitionPoint(count: number, isBefore: (position: number) => boolean): number {
  let low = 0;
  for (let high = count; low < high;) {
    const middle = (low + high) >>> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** An element that the table promises is there. */
export function item<T>(list: ArrayLike<T>, position: number): T {
  const value = list[position];
  if (value === undefined) throw new Error(`the table refers to entry ${position} of a list of ${list.length}`);
  return value;
}
