// The file that holds a table: a header, then named sections that are decoded only when asked for.

export const MAGIC = 'MIRTABLE';
/** Raise it with any change to the container or to the rows of `format.ts`. */
export const FORMAT_VERSION = 1;
/** The magic, the format version and the length of the directory. */
export const HEADER_BYTES = MAGIC.length + 8;
/** A list of lines records where every so many of them start. */
export const LINES_PER_BLOCK = 16;

const NEWLINE = 10;

/** From a section's name to its start, counted from the end of the directory, and its length. */
export type Directory = Record<string, readonly [start: number, length: number]>;

export class Container {
  private readonly directory: Directory;
  private readonly body: Buffer;

  /** `path` only names the file in errors. */
  constructor(bytes: Buffer, path: string) {
    if (bytes.length < HEADER_BYTES || bytes.toString('latin1', 0, MAGIC.length) !== MAGIC)
      throw new Error(`${path} is not a table made for mir-lsp`);
    const version = bytes.readUInt32LE(MAGIC.length);
    if (version !== FORMAT_VERSION)
      throw new Error(
        `${path} has table format ${version}, but this mir-lsp reads format ${FORMAT_VERSION}; remake it`,
      );
    const bodyStart = HEADER_BYTES + bytes.readUInt32LE(MAGIC.length + 4);
    if (bodyStart > bytes.length) throw new Error(`${path} is cut short`);
    this.directory = JSON.parse(bytes.toString('utf8', HEADER_BYTES, bodyStart)) as Directory;
    this.body = bytes.subarray(bodyStart);
    if (Object.values(this.directory).some(([start, length]) => start + length > this.body.length))
      throw new Error(`${path} is cut short`);
  }

  has(name: string): boolean {
    return name in this.directory;
  }

  json(name: string): unknown {
    return JSON.parse(this.section(name).toString());
  }

  numbers(name: string): Uint16Array {
    const { buffer, byteOffset, length } = this.section(name);
    return new Uint16Array(buffer, byteOffset, length / Uint16Array.BYTES_PER_ELEMENT);
  }

  lines(name: string): Lines {
    const { buffer, byteOffset, length } = this.section(`${name}.blocks`);
    const index = new Uint32Array(buffer, byteOffset, length / Uint32Array.BYTES_PER_ELEMENT);
    return new Lines(this.section(name), item(index, 0), index.subarray(1));
  }

  /** Lines of JSON, each decoded once. */
  rows<Row, Value>(name: string, decode: (row: Row, position: number) => Value): (position: number) => Value {
    const lines = this.lines(name);
    const values = new Map<number, Value>();
    return (position) => {
      let value = values.get(position);
      if (value === undefined) values.set(position, (value = decode(JSON.parse(lines.at(position)) as Row, position)));
      return value;
    };
  }

  /** A row for each of many entries, where equal rows are stored and decoded once. */
  column<Row, Value>(name: string, decode: (row: Row) => Value): (entry: number) => Value {
    const positions = this.numbers(`${name}.positions`);
    const rowAt = this.rows(name, decode);
    return (entry) => rowAt(item(positions, entry));
  }

  private section(name: string): Buffer {
    const place = this.directory[name];
    if (place === undefined) throw new Error(`the table has no section "${name}"`);
    return this.body.subarray(place[0], place[0] + place[1]);
  }
}

export class Lines {
  private decoded: readonly string[] | undefined;

  constructor(
    private readonly text: Buffer,
    readonly count: number,
    private readonly blockStarts: Uint32Array,
  ) {}

  at(position: number): string {
    let start = item(this.blockStarts, Math.floor(position / LINES_PER_BLOCK));
    for (let skip = position % LINES_PER_BLOCK; skip > 0; skip--) start = this.text.indexOf(NEWLINE, start) + 1;
    return this.text.toString('utf8', start, this.text.indexOf(NEWLINE, start));
  }

  all(): readonly string[] {
    return (this.decoded ??= this.text.toString().split('\n', this.count));
  }

  /** In sorted lines, the position of the first that is not before `line`. */
  lowerBound(line: string): number {
    const nextBlock = partitionPoint(this.blockStarts.length, (block) => this.at(block * LINES_PER_BLOCK) < line);
    if (nextBlock === 0) return 0;
    const lines = this.text.toString('utf8', this.blockStarts[nextBlock - 1], this.blockStarts[nextBlock]).split('\n');
    return (nextBlock - 1) * LINES_PER_BLOCK + partitionPoint(lines.length - 1, (at) => item(lines, at) < line);
  }

  /** In sorted lines, the position of `line`, or -1. */
  find(line: string): number {
    const position = this.lowerBound(line);
    return position < this.count && this.at(position) === line ? position : -1;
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
