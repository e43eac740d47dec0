import { indexAt } from './span';
import { lineEnd } from './text';

const LONE_RETURN = /\r(?!\n)/g;

/** Lines and columns count from 0, columns in UTF-16 units. */
export interface Lines {
  readonly count: number;
  lineOf(offset: number): number;
  startOf(line: number): number;
  /** Without its line break. */
  textOf(line: number): string;
}

/** The same offsets, with a line feed at the end of every line. */
export function withLineFeeds(text: string): string {
  return text.includes('\r') ? text.replace(LONE_RETURN, '\n') : text;
}

export class LineIndex implements Lines {
  private readonly starts = [0];

  constructor(private readonly text: string) {
    const { starts } = this;
    const feeds = withLineFeeds(text);
    for (let at = feeds.indexOf('\n'); at >= 0; at = feeds.indexOf('\n', at + 1)) starts.push(at + 1);
  }

  get count(): number {
    return this.starts.length;
  }

  lineOf(offset: number): number {
    return Math.max(0, indexAt(this.starts, offset));
  }

  startOf(line: number): number {
    return this.starts[line] ?? this.text.length;
  }

  textOf(line: number): string {
    return this.text.slice(this.startOf(line), lineEnd(this.text, this.startOf(line)));
  }
}
