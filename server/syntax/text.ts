const REST_OF_LINE = /[^\r\n]*/y;
const COMPARED_CHUNK = 4096;
const LONGEST_QUOTATION = 100;

/** The offset of the line break at or after `offset`, or the text's end. */
export function lineEnd(text: string, offset: number): number {
  REST_OF_LINE.lastIndex = offset;
  return REST_OF_LINE.test(text) ? REST_OF_LINE.lastIndex : text.length;
}

/** The start of the line after the one that holds `offset`, or the text's end. */
export function nextLineStart(text: string, offset: number): number {
  const end = lineEnd(text, offset);
  return Math.min(text.length, end + (text.startsWith('\r\n', end) ? 2 : 1));
}

export function lineStart(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && !isLineBreak(text.charCodeAt(start - 1))) start--;
  return start;
}

export function isLineBreak(code: number): boolean {
  return code === 0x0a || code === 0x0d;
}

/** The line break that `text` uses first. */
export function lineBreakOf(text: string): string {
  return text.slice(lineEnd(text, 0), nextLineStart(text, 0)) || '\n';
}

/** A copy that shares no memory. V8 keeps a whole string alive for any slice of it, so each edit would leak a file. */
export function detached(slice: string): string {
  return JSON.parse(JSON.stringify(slice)) as string;
}

/** How many characters two texts share at their starts, and then at their ends. */
export function commonEnds(a: string, b: string): { prefix: number; suffix: number } {
  const shorter = Math.min(a.length, b.length);
  const prefix = longestRun(shorter, (from, to) => a.slice(from, to) === b.slice(from, to));
  const suffix = longestRun(
    shorter - prefix,
    (from, to) => a.slice(a.length - to, a.length - from) === b.slice(b.length - to, b.length - from),
  );
  return { prefix, suffix };
}

// Comparing slices runs in native code, many times faster than a loop over characters.
function longestRun(limit: number, same: (from: number, to: number) => boolean): number {
  let length = 0;
  for (let step = COMPARED_CHUNK; step >= 1; step /= 8) {
    while (length + step <= limit && same(length, length + step)) length += step;
  }
  return length;
}

/** Text from the file, as messages show it. */
export function quoted(text: string): string {
  const shown = text.length > LONGEST_QUOTATION ? `${text.slice(0, LONGEST_QUOTATION).toWellFormed()}…` : text;
  return `\`${shown.replace(/\p{Cc}/gu, (control) => `\\x${control.charCodeAt(0).toString(16).padStart(2, '0')}`)}\``;
}

export function wordSet(list: string): ReadonlySet<string> {
  return new Set(list.split(/\s+/));
}
