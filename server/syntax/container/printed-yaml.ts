// Reads the small part of YAML that llc prints: keys, lists, single words and simple quotes. The library is slow
// on a list of registers, and a short run is spared loading it.
import { compact } from '../lists';
import { nameAt, type Name } from '../span';
import type { YamlEntry, YamlMapping, YamlNode } from '../tree';

const KEY = /[A-Za-z_][\w-]{0,99}:(?: *\r(?=\n)| +|(?=\n|$))/y;
const SCALAR = /'[^'\r\n\t]*'|-?[\w$.][\w$.-]*/y;
const DASH = /- +/y;
/** The end of a line, blank ones, and the indent of the next. */
const NEXT_LINE = / *(?:\r?\n|$)/y;
const BLANK_LINES = /(?: *\r?\n)*/y;
const INDENT = / */y;
/** What may stand between a value and the next key of the function. */
const TRIVIA = /(?:(?: *|#[^\r\n]*)(?:\r?\n|$))*$/y;
const FLOW_SPACE = /(?: |\r?\n)*/y;
const MAX_DEPTH = 8;

/** One key of a function with its value, as the library would read it. Nothing if it has anything else, or a fault. */
export function readPrintedEntry(source: string, offset: number): YamlEntry | undefined {
  const reader = new Reader(source, offset);
  const entry = reader.entry(0, 0);
  return reader.column === END ? entry : undefined;
}

/** The column after the last value. */
const END = -1;

class Reader {
  /** Of the line that the last value in a block is followed by. */
  column = 0;
  /** Where the library takes a block that stops there to end. */
  private blockEnd = 0;
  private at = 0;
  /** A list says the same few keys thousands of times, which then share their strings. */
  private readonly keys = new Map<string, string>();

  constructor(
    private readonly source: string,
    private readonly offset: number,
  ) {}

  entry(column: number, depth: number): YamlEntry | undefined {
    const key = this.key();
    if (key === undefined || depth > MAX_DEPTH) return undefined;
    const start = this.place;
    let value: YamlNode | undefined;
    if (!this.endLine()) {
      value = this.lineValue();
    } else if (this.column >= column && this.source[this.at] === '-') {
      value = this.sequence(this.column);
    } else if (this.column > column) {
      value = this.mapping(this.column, depth + 1);
    } else if (!this.source.includes('#', start - this.offset)) {
      value = { kind: 'scalar', start, end: start, text: '', style: 'plain' };
      this.blockEnd = start;
    }
    return value && { key, value };
  }

  private get place(): number {
    return this.offset + this.at;
  }

  private mapping(column: number, depth: number): YamlMapping | undefined {
    const start = this.place;
    const entries: YamlEntry[] = [];
    while (this.column === column) {
      const entry = this.entry(column, depth);
      if (entry === undefined) return undefined;
      entries.push(entry);
    }
    return { kind: 'mapping', start, end: this.blockEnd, flow: false, entries };
  }

  private sequence(column: number): YamlNode | undefined {
    const start = this.place;
    const items: YamlNode[] = [];
    while (this.column === column && this.skip(DASH)) {
      const item = this.lineValue();
      if (item === undefined) return undefined;
      items.push(item);
    }
    return items.length === 0 ? undefined : { kind: 'sequence', start, end: this.blockEnd, flow: false, items };
  }

  private lineValue(): YamlNode | undefined {
    const value = this.flowValue(0);
    return value !== undefined && this.endLine() ? value : undefined;
  }

  private flowValue(depth: number): YamlNode | undefined {
    const start = this.place;
    const opener = this.source[this.at];
    if (opener === '[') {
      const items = this.flowItems(']', this.flowValue, depth);
      return items && { kind: 'sequence', start, end: this.place, flow: true, items };
    }
    if (opener === '{') {
      const entries = this.flowItems('}', this.flowEntry, depth);
      return entries && { kind: 'mapping', start, end: this.place, flow: true, entries };
    }
    const from = this.at;
    if (!this.skip(SCALAR)) return undefined;
    const quotes = opener === "'" ? 1 : 0;
    const text = this.source.slice(from + quotes, this.at - quotes);
    return { kind: 'scalar', start, end: this.place, text, style: quotes > 0 ? 'single' : 'plain' };
  }

  private flowEntry(depth: number): YamlEntry | undefined {
    const key = this.key();
    const value = key && this.flowValue(depth);
    return key && value && { key, value };
  }

  private flowItems<Item>(
    closer: string,
    read: (depth: number) => Item | undefined,
    depth: number,
  ): readonly Item[] | undefined {
    const items: Item[] = [];
    do {
      this.at++;
      if (this.skipFlowSpace() === closer && items.length === 0) break;
      const item = depth < MAX_DEPTH ? read.call(this, depth + 1) : undefined;
      if (item === undefined) return undefined;
      items.push(item);
    } while (this.skipFlowSpace() === ',');
    return this.source[this.at++] === closer ? compact(items) : undefined;
  }

  /** Gives the next character. */
  private skipFlowSpace(): string | undefined {
    this.skip(FLOW_SPACE);
    return this.source[this.at];
  }

  private key(): Name | undefined {
    const start = this.place;
    const from = this.at;
    if (!this.skip(KEY)) return undefined;
    const written = this.source.slice(from, this.source.indexOf(':', from));
    const text = this.keys.get(written) ?? written;
    this.keys.set(text, text);
    return nameAt(start, text);
  }

  /** Goes to the next line's content, if this line has no more. */
  private endLine(): boolean {
    if (!this.skip(NEXT_LINE)) return false;
    this.blockEnd = this.place;
    this.column = this.skip(TRIVIA) ? END : this.takeIndent();
    return true;
  }

  private takeIndent(): number {
    this.skip(BLANK_LINES);
    const lineStart = this.at;
    this.skip(INDENT);
    return this.at - lineStart;
  }

  private skip(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.source)) return false;
    this.at = pattern.lastIndex;
    return true;
  }
}
