// A log that stays on disk. It is read in pieces, and only where each piece lies is kept.
import { readSync } from 'node:fs';
import { LineIndex, withLineFeeds, type Lines } from '../lines';
import { indexAt } from '../span';
import type { LogText } from './model';

const PIECE_BYTES = 256 * 1024;
/** A longer line is read as several pieces, so that no line can fill the memory. */
const LONGEST_PIECE_BYTES = 16 * 1024 * 1024;
const KEPT_PIECES = 4;
const LINE_FEED = 0x0a;
const RETURN = 0x0d;

/** Offsets count UTF-16 units after any byte order mark, as in a text that is held whole. */
export class LogFile implements LogText, Lines {
  /** Where each piece starts, and then where the last one ends. */
  private readonly bytes = [0];
  private readonly offsets = [0];
  /** Counted only as far as they have been asked for. */
  private readonly lines = [0];
  private readonly kept = new Map<number, string>();
  private indexed: { readonly piece: number; readonly lines: LineIndex } | undefined;
  private buffer = Buffer.allocUnsafe(PIECE_BYTES);
  private atEnd = false;

  /** The caller closes the file. */
  constructor(private readonly descriptor: number) {}

  *pieces(): Iterable<string> {
    for (let index = 0; index < this.pieceCount || this.findNextPiece(); index++) yield this.piece(index);
  }

  /** This and the following answer for the text that `pieces` has given. */
  slice(start: number, end: number): string {
    let text = '';
    for (let index = this.pieceAt(start); index < this.pieceCount && this.offsetOf(index) < end; index++) {
      const base = this.offsetOf(index);
      text += this.piece(index).slice(Math.max(0, start - base), end - base);
    }
    return text;
  }

  get count(): number {
    return this.firstLineOf(this.pieceCount) + 1;
  }

  lineOf(offset: number): number {
    const index = this.pieceAt(offset);
    return this.firstLineOf(index) + this.linesOf(index).lineOf(offset - this.offsetOf(index));
  }

  startOf(line: number): number {
    const index = this.pieceWithLine(line);
    return this.offsetOf(index) + this.linesOf(index).startOf(line - this.firstLineOf(index));
  }

  textOf(line: number): string {
    const index = this.pieceWithLine(line);
    return this.linesOf(index).textOf(line - this.firstLineOf(index));
  }

  private get pieceCount(): number {
    return this.offsets.length - 1;
  }

  private offsetOf(index: number): number {
    return this.offsets[index] as number;
  }

  private pieceAt(offset: number): number {
    return Math.max(0, Math.min(indexAt(this.offsets, offset), this.pieceCount - 1));
  }

  private pieceWithLine(line: number): number {
    let index = Math.max(0, indexAt(this.lines, line));
    while (index < this.pieceCount && this.firstLineOf(index + 1) <= line) index++;
    return Math.max(0, Math.min(index, this.pieceCount - 1));
  }

  private firstLineOf(index: number): number {
    const { lines } = this;
    while (lines.length <= index) {
      const text = withLineFeeds(this.piece(lines.length - 1));
      let count = lines.at(-1) as number;
      for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
      lines.push(count);
    }
    return lines[index] as number;
  }

  private linesOf(piece: number): LineIndex {
    if (this.indexed?.piece !== piece) this.indexed = { piece, lines: new LineIndex(this.piece(piece)) };
    return this.indexed.lines;
  }

  private piece(index: number): string {
    const [start = 0, end = start] = this.bytes.slice(index, index + 2);
    return this.kept.get(index) ?? this.keep(index, this.read(start, end - start));
  }

  private findNextPiece(): boolean {
    const start = this.bytes.at(-1) as number;
    for (let size = PIECE_BYTES; !this.atEnd; size *= 2) {
      const bytes = this.read(start, size);
      this.atEnd = bytes.length < size;
      // A return in the last byte may have its line feed in the next.
      const wholeLines = bytes.lastIndexOf(LINE_FEED) + 1 || bytes.lastIndexOf(RETURN, -2) + 1;
      const length = this.atEnd || (wholeLines === 0 && size === LONGEST_PIECE_BYTES) ? bytes.length : wholeLines;
      if (length === 0) continue;
      const text = this.keep(this.pieceCount, bytes.subarray(0, length));
      this.offsets.push(this.offsetOf(this.pieceCount) + text.length);
      this.bytes.push(start + length);
      return true;
    }
    return false;
  }

  private read(position: number, length: number): Buffer {
    if (this.buffer.length < length) this.buffer = Buffer.allocUnsafe(length);
    return this.buffer.subarray(0, readSync(this.descriptor, this.buffer, 0, length, position));
  }

  private keep(index: number, bytes: Buffer): string {
    const text = index === 0 ? bytes.toString().replace(/^\uFEFF/, '') : bytes.toString();
    if (this.kept.size === KEPT_PIECES) this.kept.delete(this.kept.keys().next().value as number);
    this.kept.set(index, text);
    return text;
  }
}
