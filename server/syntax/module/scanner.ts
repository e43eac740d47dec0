import { unquoted } from '../body/literals';
import type { Name, Span } from '../span';
import { isLineBreak, lineEnd } from '../text';

export interface IrToken extends Span {
  /** As written, with its sigil and quotes. */
  readonly text: string;
  readonly startsLine: boolean;
}

const TOKEN = /[%@!$#^]?"[^"\r\n]*"?|[%@!#^]?[-\w$.\\]+|[^]/y;
const SPACE = 0x20;

/** Reads the tokens of IR text one at a time, skipping comments. */
export class IrScanner {
  /** The next token; undefined at the end. */
  next: IrToken | undefined;

  constructor(
    readonly text: string,
    readonly range: Span,
  ) {
    this.resumeAt(range.start, true);
  }

  take(): IrToken | undefined {
    const token = this.next;
    if (token !== undefined) this.resumeAt(token.end, false);
    return token;
  }

  at(text: string): boolean {
    return this.next?.text === text;
  }

  accept(text: string): boolean {
    return this.at(text) && this.take() !== undefined;
  }

  /** Takes what a sticky pattern matches at the next token, as one token without text. */
  takeRun(pattern: RegExp): IrToken | undefined {
    if (this.next === undefined) return undefined;
    const { start, startsLine } = this.next;
    pattern.lastIndex = start;
    if (!pattern.test(this.text) || pattern.lastIndex > this.range.end) return undefined;
    const run = { start, end: pattern.lastIndex, text: '', startsLine };
    this.resumeAt(run.end, false);
    return run;
  }

  /** Takes tokens up to the first for which `stops` holds. */
  takeUntil(stops: (token: IrToken) => boolean): IrToken[] {
    const tokens: IrToken[] = [];
    for (let token = this.next; token !== undefined && !stops(token); token = this.next) {
      tokens.push(token);
      this.take();
    }
    return tokens;
  }

  resumeAt(offset: number, atLineStart: boolean): void {
    const { text, range } = this;
    let startsLine = atLineStart;
    let start = offset;
    while (start < range.end) {
      const code = text.charCodeAt(start);
      if (code <= SPACE) {
        startsLine ||= isLineBreak(code);
        start++;
      } else if (text[start] === ';') {
        start = lineEnd(text, start);
      } else if (text[start] === '/' && text[start + 1] === '*') {
        const close = text.indexOf('*/', start + 2);
        start = close < 0 ? range.end : close + 2;
      } else {
        TOKEN.lastIndex = start;
        TOKEN.test(text);
        const end = Math.min(TOKEN.lastIndex, range.end);
        this.next = { start, end, text: text.slice(start, end), startsLine };
        return;
      }
    }
    this.next = undefined;
  }
}

/** The decoded name of `%x`, `@"a b"`, a label or a string. */
export function nameOf(token: IrToken): Name {
  const bare = token.text.replace(/^[%@]/, '');
  return { start: token.start, end: token.end, text: unquoted(bare) };
}

/** Whether a local or a label takes a slot rather than having a name. */
export function isUnnamed(token: IrToken): boolean {
  return /^%?(?:\d+|"")$/.test(token.text);
}

/** How a token changes the depth of brackets. */
export function nesting({ text }: IrToken): number {
  if (text.length !== 1) return 0;
  return '([{<'.includes(text) ? 1 : ')]}>'.includes(text) ? -1 : 0;
}

/** The index after the token at `index`, or after the bracketed group that it opens. */
export function afterGroup(tokens: readonly IrToken[], index: number): number {
  let next = index;
  let depth = 0;
  for (let token = tokens[next]; token !== undefined; token = tokens[next]) {
    next++;
    depth += nesting(token);
    if (depth <= 0) break;
  }
  return next;
}

/** Splits at each `separator` outside brackets. */
export function splitAt(tokens: readonly IrToken[], separator: string): IrToken[][] {
  const parts: IrToken[][] = [];
  let start = 0;
  for (let index = 0; index < tokens.length; index = afterGroup(tokens, index)) {
    if (tokens[index]?.text !== separator) continue;
    parts.push(tokens.slice(start, index));
    start = index + 1;
  }
  parts.push(tokens.slice(start));
  return parts;
}
