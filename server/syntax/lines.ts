import { indexAt } from './span';
import { lineEnd, nextLineStart } from './text';

/** Lines and columns count from 0, columns in UTF-16 units. */
export class LineIndex {
  private readonly starts = [0];

  constructor(private readonly text: string) {
    for (let end = lineEnd(text, 0); end < text.length; end = lineEnd(text, this.starts.at(-1) as number)) {
      this.starts.push(nextLineStart(text, end));
    }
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

  /** Without its line break. */
  textOf(line: number): string {
    return this.text.slice(this.startOf(line), lineEnd(this.text, this.startOf(line)));
  }
}
