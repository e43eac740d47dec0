// The file that holds a table: a header, then named sections that are decoded only when asked for.

export const MAGIC = 'MIRTABLE';
/** Raise it with any change to the container or to the rows of `format.ts`. A section that may be absent is none. */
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
  toString(encoding: 'utf8', start: number, end: number): string;
}

/** Decodes a part of a section, by default up to its end. */
type Text = (start: number, end?: number) => string;

/** A table that cannot be read. Sections are decoded on demand, so this may come long after it was opened. */
export class TableError extends Error {}

export class Container {
  private readonly directory: Directory;
  private readonly bodyStart: number;

  /** `path` only names the file in errors. */
  constructor(
    private readonly bytes: Bytes,
    private readonly path: string,
  ) {
    const header = bytes.subarray(0, HEADER_BYTES);
    if (bytes.length < HEADER_BYTES || header.toString('latin1', 0, MAGIC.length) !== MAGIC)
      throw new TableError(`${path} is not a table made for mir-lsp`);
    const version = header.readUInt32LE(MAGIC.length);
    if (version !== FORMAT_VERSION)
      throw new TableError(
        `${path} has table format ${version}, but this mir-lsp reads format ${FORMAT_VERSION}; remake it`,
      );
    this.bodyStart = HEADER_BYTES + header.readUInt32LE(MAGIC.length + 4);
    if (this.bodyStart > bytes.length) throw new TableError(`${path} is cut short`);
    this.directory = this.parse(bytes.toString('utf8', HEADER_BYTES, this.bodyStart)) as Directory;
    if (Object.values(this.directory).some((place) => this.bodyStart + place[0] + place[1] > bytes.length))
      throw new TableError(`${path} is cut short`);
  }

  has(name: string): boolean {
    return name in this.directory;
  }

  json(name: string): unknown {
    return this.parse(this.text(name)(0));
  }

  numbers(name: string): Uint16Array {
    const { buffer, byteOffset, length } = this.read(name);
    return new Uint16Array(buffer, byteOffset, length / Uint16Array.BYTES_PER_ELEMENT);
  }

  lines(name: string): Lines {
    const { buffer, byteOffset, length } = this.read(`${name}.blocks`);
    const index = new Uint32Array(buffer, byteOffset, length / Uint32Array.BYTES_PER_ELEMENT);
    return new Lines(this.text(name), item(index, 0), index.subarray(1));
  }

  /** Lines of JSON, each decoded once. */
  rows<Row, Value>(name: string, decode: (row: Row, position: number) => Value): (position: number) => Value {
    const lines = this.lines(name);
    const values = new Array<Value | undefined>(lines.count);
    return (position) => (values[position] ??= decode(this.parse(lines.at(position)) as Row, position));
  }

  /** A row for each of many entries, where equal rows are stored and decoded once. */
  column<Row, Value>(name: string, decode: (row: Row) => Value): (entry: number) => Value {
    const positions = this.numbers(`${name}.positions`);
    const rowAt = this.rows(name, decode);
    return (entry) => rowAt(item(positions, entry));
  }

  private damage(detail: string): TableError {
    return new TableError(`${this.path} is damaged, as ${detail}; remake it`);
  }

  private parse(text: string): unknown {
    try {
      return JSON.parse(text);
    } catch {
      throw this.damage('a part of it is not JSON');
    }
  }

  private read(name: string): Buffer {
    const { first, length } = this.place(name);
    return this.bytes.subarray(first, first + length);
  }

  private text(name: string): Text {
    const { first, length } = this.place(name);
    return (start, end = length) => this.bytes.toString('utf8', first + start, first + end);
  }

  private place(name: string): { first: number; length: number } {
    const place = this.directory[name];
    if (place === undefined) throw this.damage(`it has no section "${name}"`);
    return { first: this.bodyStart + place[0], length: place[1] };
  }
}

export class Lines {
  private decoded: readonly string[] | undefined;
  private readonly blockTexts = new Map<number, string>();
  private readonly blocks = new Map<number, readonly string[]>();

  constructor(
    private readonly text: Text,
    readonly count: number,
    private readonly blockStarts: Uint32Array,
  ) {}

  at(position: number): string {
    const line = position % LINES_PER_BLOCK;
    const index = (position - line) / LINES_PER_BLOCK;
    return item(this.blocks.get(index) ?? this.decode(index), line);
  }

  all(): readonly string[] {
    return (this.decoded ??= this.text(0).split('\n', this.count));
  }

  /** In sorted lines, the position of the first that is not before `line`. */
  lowerBound(line: string): number {
    // A block's text sorts as its first line does, so only one block has to be split.
    const blocksBefore = partitionPoint(this.blockStarts.length, (index) => this.blockText(index) < line);
    const first = Math.max(0, blocksBefore - 1) * LINES_PER_BLOCK;
    return first + partitionPoint(Math.min(LINES_PER_BLOCK, this.count - first), (at) => this.at(first + at) < line);
  }

  /** In sorted lines, the position of `line`, or -1. */
  find(line: string): number {
    const position = this.lowerBound(line);
    return position < this.count && this.at(position) === line ? position : -1;
  }

  private decode(index: number): readonly string[] {
    const lines = this.blockText(index).split('\n');
    this.blocks.set(index, lines);
    return lines;
  }

  private blockText(index: number): string {
    let text = this.blockTexts.get(index);
    if (text === undefined)
      this.blockTexts.set(index, (text = this.text(item(this.blockStarts, index), this.blockStarts[index + 1])));
    return text;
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
