import { FORMAT_VERSION, HEADER_BYTES, LINES_PER_BLOCK, MAGIC, type Directory } from '../target/table/container';

/** Typed arrays need their sections aligned. */
const ALIGNMENT = Uint32Array.BYTES_PER_ELEMENT;

/** Writes the sections that `Container` reads by the methods of the same names. */
export class ContainerWriter {
  private readonly directory: Directory = {};
  private readonly parts: Buffer[] = [];
  private length = 0;

  json(name: string, value: unknown): void {
    this.section(name, Buffer.from(JSON.stringify(value)));
  }

  numbers(name: string, values: readonly number[]): void {
    const narrow = Uint16Array.from(values);
    if (values.some((value, at) => value !== narrow[at])) throw new Error(`section "${name}" overflows 16 bits`);
    this.section(name, Buffer.from(narrow.buffer));
  }

  lines(name: string, lines: readonly string[]): void {
    const index = [lines.length];
    let start = 0;
    for (const [position, line] of lines.entries()) {
      if (position % LINES_PER_BLOCK === 0) index.push(start);
      start += Buffer.byteLength(line) + 1;
    }
    this.section(name, Buffer.from(lines.map((line) => `${line}\n`).join('')));
    this.section(`${name}.blocks`, Buffer.from(Uint32Array.from(index).buffer));
  }

  rows<Row>(name: string, rows: readonly Row[]): void {
    this.lines(
      name,
      rows.map((row) => JSON.stringify(row)),
    );
  }

  column<Row>(name: string, rows: readonly Row[]): void {
    const pool = new Pool<Row>();
    this.numbers(
      `${name}.positions`,
      rows.map((row) => pool.add(row)),
    );
    this.rows(name, pool.rows);
  }

  finish(): Buffer {
    const text = JSON.stringify(this.directory);
    const directory = Buffer.from(text.padEnd(aligned(text.length)));
    const header = Buffer.alloc(HEADER_BYTES);
    header.write(MAGIC, 'latin1');
    header.writeUInt32LE(FORMAT_VERSION, MAGIC.length);
    header.writeUInt32LE(directory.length, MAGIC.length + 4);
    return Buffer.concat([header, directory, ...this.parts]);
  }

  private section(name: string, bytes: Buffer): void {
    this.directory[name] = [this.length, bytes.length];
    this.parts.push(bytes, Buffer.alloc(aligned(bytes.length) - bytes.length));
    this.length += aligned(bytes.length);
  }
}

/** Numbers the distinct rows among those added. */
export class Pool<Row> {
  readonly rows: Row[] = [];
  private readonly positions = new Map<string, number>();

  add(row: Row): number {
    const key = JSON.stringify(row);
    const position = this.positions.get(key) ?? this.rows.push(row) - 1;
    this.positions.set(key, position);
    return position;
  }
}

/** The positions of `names` in the order that the reader searches: by code unit, not by locale. */
export function sortedPositions(names: readonly string[]): number[] {
  return [...names.entries()].sort(([, left], [, right]) => (left < right ? -1 : 1)).map(([position]) => position);
}

function aligned(length: number): number {
  return Math.ceil(length / ALIGNMENT) * ALIGNMENT;
}
